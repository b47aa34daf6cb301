//! Whether a card or an ability can be played now, and what the player may choose for it.

use carom_protocol::{self as wire, AimKind, RejectionCode as Code};

use super::planner::{OptionReads, Planner, Playable, require};
use crate::{
    nodes::ABSENT,
    state::{EntityId, Item, PhaseState, Scope, Zone},
    work,
};

/// The reads that each listed target counts as, which bounds the size of a list of options.
const TARGET_READS: u32 = 64;
/// Likewise for each listed cell.
const CELL_READS: u32 = 64;

impl Planner<'_, '_> {
    /// The part of an open option that lists what the player chooses. The first check that fails names
    /// the rejection, so their order is part of the engine version.
    pub fn choices(
        &self,
        playable: Playable,
        cost: &[i32],
        reads: &mut OptionReads,
    ) -> Result<wire::PlayOption, Code> {
        require(self.window_allows(playable, reads), Code::WrongPhase)?;
        require(self.is_unused(playable), Code::UsedUp)?;
        require(self.has_plays_left(playable), Code::TooManyPlays)?;
        require(self.scenario_allows(playable), Code::NotAllowed)?;
        require(cost.iter().zip(&self.left).all(|(cost, left)| cost <= left), Code::CannotPay)?;
        require(self.has_room(playable, None) && self.has_room_on_stack(playable), Code::NoRoom)?;
        let mut option =
            wire::PlayOption { lanes: self.lanes(playable, reads)?, ..Default::default() };
        self.list_targets_and_aim(playable, reads, &mut option)?;
        option.pay = self.variable_cost(playable, cost, reads)?;
        option.cells = self.cells(playable, reads)?;
        option.slots = self.slots(playable);
        Ok(option)
    }

    fn window_allows(&self, playable: Playable, reads: &mut OptionReads) -> bool {
        let Some(window) = self.state.window_rules(self.rules) else { return true };
        match playable.ability {
            Some(ability) => {
                !window.lists_abilities || window.abilities.binary_search(&ability).is_ok()
            }
            None => self.evaluate(&self.scope(playable), reads, |evaluator| {
                evaluator.with(Item::Entity(playable.entity), |it| it.allows(window.cards))
            }),
        }
    }

    fn has_plays_left(&self, playable: Playable) -> bool {
        let played = self.state.seat(self.seat).plays as usize + self.plan.len();
        let is_done = |(phases, phase): (&PhaseState, _)| {
            phases.is_out_of_plays(phase, self.seat, self.counted_plays())
        };
        played < self.rules.game().max_plays as usize
            && (playable.action.is_free
                || !self.state.window_phase(self.rules).is_some_and(is_done))
    }

    fn has_room_on_stack(&self, playable: Playable) -> bool {
        let planned = || self.plan.iter().filter(|(other, _)| other.action.stacks).count();
        !playable.action.stacks
            || planned() < self.state.room(self.rules, self.seat, Zone::Stack, None)
    }

    fn list_targets_and_aim(
        &self,
        playable: Playable,
        reads: &mut OptionReads,
        option: &mut wire::PlayOption,
    ) -> Result<(), Code> {
        let (state, action) = (self.state, playable.asks);
        let (mut targets, aim_from) = self.evaluate(&self.scope(playable), reads, |it| {
            (it.entities(action.targets), it.entity(action.aim_from))
        });
        let aims_from_entity = action.aim() == AimKind::Direction && action.place_area.is_none();
        let aims_from_target = aims_from_entity && action.aim_from == ABSENT;
        self.meter.charge(targets.len() as u64);
        targets.retain(|&id| !aims_from_target || state[id].position.is_some());
        option.targets = self.listed_targets(targets, reads);
        let needs_target =
            aims_from_target || (action.targets != ABSENT && !action.target_optional);
        require(!needs_target || !option.targets.is_empty(), Code::BadTarget)?;
        if !option.targets.is_empty() && !action.further_targets.is_empty() {
            self.list_further_targets(playable, reads, option)?;
        }

        if aims_from_entity && !aims_from_target {
            let placed = aim_from.filter(|&id| state[id].position.is_some());
            option.aim_from = placed.map_or(0, |id| state.listed_id(self.seat, id));
            require(option.aim_from != 0, Code::BadAim)?;
        }
        let side = state.side(self.rules, self.seat) as u32;
        option.set_aim(action.aim());
        if action.aim() == AimKind::Point {
            option.area = action.area + side;
        }
        option.place_area = action.place_area.map_or(0, |area| area + side + 1);
        Ok(())
    }

    /// The ids of those targets that the seat's view lists.
    fn listed_targets(&self, targets: Vec<EntityId>, reads: &mut OptionReads) -> Vec<u32> {
        let ids = targets.into_iter().map(|id| self.state.listed_id(self.seat, id));
        let ids: Vec<_> = ids.filter(|&id| id != 0).collect();
        reads.used = reads.used.saturating_add(TARGET_READS * ids.len() as u32);
        ids
    }

    /// The lists stop at the first optional one that is empty.
    fn list_further_targets(
        &self,
        playable: Playable,
        reads: &mut OptionReads,
        option: &mut wire::PlayOption,
    ) -> Result<(), Code> {
        for further in &playable.asks.further_targets {
            let targets =
                self.evaluate(&self.scope(playable), reads, |it| it.entities(further.targets));
            self.meter.charge(work::each(targets.len(), work::SORTED));
            let ids = self.listed_targets(targets, reads);
            if ids.is_empty() && further.optional {
                break;
            }
            option.further_targets.push(wire::TargetList { ids, optional: further.optional });
        }
        require(option.needed_targets().is_some(), Code::BadTarget)
    }

    fn variable_cost(
        &self,
        playable: Playable,
        cost: &[i32],
        reads: &mut OptionReads,
    ) -> Result<Option<wire::VariableCost>, Code> {
        let Some(pay) = playable.asks.pay else { return Ok(None) };
        let (min, max) = self.evaluate(&self.scope(playable), reads, |it| {
            (it.number(pay.min).max(0), it.optional_number(pay.max))
        });
        let resource = pay.resource as usize;
        let spare = self.left[resource] - cost.get(resource).copied().unwrap_or(0);
        let max = max.unwrap_or(spare).min(spare);
        require(min <= max, Code::CannotPay)?;
        Ok(Some(wire::VariableCost { resource: pay.resource, min: min as u32, max: max as u32 }))
    }

    /// A card that goes to the board is offered only cells that have room after the plan.
    fn cells(&self, playable: Playable, reads: &mut OptionReads) -> Result<Vec<u32>, Code> {
        let set = playable.asks.cells;
        if set == ABSENT {
            return Ok(Vec::new());
        }
        let mut cells = self.evaluate(&self.scope(playable), reads, |it| it.cells(set));
        if playable.zone == Some(Zone::Board) {
            let mut room = self.state.room_on_cells(self.rules, None);
            self.meter
                .charge(self.state.entities_work() + work::pass(room.len() + self.plan.len()));
            for (_, play) in self.plan.iter().filter(|(other, _)| other.zone == Some(Zone::Board)) {
                if let Some(left) = room.get_mut(play.cell as usize) {
                    *left = left.saturating_sub(1);
                }
            }
            cells.retain(|&cell| room[usize::from(cell)] > 0);
        }
        reads.used = reads.used.saturating_add(CELL_READS * cells.len() as u32);
        require(!cells.is_empty(), Code::BadPlace)?;
        Ok(cells.into_iter().map(u32::from).collect())
    }

    /// One more than the seat's longest row holds after the plan.
    fn slots(&self, playable: Playable) -> u32 {
        if !playable.asks.takes_slot {
            return 0;
        }
        self.meter.charge(2 * self.state.entities_work());
        let in_rows = self
            .state
            .zone(self.seat, Zone::Board)
            .into_iter()
            .filter(|&id| !self.state.is_hero(id));
        let planned = self.plan.iter().filter(|(other, _)| other.zone == Some(Zone::Board));
        let mut lanes: Vec<_> = in_rows
            .map(|id| self.state[id].lane.into())
            .chain(planned.map(|(_, play)| play.lane))
            .collect();
        lanes.sort_unstable();
        1 + lanes.chunk_by(|a, b| a == b).map(<[u32]>::len).max().unwrap_or(0) as u32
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
        let planned = self.plan.iter().filter(|(other, play)| {
            other.zone == Some(zone) && lane.is_none_or(|lane| play.lane == u32::from(lane))
        });
        self.meter.charge(self.state.entities_work());
        planned.count() < self.state.room(self.rules, self.seat, zone, lane)
    }

    /// The lanes that have room and in which the action's condition holds. The list is empty if the
    /// action takes no lane.
    fn lanes(&self, playable: Playable, reads: &mut OptionReads) -> Result<Vec<u32>, Code> {
        let mut allowed = |lane: u8| {
            if playable.asks.condition == ABSENT {
                self.meter.charge(work::EVALUATION);
                return true;
            }
            let scope = Scope { lane, ..self.scope(playable) };
            self.evaluate(&scope, reads, |it| it.allows(playable.asks.condition))
        };
        if !playable.asks.takes_lane {
            return require(allowed(0), Code::NotAllowed).map(|()| Vec::new());
        }
        let lanes = 1..=self.rules.catalogue().lanes.len() as u8;
        let mut lanes: Vec<_> = lanes.filter(|&lane| self.has_room(playable, Some(lane))).collect();
        require(!lanes.is_empty(), Code::NoRoom)?;
        lanes.retain(|&lane| allowed(lane));
        require(!lanes.is_empty(), Code::NotAllowed)?;
        Ok(lanes.into_iter().map(u32::from).collect())
    }
}
