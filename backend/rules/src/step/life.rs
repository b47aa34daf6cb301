//! Damage, healing, attacks and deaths.

use carom_protocol::EventKind;

use super::{FullEvent, Resolver, operations::EffectResult, zones::Placement};
use crate::{
    compiled::{Destination, Event},
    nodes::{Attack, NodeId},
    state::{EntityId, EventFacts, Item, Scope, Zone, bounded},
};

impl Resolver<'_> {
    /// Each target with its amount. All amounts are evaluated before any is dealt, so that the
    /// order of the targets changes none of them.
    pub(super) fn amounts_for(
        &mut self,
        scope: &Scope,
        amount: NodeId,
        targets: NodeId,
    ) -> Vec<(i32, EntityId)> {
        let valued = self.read(scope, |evaluator| evaluator.valued(targets, amount));
        valued.into_iter().filter_map(|(amount, item)| Some((amount, item.entity()?))).collect()
    }

    pub(super) fn damage_all(
        &mut self,
        scope: &Scope,
        amount: NodeId,
        targets: NodeId,
        source: NodeId,
    ) -> EffectResult {
        let source = self.read(scope, |evaluator| evaluator.entity(source));
        let mut result = EffectResult::default();
        for (amount, target) in self.amounts_for(scope, amount, targets) {
            self.damage(scope.cause, source, target, amount, &mut result);
        }
        result
    }

    pub(super) fn heal_all(
        &mut self,
        scope: &Scope,
        amount: NodeId,
        targets: NodeId,
    ) -> EffectResult {
        let mut result = EffectResult::default();
        for (amount, target) in self.amounts_for(scope, amount, targets) {
            if self.state[target].wounds > 0
                && let Some((target, amount)) =
                    self.change_life(scope.cause, Event::Heal, Some(scope.this), target, amount)
            {
                result.add(target, amount);
            }
        }
        result
    }

    fn damage(
        &mut self,
        cause: u32,
        source: Option<EntityId>,
        to: EntityId,
        amount: i32,
        result: &mut EffectResult,
    ) {
        if let Some((target, amount)) = self.change_life(cause, Event::Damage, source, to, amount) {
            result.add(target, amount);
        }
    }

    /// Damages or heals, after running the `before` triggers. Returns the final target and amount,
    /// which those triggers may have changed.
    fn change_life(
        &mut self,
        cause: u32,
        event: Event,
        source: Option<EntityId>,
        target: EntityId,
        amount: i32,
    ) -> Option<(EntityId, i32)> {
        if amount <= 0 || !self.can_be_hurt(target) || !self.spend_effect() {
            return None;
        }
        let proposed = EventFacts { source, amount, ..EventFacts::about(target) };
        let mut facts = self.run_before_triggers(cause, event, proposed)?;
        let target = facts.target.filter(|&target| self.can_be_hurt(target))?;
        let wounds = self.state[target].wounds;
        let (kind, sign) = if event == Event::Heal {
            facts.amount = facts.amount.min(wounds);
            (EventKind::Healed, -1)
        } else {
            (EventKind::Damaged, 1)
        };
        if facts.amount <= 0 {
            return None;
        }
        let wounds_after = bounded(i64::from(wounds) + sign * i64::from(facts.amount));
        self.state.entities.set_wounds(target, wounds_after);
        let full_event = FullEvent {
            source: self.snapshot(source),
            amount: facts.amount,
            ..self.event_about(kind, target)
        };
        let event_number = self.emit(cause, full_event);
        self.queue_triggers(event_number, event, facts);
        Some((target, facts.amount))
    }

    /// A face-down card takes no damage, because that would reveal whether it has life.
    fn can_be_hurt(&self, id: EntityId) -> bool {
        self.meter.charge(self.state.lookup_work(id));
        !self.state[id].face_down && self.state.life(self.rules, id).is_some()
    }

    pub(super) fn attack_all(&mut self, scope: &Scope, attack: &Attack) -> EffectResult {
        let (targets, attacker) =
            self.read(scope, |it| (it.entities(attack.targets), it.entity(attack.attacker)));
        let mut result = EffectResult::default();
        for target in targets {
            if let Some(attacker) = attacker
                && self.spend_effect()
            {
                self.attack(scope, attack, attacker, target, &mut result);
            }
        }
        result
    }

    fn attack(
        &mut self,
        scope: &Scope,
        attack: &Attack,
        attacker: EntityId,
        target: EntityId,
        result: &mut EffectResult,
    ) {
        let can_fight = |resolver: &Self, id: EntityId| {
            resolver.state[id].zone == Zone::Board && !resolver.is_dying(id)
        };
        if !can_fight(self, attacker) || !can_fight(self, target) {
            return;
        }
        let proposed =
            EventFacts { source: Some(attacker), target: Some(target), ..EventFacts::default() };
        let Some(facts) = self.run_before_triggers(scope.cause, Event::Attack, proposed) else {
            return;
        };
        self.refresh_auras();
        let Some(target) =
            facts.target.filter(|&it| can_fight(self, it) && can_fight(self, attacker))
        else {
            return;
        };
        let full_event = FullEvent::new(EventKind::Attacked, self.state.seat_of(attacker));
        let full_event = FullEvent {
            source: self.snapshot(attacker),
            target: self.snapshot(target),
            ..full_event
        };
        let event_number = self.emit(scope.cause, full_event);
        self.queue_triggers(event_number, Event::Attack, facts);
        let (deals, takes) = self.read(scope, |evaluator| {
            evaluator.with(Item::Entity(target), |evaluator| {
                (evaluator.number(attack.deals), evaluator.number(attack.takes))
            })
        });
        self.damage(event_number, Some(attacker), target, deals, result);
        self.damage(event_number, Some(target), attacker, takes, &mut EffectResult::default());
    }

    pub(super) fn destroy(&mut self, id: EntityId) -> bool {
        if self.state[id].zone != Zone::Board {
            return false;
        }
        if self.state.is_hero(id) {
            self.set_life(id, |life| life.min(0));
        } else {
            self.state[id].doomed = true;
        }
        true
    }

    fn set_life(&mut self, id: EntityId, to: impl Fn(i32) -> i32) {
        if let Some(life) = self.state.life(self.rules, id) {
            let wounds = &mut self.state[id].wounds;
            *wounds = bounded(i64::from(*wounds) + i64::from(life) - i64::from(to(life)));
            self.auras_stale = true;
        }
    }

    fn is_dying(&self, id: EntityId) -> bool {
        self.meter.charge(self.state.lookup_work(id));
        let entity = &self.state[id];
        entity.doomed
            || (!entity.face_down && self.state.life(self.rules, id).is_some_and(|life| life <= 0))
    }

    /// Kills every dying entity at once, oldest first, and says whether any was dying. A hero stays
    /// on the board, for the end conditions to read.
    pub(super) fn resolve_deaths(&mut self) -> bool {
        self.refresh_auras();
        self.meter.charge(self.state.entities_work());
        let board = self.state.board(self.rules).iter().copied();
        let mut dying: Vec<_> =
            board.filter(|&id| self.is_dying(id) && !self.state.is_hero(id)).collect();
        if dying.is_empty() {
            return false;
        }
        dying.retain(|&id| {
            // Each attempt counts against the budget. Otherwise a trigger that spares an entity,
            // and an aura that kills it again, would loop for ever.
            self.spend_effect();
            let spared = self.run_before_triggers(0, Event::Death, EventFacts::about(id)).is_none();
            if spared {
                self.state[id].doomed = false;
                self.set_life(id, |life| life.max(1));
            }
            !spared
        });
        dying.retain(|&id| self.state[id].zone == Zone::Board);
        for &id in &dying {
            let event_number = self.emit(0, self.event_about(EventKind::Died, id));
            self.queue_triggers(event_number, Event::Death, EventFacts::about(id));
        }
        for id in dying {
            self.put(id, Placement::new(self.state[id].owner, Destination::Discards));
        }
        true
    }
}
