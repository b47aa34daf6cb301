//! Finding what a seat could play, and what each costs after its plan.

use std::cell::Cell;

use carom_protocol::{self as wire, RejectionCode as Code};
use smallvec::SmallVec;

use crate::{
    Meter, Ruleset, Seat, State, Usage,
    compiled::{Action, Destination},
    evaluator::{Evaluator, Lookups},
    limits::{MAX_OPTIONS_READS, MAX_READS, MAX_RESOURCES},
    state::{Entity, EntityId, Scope, Zone, bounded, trimmed},
    work,
};

/// An amount of each resource.
pub(crate) type Amounts = SmallVec<[i32; MAX_RESOURCES]>;

/// A card or an ability, in one of its modes if it has any.
#[derive(Clone, Copy)]
pub(crate) struct Playable<'a> {
    pub entity: EntityId,
    /// An index into the ruleset's abilities.
    pub ability: Option<u32>,
    /// An index into the ruleset's modes.
    pub mode: Option<u32>,
    /// The card's or the ability's own action.
    pub action: &'a Action,
    /// What says when it may be played and what the player chooses: its mode, or else `action`.
    pub(super) asks: &'a Action,
    /// Where a card would go.
    pub(super) zone: Option<Zone>,
    /// How often it may still be played in this turn, before the plan.
    pub(super) uses_left: u32,
}

/// Checks a seat's plays as if those in its plan had already been paid for.
pub(super) struct Planner<'a, 's> {
    pub rules: &'a Ruleset,
    pub state: &'s State,
    pub meter: &'s Meter,
    pub seat: Seat,
    pub plan: Vec<(Playable<'a>, wire::Play)>,
    /// The resources that the plan leaves.
    pub left: Amounts,
    lookups: Cell<Lookups>,
}

/// The reads of all of one option's expressions, and how many they may have.
pub(super) struct OptionReads {
    pub used: u32,
    most: u32,
}

impl OptionReads {
    pub fn up_to(most: u32) -> Self {
        Self { used: 0, most }
    }
}

/// The reads that each option of a list of this length may have. The shares are equal, so that a play
/// can be checked without working out the options before it.
fn share_of_reads(options: usize) -> u32 {
    MAX_READS.min(MAX_OPTIONS_READS / u32::try_from(options.max(1)).unwrap_or(u32::MAX))
}

/// The whole cost of a play whose player has chosen to pay this much more.
pub(super) fn with_payment(mut cost: Amounts, playable: Playable, paid: u32) -> Amounts {
    if let Some(pay) = playable.asks.pay {
        add_cost(&mut cost, pay.resource as usize, paid.into());
    }
    cost
}

fn add_cost(cost: &mut Amounts, resource: usize, more: i64) {
    cost.resize(cost.len().max(resource + 1), 0);
    cost[resource] = bounded(i64::from(cost[resource]) + more);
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
        let left = Amounts::from_slice(state.resources(rules, seat));
        let mut planner =
            Self { rules, state, meter, seat, plan: Vec::new(), left, lookups: Cell::default() };
        for play in plan {
            let Some(playable) = planner.find(play) else { continue };
            let cost = planner.cost(playable, &mut OptionReads::up_to(MAX_READS));
            for (cost, left) in
                with_payment(cost, playable, play.paid).into_iter().zip(&mut planner.left)
            {
                *left = left.saturating_sub(cost).max(0);
            }
            planner.plan.push((playable, *play));
        }
        planner
    }

    pub(super) fn without_plays(self) -> wire::Options {
        let choice = self.state.open_choice(self.seat);
        let instruction =
            self.state.instruction(self.rules, self.seat).unwrap_or_default().to_owned();
        wire::Options {
            resources: trimmed(self.left),
            choice,
            instruction,
            ..wire::Options::default()
        }
    }

    /// How many of the planned plays count towards the phase.
    pub fn counted_plays(&self) -> u32 {
        self.plan.iter().filter(|(playable, _)| !playable.action.is_free).count() as u32
    }

    pub fn owes_play(&self) -> bool {
        self.state.owes_play_after(self.rules, self.seat, self.counted_plays())
    }

    /// Whether the entity is the seat's, its team's or nobody's.
    fn may_use(&self, entity: &Entity) -> bool {
        entity.owner.is_none_or(|owner| {
            owner == self.seat
                || Some(owner) == self.state.holder(self.rules, Some(self.seat), entity.zone)
        })
    }

    /// Calls `visit` with each of the entity's playables.
    fn visit_playables(&self, entity: EntityId, mut visit: impl FnMut(Playable<'a>)) {
        let (rules, held) = (self.rules, &self.state[entity]);
        let is_anothers = !self.may_use(held);
        if is_anothers
            || held.face_down
            || self.state.listed_id(self.seat, entity) == 0
            || self.meter.is_exhausted()
        {
            return;
        }
        let mut add = |ability, action: &'a Action, zone, uses_left| {
            let plain =
                Playable { entity, ability, mode: None, action, asks: action, zone, uses_left };
            if action.modes.is_empty() {
                visit(plain);
            }
            for &mode in &action.modes {
                visit(Playable {
                    mode: Some(mode),
                    asks: &rules.compiled.modes[mode as usize],
                    ..plain
                });
            }
        };
        if let Some(card) = held.card.map(|card| rules.card(card))
            && held.zone.rules(rules).play_from
            && card.destination() != Destination::Lane
        {
            add(None, &card.play, Some(card.destination().into()), 1);
        }
        let board = Destination::Board.bit();
        if held.zone.bit() & (board | rules.ability_zones) != 0 {
            for (index, uses_left) in self.state.abilities(rules, entity, self.meter) {
                let action = &rules.compiled.abilities[index as usize];
                if held.zone.bit() & if action.zones == 0 { board } else { action.zones } != 0 {
                    add(Some(index), action, None, uses_left);
                }
            }
        }
    }

    pub fn find(&self, play: &wire::Play) -> Option<Playable<'a>> {
        self.meter.charge(self.state.entities_work());
        let (named, mut found) = ((play.ability.checked_sub(1), play.mode.checked_sub(1)), None);
        self.visit_playables(self.state.known_as(self.seat, play.entity)?, |playable| {
            if (playable.ability, playable.mode) == named {
                found.get_or_insert(playable);
            }
        });
        found
    }

    /// What the playable's expressions are read with. A neutral card speaks for the seat that plays it.
    pub fn scope(&self, playable: Playable) -> Scope {
        Scope { this: playable.entity, ..Scope::of_seat(self.seat) }
    }

    /// The cost with that of the mode, and without what the player chooses to pay.
    pub fn cost(&self, playable: Playable, reads: &mut OptionReads) -> Amounts {
        let (rules, state) = (self.rules, self.state);
        self.meter.charge(work::OPTION);
        let mut cost = if playable.ability.is_none() {
            self.meter.charge(work::each(self.left.len(), state.lookup_work(playable.entity)));
            let mut cost = self.left.clone();
            for (slot, amount) in (rules.catalogue().stats.len()..).zip(&mut cost) {
                *amount = state.stat(rules, playable.entity, slot);
            }
            cost
        } else {
            self.written_cost(playable, playable.action, reads)
        };
        if playable.mode.is_some() {
            for (resource, more) in
                self.written_cost(playable, playable.asks, reads).into_iter().enumerate()
            {
                add_cost(&mut cost, resource, more.into());
            }
        }
        cost
    }

    fn written_cost(
        &self,
        playable: Playable,
        action: &Action,
        reads: &mut OptionReads,
    ) -> Amounts {
        if action.cost.is_empty() {
            return Amounts::new();
        }
        self.evaluate(&self.scope(playable), reads, |evaluator| {
            action.cost.iter().map(|&cost| evaluator.number(cost).max(0)).collect()
        })
    }

    /// Evaluates some of an option's expressions. Under engine version 1 each call has its own reads.
    pub fn evaluate<T>(
        &self,
        scope: &Scope,
        reads: &mut OptionReads,
        read: impl FnOnce(&mut Evaluator) -> T,
    ) -> T {
        let mut evaluator = Evaluator::restricted(self.rules, self.state, scope, self.meter);
        if self.state.engine.has_work_budgets() {
            (evaluator.reads, evaluator.max_reads) = (reads.used, reads.most);
            evaluator.entity_count = self.state.entities.roster(self.rules).count;
        }
        evaluator.lookups = self.lookups.take();
        let before = evaluator.reads;
        let value = read(&mut evaluator);
        reads.used = reads.used.saturating_add(evaluator.reads - before);
        self.lookups.set(evaluator.lookups);
        value
    }

    pub(super) fn all_playables(&self) -> Vec<Playable<'a>> {
        let own = self.state.oldest_first(|it| it.is_listed() && self.may_use(it));
        self.meter.charge(2 * self.state.entities_work());
        let mut playables = Vec::with_capacity(own.len());
        for id in own {
            self.visit_playables(id, |playable| playables.push(playable));
        }
        playables
    }

    /// Whether an option that takes this many reads is listed as within its budget.
    pub fn is_within_share(&self, reads: u32) -> bool {
        // Few options come near their share, so the list's length is seldom needed.
        let longest_list = self.state.entities.len() * self.rules.options_per_entity;
        !self.state.engine.has_work_budgets()
            || reads <= share_of_reads(longest_list)
            || reads <= share_of_reads(self.all_playables().len())
    }

    /// The option of each playable, and the reads of the heaviest.
    pub(super) fn options(&self, playables: &[Playable]) -> (Vec<wire::PlayOption>, Usage) {
        let share = share_of_reads(playables.len());
        let mut heaviest = Usage { used: 0, budget: share.into() };
        let mut options = Vec::with_capacity(playables.len());
        for &playable in playables.iter().take_while(|_| !self.meter.is_exhausted()) {
            let mut reads = OptionReads::up_to(share);
            options.push(self.option(playable, &mut reads));
            heaviest.used = heaviest.used.max(reads.used.into());
        }
        (options, heaviest)
    }

    /// Looks at the playables in a random order until one is open, and returns the options of those
    /// that are not used up. `below(n)` gives a random number under `n`.
    pub(super) fn options_until_open(
        &self,
        mut playables: Vec<Playable>,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> (Vec<wire::PlayOption>, Usage) {
        let share = share_of_reads(playables.len());
        let mut heaviest = Usage { used: 0, budget: share.into() };
        let mut options: Vec<wire::PlayOption> = Vec::with_capacity(playables.len());
        while !playables.is_empty() && options.last().is_none_or(|last| last.why_not != 0) {
            let mut reads = OptionReads::up_to(share);
            let playable = playables.swap_remove(below(playables.len()));
            if playable.uses_left == 0 {
                continue;
            }
            options.push(self.option(playable, &mut reads));
            heaviest.used = heaviest.used.max(reads.used.into());
        }
        (options, heaviest)
    }

    /// The first option that is open, among the playables that are wanted.
    pub(super) fn first_open(
        &self,
        is_wanted: impl Fn(&Playable) -> bool,
    ) -> Option<wire::PlayOption> {
        let playables = self.all_playables();
        let share = share_of_reads(playables.len());
        let wanted =
            playables.into_iter().filter(is_wanted).take_while(|_| !self.meter.is_exhausted());
        wanted
            .map(|it| self.option(it, &mut OptionReads::up_to(share)))
            .find(|option| option.why_not == 0)
    }

    fn option(&self, playable: Playable, reads: &mut OptionReads) -> wire::PlayOption {
        let cost = self.cost(playable, reads);
        let choices = self.choices(playable, &cost, reads);
        let closed = |code: Code| wire::PlayOption { why_not: code.into(), ..Default::default() };
        let is_over_budget = self.state.engine.has_work_budgets() && reads.used > reads.most;
        let mut option = choices.unwrap_or_else(closed);
        if is_over_budget {
            option = closed(Code::OverBudget);
        } else {
            option.cost = trimmed(cost.iter().copied());
        }
        option.entity = self.state.listed_id(self.seat, playable.entity);
        option.ability = playable.ability.map_or(0, |index| index + 1);
        option.mode = playable.mode.map_or(0, |index| index + 1);
        option
    }
}
