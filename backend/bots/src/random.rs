//! The bot that plays whatever it may, and needs only the catalogue to do so.

use carom_protocol::{self as wire, AimKind, Point, command_action::Kind};

use crate::{Seen, chance::Chance, command, tries::Tries};

/// Plays open options at random until none is left. It never cancels or concedes.
#[derive(Clone, Debug)]
pub struct RandomBot {
    pub(crate) chance: Chance,
    pub(crate) tries: Tries,
}

impl RandomBot {
    pub fn new(seed: u64) -> Self {
        Self { chance: Chance::new(seed), tries: Tries::default() }
    }

    /// The seat's next command, or `None` while it has nothing to do.
    pub fn act(&mut self, catalogue: &wire::Catalogue, seen: &Seen) -> Option<wire::CommandAction> {
        if let Some(choice) = &seen.options.choice {
            return command(Kind::Answer(self.answer(choice)));
        }
        if !seen.options.can_end_turn {
            return None;
        }
        let open: Vec<_> = seen.options.plays.iter().filter(|option| option.why_not == 0).collect();
        let play = self.chance.pick(&open).map(|option| self.fill_in(catalogue, seen, option));
        self.tries.play_or_end(seen, play)
    }

    fn answer(&mut self, choice: &wire::Choice) -> wire::Answer {
        let mut picks: Vec<_> = (0..choice.candidates.len() as u32).collect();
        let count = self.chance.between(choice.min_picks as i32, choice.max_picks as i32);
        while picks.len() > count.max(0) as usize {
            picks.remove(self.chance.between(0, picks.len() as i32 - 1) as usize);
        }
        wire::Answer { choice: choice.id, picks }
    }

    /// One way to play the option.
    pub(crate) fn fill_in(
        &mut self,
        catalogue: &wire::Catalogue,
        seen: &Seen,
        option: &wire::PlayOption,
    ) -> wire::Play {
        let target = self.chance.pick(&option.targets).copied().unwrap_or(0);
        let aim = match option.aim() {
            AimKind::Unspecified => None,
            AimKind::Direction => Some(
                self.direction(seen, if option.aim_from == 0 { target } else { option.aim_from }),
            ),
            AimKind::Point => {
                let area = catalogue
                    .arena
                    .as_ref()
                    .and_then(|arena| arena.areas.get(option.area as usize));
                area.map(|area| self.point(seen, area))
            }
        };
        let lane = self.chance.pick(&option.lanes).copied().unwrap_or(0);
        wire::Play {
            entity: option.entity,
            ability: option.ability,
            target,
            lane,
            aim,
            end_turn: false,
        }
    }

    /// Near one of the other seat's bodies, other than `except`.
    fn near_a_foe(&mut self, seen: &Seen, except: u32) -> Point {
        const SPREAD: i32 = 500;
        let foes = seen.view.entities.iter().filter(|it| it.owner != seen.seat && it.id != except);
        let places: Vec<_> = foes.filter_map(|foe| foe.position).collect();
        let place = self.chance.pick(&places).copied().unwrap_or_default();
        let mut blur = |side: i32| side.saturating_add(self.chance.between(-SPREAD, SPREAD));
        Point { x: blur(place.x), y: blur(place.y) }
    }

    fn direction(&mut self, seen: &Seen, from: u32) -> Point {
        let start = seen.view.entity(from).and_then(|entity| entity.position).unwrap_or_default();
        let end = self.near_a_foe(seen, from);
        let direction =
            Point { x: end.x.saturating_sub(start.x), y: end.y.saturating_sub(start.y) };
        if direction == Point::default() { Point { x: 0, y: 1_000 } } else { direction }
    }

    /// At a foe if it is in the area, and anywhere in the area if not.
    fn point(&mut self, seen: &Seen, area: &wire::Area) -> Point {
        let (min, max) = (area.min.unwrap_or_default(), area.max.unwrap_or_default());
        let foe = self.near_a_foe(seen, 0);
        if (min.x..=max.x).contains(&foe.x) && (min.y..=max.y).contains(&foe.y) {
            return foe;
        }
        Point { x: self.chance.between(min.x, max.x), y: self.chance.between(min.y, max.y) }
    }
}
