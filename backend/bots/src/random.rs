//! The bot that plays whatever it may, and needs only the catalogue to do so.

use carom_protocol::{self as wire, AimKind, Point};

use crate::{SeatKnowledge, play_budget::PlayBudget, rng::BotRng};

/// Plays open options at random until none is left. It never cancels or concedes.
#[derive(Clone, Debug)]
pub struct RandomBot {
    pub(crate) rng: BotRng,
    pub(crate) budget: PlayBudget,
}

impl RandomBot {
    pub fn new(seed: u64) -> Self {
        Self { rng: BotRng::new(seed), budget: PlayBudget::default() }
    }

    /// The seat's next or `None` while it has nothing to do.
    pub fn act(
        &mut self,
        catalogue: &wire::Catalogue,
        known: &SeatKnowledge,
    ) -> Option<wire::CommandAction> {
        if let Some(choice) = &known.options.choice {
            return Some(self.answer(choice).into());
        }
        if !known.options.can_end_turn {
            return None;
        }
        let open: Vec<_> =
            known.options.plays.iter().filter(|option| option.why_not == 0).collect();
        let play = self.rng.pick(&open).map(|option| self.random_play(catalogue, known, option));
        self.budget.play_or_end(known, play)
    }

    fn answer(&mut self, choice: &wire::Choice) -> wire::Answer {
        let mut picks: Vec<_> = (0..choice.candidates.len() as u32).collect();
        let count = self.rng.between(choice.min_picks as i32, choice.max_picks as i32);
        while picks.len() > count.max(0) as usize {
            picks.remove(self.rng.between(0, picks.len() as i32 - 1) as usize);
        }
        wire::Answer { choice: choice.id, picks }
    }

    /// A play of the option, with its target, aim and lane picked at random.
    pub(crate) fn random_play(
        &mut self,
        catalogue: &wire::Catalogue,
        known: &SeatKnowledge,
        option: &wire::PlayOption,
    ) -> wire::Play {
        let target = self.rng.pick(&option.targets).copied().unwrap_or(0);
        let aim = match option.aim() {
            AimKind::Unspecified => None,
            AimKind::Direction => Some(
                self.direction(known, if option.aim_from == 0 { target } else { option.aim_from }),
            ),
            AimKind::Point => {
                let area = catalogue
                    .arena
                    .as_ref()
                    .and_then(|arena| arena.areas.get(option.area as usize));
                area.map(|area| self.point(known, area))
            }
        };
        let lane = self.rng.pick(&option.lanes).copied().unwrap_or(0);
        wire::Play {
            entity: option.entity,
            ability: option.ability,
            target,
            lane,
            aim,
            end_turn: false,
        }
    }

    /// A point near one of the other seat's bodies, other than `except`.
    fn near_a_foe(&mut self, known: &SeatKnowledge, except: u32) -> Point {
        const SPREAD: i32 = 500;
        let foes =
            known.view.entities.iter().filter(|it| it.owner != known.seat && it.id != except);
        let places: Vec<_> = foes.filter_map(|foe| foe.position).collect();
        let place = self.rng.pick(&places).copied().unwrap_or_default();
        let mut blur = |side: i32| side.saturating_add(self.rng.between(-SPREAD, SPREAD));
        Point { x: blur(place.x), y: blur(place.y) }
    }

    fn direction(&mut self, known: &SeatKnowledge, from: u32) -> Point {
        let start = known.view.entity(from).and_then(|entity| entity.position).unwrap_or_default();
        let end = self.near_a_foe(known, from);
        let direction =
            Point { x: end.x.saturating_sub(start.x), y: end.y.saturating_sub(start.y) };
        if direction == Point::default() { Point { x: 0, y: 1_000 } } else { direction }
    }

    /// A point near a foe if that lies in the area, and anywhere in the area if not.
    fn point(&mut self, known: &SeatKnowledge, area: &wire::Area) -> Point {
        let (min, max) = (area.min.unwrap_or_default(), area.max.unwrap_or_default());
        let foe = self.near_a_foe(known, 0);
        if (min.x..=max.x).contains(&foe.x) && (min.y..=max.y).contains(&foe.y) {
            return foe;
        }
        Point { x: self.rng.between(min.x, max.x), y: self.rng.between(min.y, max.y) }
    }
}
