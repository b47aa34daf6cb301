//! Working out one seat's options, and checking one play against them.

use std::cell::{Cell, OnceCell};

use carom_protocol::{self as wire, AimKind, Point, RejectionCode as Code};

use crate::{
    Meter, Ruleset, Seat, State, Usage, arena,
    compiled::Action,
    evaluator::{Evaluator, Lookups},
    limits::{MAX_OPTIONS_READS, MAX_READS},
    nodes::ABSENT,
    state::{Aim, EntityId, Scope, Zone, trimmed},
    work,
};

/// The reads that each listed target counts as, which bounds the size of a list of options.
const TARGET_READS: u32 = 64;

/// A card in hand, or an ability of an entity on the board.
#[derive(Clone, Copy)]
pub(crate) struct Playable<'a> {
    pub entity: EntityId,
    /// An index into the ruleset's abilities.
    pub ability: Option<u32>,
    pub action: &'a Action,
    /// Where a card would go.
    zone: Option<Zone>,
    /// How often it may still be played in this turn, before the plan.
    uses_left: u32,
}

/// A play that may run now.
pub(crate) struct LegalPlay<'a> {
    pub playable: Playable<'a>,
    pub cost: Vec<i32>,
    pub scope: Scope,
}

/// What the player may still choose for a card or an ability that can be played.
struct PlayChoices {
    targets: Vec<EntityId>,
    lanes: Vec<u32>,
    aim_from: Option<EntityId>,
}

/// Checks a seat's plays as if those in its plan had already been paid for.
pub(super) struct Planner<'a, 's> {
    rules: &'a Ruleset,
    state: &'s State,
    meter: &'s Meter,
    seat: Seat,
    plan: Vec<(Playable<'a>, u32)>,
    /// The resources that the plan leaves.
    left: Vec<i32>,
    lookups: Cell<Lookups>,
    /// How many entities the seat knows there to be.
    entity_count: OnceCell<usize>,
}

/// The reads of all of one option's expressions, and how many they may have.
struct OptionReads {
    used: u32,
    most: u32,
}

impl OptionReads {
    fn up_to(most: u32) -> Self {
        Self { used: 0, most }
    }
}

/// The reads that each option of a list of this length may have. The shares are equal, so that a play
/// can be checked without working out the options before it.
fn share_of_reads(options: usize) -> u32 {
    MAX_READS.min(MAX_OPTIONS_READS / u32::try_from(options.max(1)).unwrap_or(u32::MAX))
}

pub(super) fn require(holds: bool, otherwise: Code) -> Result<(), Code> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl<'a, 's> Planner<'a, 's> {
    pub(super) fn new(
        rules: &'a Ruleset,
        state: &'s State,
        seat: Seat,
        plan: &[wire::Play],
        meter: &'s Meter,
    ) -> Self {
        let left = state.resources(rules, seat).to_vec();
        let mut planner = Self {
            rules,
            state,
            meter,
            seat,
            plan: Vec::new(),
            left,
            lookups: Cell::default(),
            entity_count: OnceCell::new(),
        };
        for play in plan {
            let Some(playable) = planner.find(play) else { continue };
            let cost = planner.cost(playable, &mut OptionReads::up_to(MAX_READS));
            for (cost, left) in cost.into_iter().zip(&mut planner.left) {
                *left = left.saturating_sub(cost).max(0);
            }
            planner.plan.push((playable, play.lane));
        }
        planner
    }

    pub(super) fn without_plays(self) -> wire::Options {
        let choice = self.state.open_choice(self.seat);
        wire::Options { resources: trimmed(self.left), choice, ..wire::Options::default() }
    }

    fn playables(&self, entity: EntityId) -> Vec<Playable<'a>> {
        let (rules, held) = (self.rules, &self.state[entity]);
        match (held.zone, held.card) {
            _ if held.owner != self.seat || held.face_down || self.meter.is_exhausted() => {
                Vec::new()
            }
            (Zone::Hand, Some(card)) => {
                let (action, zone) = (&rules.card(card).play, rules.card(card).zone().into());
                vec![Playable { entity, ability: None, action, zone: Some(zone), uses_left: 1 }]
            }
            (Zone::Board, _) => {
                let playable = |(index, uses_left): (u32, u32)| {
                    let action = &rules.compiled.abilities[index as usize];
                    Playable { entity, ability: Some(index), action, zone: None, uses_left }
                };
                self.state.abilities(rules, entity, self.meter).into_iter().map(playable).collect()
            }
            _ => Vec::new(),
        }
    }

    fn find(&self, play: &wire::Play) -> Option<Playable<'a>> {
        self.meter.charge(self.state.entities_work());
        let mut playables =
            self.playables(self.state.known_as(self.seat, play.entity)?).into_iter();
        playables.find(|playable| playable.ability == play.ability.checked_sub(1))
    }

    fn cost(&self, playable: Playable, reads: &mut OptionReads) -> Vec<i32> {
        let (rules, state) = (self.rules, self.state);
        self.meter.charge(work::OPTION);
        if playable.ability.is_none() {
            self.meter.charge(work::each(self.left.len(), state.lookup_work(playable.entity)));
            let slots = (rules.catalogue().stats.len()..).take(self.left.len());
            return slots.map(|slot| state.stat(rules, playable.entity, slot)).collect();
        }
        if playable.action.cost.is_empty() {
            return Vec::new();
        }
        self.evaluate(&Scope::of(state, playable.entity), reads, |evaluator| {
            playable.action.cost.iter().map(|&cost| evaluator.number(cost).max(0)).collect()
        })
    }

    /// Evaluates some of an option's expressions. Under engine version 1 each call has its own reads.
    fn evaluate<T>(
        &self,
        scope: &Scope,
        reads: &mut OptionReads,
        read: impl FnOnce(&mut Evaluator) -> T,
    ) -> T {
        let mut evaluator = Evaluator::restricted(self.rules, self.state, scope, self.meter);
        if self.state.engine.has_work_budgets() {
            (evaluator.reads, evaluator.max_reads) = (reads.used, reads.most);
            evaluator.entity_count = self.entity_count();
        }
        evaluator.lookups = self.lookups.take();
        let before = evaluator.reads;
        let value = read(&mut evaluator);
        reads.used = reads.used.saturating_add(evaluator.reads - before);
        self.lookups.set(evaluator.lookups);
        value
    }

    /// Vacant slots are left out, since a hidden card's effect may have left one.
    fn entity_count(&self) -> usize {
        let entities = self.state.entities.iter();
        *self.entity_count.get_or_init(|| entities.filter(|it| it.zone != Zone::Vacant).count())
    }

    pub(super) fn all_playables(&self) -> Vec<Playable<'a>> {
        let own = self.state.oldest_first(|it| it.owner == self.seat && it.zone.is_listed());
        self.meter.charge(2 * self.state.entities_work());
        own.into_iter().flat_map(|id| self.playables(id)).collect()
    }

    /// Whether an option that takes this many reads is listed as within its budget.
    fn is_within_share(&self, reads: u32) -> bool {
        // Few options come near their share, so the list's length is seldom needed.
        let longest_list = self.state.entities.len() * self.rules.compiled.abilities.len().max(1);
        !self.state.engine.has_work_budgets()
            || reads <= share_of_reads(longest_list)
            || reads <= share_of_reads(self.all_playables().len())
    }

    /// The option of each playable, and the reads of the heaviest.
    pub(super) fn options(&self, playables: Vec<Playable>) -> (Vec<wire::PlayOption>, Usage) {
        let share = share_of_reads(playables.len());
        let mut heaviest = Usage { used: 0, budget: share.into() };
        let mut options = Vec::with_capacity(playables.len());
        for playable in playables.into_iter().take_while(|_| !self.meter.is_exhausted()) {
            let mut reads = OptionReads::up_to(share);
            options.push(self.option(playable, &mut reads));
            heaviest.used = heaviest.used.max(reads.used.into());
        }
        (options, heaviest)
    }

    fn option(&self, playable: Playable, reads: &mut OptionReads) -> wire::PlayOption {
        let known = |id: EntityId| self.state[id].ids.seats[self.seat];
        let mut option = wire::PlayOption {
            entity: known(playable.entity),
            ability: playable.ability.map_or(0, |index| index + 1),
            ..wire::PlayOption::default()
        };
        let cost = self.cost(playable, reads);
        let choices = self.choices(playable, &cost, reads);
        if self.state.engine.has_work_budgets() && reads.used > reads.most {
            return wire::PlayOption { why_not: Code::OverBudget.into(), ..option };
        }
        match choices {
            Err(code) => option.set_why_not(code),
            Ok(choices) => {
                option.targets = choices.targets.into_iter().map(known).collect();
                option.lanes = choices.lanes;
                option.set_aim(playable.action.aim());
                option.aim_from = choices.aim_from.map_or(0, known);
                if playable.action.aim() == AimKind::Point {
                    option.area = playable.action.area + self.seat.number();
                }
            }
        }
        wire::PlayOption { cost: trimmed(cost), ..option }
    }

    fn choices(
        &self,
        playable: Playable,
        cost: &[i32],
        reads: &mut OptionReads,
    ) -> Result<PlayChoices, Code> {
        let (rules, state, action) = (self.rules, self.state, playable.action);
        require(self.is_unused(playable), Code::UsedUp)?;
        let played = state.seat(self.seat).plays as usize + self.plan.len();
        require(played < rules.game().max_plays as usize, Code::TooManyPlays)?;
        require(self.scenario_allows(playable), Code::NotAllowed)?;
        require(cost.iter().zip(&self.left).all(|(cost, left)| cost <= left), Code::CannotPay)?;
        require(self.has_room(playable, None), Code::NoRoom)?;
        let lanes = self.lanes(playable, reads)?;

        let (mut targets, aim_from) =
            self.evaluate(&Scope::of(state, playable.entity), reads, |it| {
                (it.entities(action.targets), it.entity(action.aim_from))
            });
        let in_view =
            |id: &EntityId| state[*id].zone.is_listed() && state[*id].ids.seats[self.seat] != 0;
        let is_direction = action.aim() == AimKind::Direction;
        let aims_from_target = is_direction && action.aim_from == ABSENT;
        self.meter.charge(targets.len() as u64);
        targets.retain(|id| in_view(id) && (!aims_from_target || state[*id].position.is_some()));
        reads.used = reads.used.saturating_add(TARGET_READS * targets.len() as u32);
        let needs_target =
            aims_from_target || (action.targets != ABSENT && !action.target_optional);
        require(!needs_target || !targets.is_empty(), Code::BadTarget)?;

        let aim_from = aim_from.filter(|id| is_direction && in_view(id));
        let placed = aim_from.is_some_and(|id| state[id].position.is_some());
        require(!is_direction || aims_from_target || placed, Code::BadAim)?;
        Ok(PlayChoices { targets, lanes, aim_from })
    }

    fn is_unused(&self, playable: Playable) -> bool {
        let same =
            |other: &Playable| (other.entity, other.ability) == (playable.entity, playable.ability);
        let planned = self.plan.iter().filter(|(other, _)| same(other)).count() as u32;
        planned < playable.uses_left
    }

    fn scenario_allows(&self, playable: Playable) -> bool {
        let Some(index) = self.state.scenario else { return true };
        let scenario = &self.rules.compiled.scenarios[index];
        let turn = scenario.turns.get((self.state.turn - scenario.first_turn) as usize);
        let narrowed =
            turn.filter(|turn| turn.narrowed && scenario.bot_seat != Some(self.seat.number()));
        self.meter.charge(narrowed.map_or(0, |it| work::pass(it.abilities.len() + it.cards.len())));
        narrowed.is_none_or(|turn| match (playable.ability, self.state[playable.entity].card) {
            (Some(ability), _) => turn.abilities.contains(&ability),
            (None, card) => card.is_some_and(|card| turn.cards.contains(&card.0.into())),
        })
    }

    fn has_room(&self, playable: Playable, lane: Option<u8>) -> bool {
        let Some(zone) = playable.zone.filter(|&zone| lane.is_none() || zone == Zone::Board) else {
            return true;
        };
        let planned = self.plan.iter().filter(|(other, its_lane)| {
            other.zone == Some(zone) && lane.is_none_or(|lane| *its_lane == u32::from(lane))
        });
        self.meter.charge(self.state.entities_work());
        planned.count() < self.state.room(self.rules, self.seat, zone, lane)
    }

    /// The lanes that have room and in which the action's condition holds. The list is empty if the
    /// action takes no lane.
    fn lanes(&self, playable: Playable, reads: &mut OptionReads) -> Result<Vec<u32>, Code> {
        let mut allowed = |lane: u8| {
            let scope = Scope { lane, ..Scope::of(self.state, playable.entity) };
            self.evaluate(&scope, reads, |it| it.allows(playable.action.condition))
        };
        if !playable.action.takes_lane {
            return require(allowed(0), Code::NotAllowed).map(|()| Vec::new());
        }
        let lanes = 1..=self.rules.catalogue().lanes.len() as u8;
        let mut lanes: Vec<_> = lanes.filter(|&lane| self.has_room(playable, Some(lane))).collect();
        require(!lanes.is_empty(), Code::NoRoom)?;
        lanes.retain(|&lane| allowed(lane));
        require(!lanes.is_empty(), Code::NotAllowed)?;
        Ok(lanes.into_iter().map(u32::from).collect())
    }

    pub(super) fn check(&self, play: &wire::Play) -> Result<LegalPlay<'a>, Code> {
        let playable = self.find(play).ok_or(Code::NotPlayable)?;
        let mut reads = OptionReads::up_to(MAX_READS);
        let cost = self.cost(playable, &mut reads);
        let choices = self.choices(playable, &cost, &mut reads);
        require(self.is_within_share(reads.used), Code::OverBudget)?;
        let choices = choices?;
        let target = self.state.known_as(self.seat, play.target);
        let listed = target.is_some_and(|target| choices.targets.contains(&target));
        require(listed || (choices.targets.is_empty() && play.target == 0), Code::BadTarget)?;
        let listed = choices.lanes.contains(&play.lane);
        require(listed || (choices.lanes.is_empty() && play.lane == 0), Code::BadLane)?;
        let aim = self.aim(playable.action, play.aim.unwrap_or_default())?;
        let origin =
            choices.aim_from.or(if matches!(aim, Aim::Direction(_)) { target } else { None });
        let lane = play.lane as u8;
        let scope = Scope { target, lane, aim, origin, ..Scope::of(self.state, playable.entity) };
        Ok(LegalPlay { playable, cost, scope })
    }

    fn aim(&self, action: &Action, aim: Point) -> Result<Aim, Code> {
        match (action.aim(), &self.rules.catalogue().arena) {
            (AimKind::Direction, _) => {
                require(aim != Point::default(), Code::BadAim)?;
                let length = arena::length(aim).max(1_000);
                let shorten = |side: i32| (i64::from(side) * 1_000 / length) as i32;
                Ok(Aim::Direction(Point { x: shorten(aim.x), y: shorten(aim.y) }))
            }
            (AimKind::Point, Some(layout)) => {
                let area = &layout.areas[action.area as usize + self.seat.index()];
                require(arena::clamp(area, aim) == aim, Code::BadAim).map(|()| Aim::Point(aim))
            }
            _ => Ok(Aim::None),
        }
    }
}
