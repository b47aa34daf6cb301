//! Damage, healing, attacks and deaths.

use carom_protocol::EventKind;

use super::{Note, Run, effects::Done, zones::Spot};
use crate::{
    compiled::{Destination, Event},
    nodes::{Attack, NodeId},
    state::{EntityId, Happening, Item, Scope, Zone, bounded},
};

impl Run<'_> {
    /// All amounts are read before any is dealt, so that the order of the targets changes none.
    fn amounts_for(
        &mut self,
        scope: &Scope,
        amount: NodeId,
        targets: NodeId,
    ) -> Vec<(i32, EntityId)> {
        let valued = self.read(scope, |reader| reader.valued(targets, amount));
        valued.into_iter().filter_map(|(amount, item)| Some((amount, item.entity()?))).collect()
    }

    pub(super) fn damage_all(
        &mut self,
        scope: &Scope,
        amount: NodeId,
        targets: NodeId,
        source: NodeId,
    ) -> Done {
        let source = self.read(scope, |reader| reader.entity(source));
        let mut done = Done::default();
        for (amount, target) in self.amounts_for(scope, amount, targets) {
            self.damage(scope.cause, source, target, amount, &mut done);
        }
        done
    }

    pub(super) fn heal_all(&mut self, scope: &Scope, amount: NodeId, targets: NodeId) -> Done {
        let mut done = Done::default();
        for (amount, target) in self.amounts_for(scope, amount, targets) {
            if self.state[target].wounds > 0
                && let Some((target, amount)) =
                    self.wound(scope.cause, Event::Heal, Some(scope.this), target, amount)
            {
                done.add(target, amount);
            }
        }
        done
    }

    fn damage(
        &mut self,
        cause: u32,
        source: Option<EntityId>,
        to: EntityId,
        amount: i32,
        done: &mut Done,
    ) {
        if let Some((target, amount)) = self.wound(cause, Event::Damage, source, to, amount) {
            done.add(target, amount);
        }
    }

    /// Damages or heals, and returns whom and by how much, once `before` triggers have had their say.
    fn wound(
        &mut self,
        cause: u32,
        event: Event,
        source: Option<EntityId>,
        target: EntityId,
        amount: i32,
    ) -> Option<(EntityId, i32)> {
        if amount <= 0 || !self.can_be_hurt(target) || !self.spend() {
            return None;
        }
        let proposed = Happening { source, target: Some(target), amount, position: None };
        let mut facts = self.propose(cause, event, proposed)?;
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
        self.state[target].wounds = bounded(i64::from(wounds) + sign * i64::from(facts.amount));
        let note =
            Note { source: self.glimpse(source), amount: facts.amount, ..self.note(kind, target) };
        let told = self.tell(cause, note);
        self.raise(told, event, facts);
        Some((target, facts.amount))
    }

    /// Whether a face-down card has life is a secret, so it takes no damage.
    fn can_be_hurt(&self, id: EntityId) -> bool {
        !self.state[id].face_down && self.state.life(self.rules, id).is_some()
    }

    pub(super) fn attack_all(&mut self, scope: &Scope, attack: &Attack) -> Done {
        let (targets, attacker) =
            self.read(scope, |it| (it.entities(attack.targets), it.entity(attack.attacker)));
        let mut done = Done::default();
        for target in targets {
            if let Some(attacker) = attacker
                && self.spend()
            {
                self.attack(scope, attack, attacker, target, &mut done);
            }
        }
        done
    }

    fn attack(
        &mut self,
        scope: &Scope,
        attack: &Attack,
        attacker: EntityId,
        target: EntityId,
        done: &mut Done,
    ) {
        let can_fight =
            |run: &Self, id: EntityId| run.state[id].zone == Zone::Board && !run.is_dying(id);
        if !can_fight(self, attacker) || !can_fight(self, target) {
            return;
        }
        let proposed =
            Happening { source: Some(attacker), target: Some(target), ..Happening::default() };
        let Some(facts) = self.propose(scope.cause, Event::Attack, proposed) else { return };
        self.freshen();
        let Some(target) =
            facts.target.filter(|&it| can_fight(self, it) && can_fight(self, attacker))
        else {
            return;
        };
        let note = Note::new(EventKind::Attacked, self.state[attacker].owner);
        let note = Note { source: self.glimpse(attacker), target: self.glimpse(target), ..note };
        let told = self.tell(scope.cause, note);
        self.raise(told, Event::Attack, facts);
        let (deals, takes) = self.read(scope, |reader| {
            reader.with(Item::Entity(target), |reader| {
                (reader.number(attack.deals), reader.number(attack.takes))
            })
        });
        self.damage(told, Some(attacker), target, deals, done);
        self.damage(told, Some(target), attacker, takes, &mut Done::default());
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
            self.stale = true;
        }
    }

    fn is_dying(&self, id: EntityId) -> bool {
        let entity = &self.state[id];
        entity.doomed
            || (!entity.face_down && self.state.life(self.rules, id).is_some_and(|life| life <= 0))
    }

    /// Lets all that are dying die together, oldest first. A hero stays, for the end conditions to
    /// read. Says whether there were any.
    pub(super) fn bury_the_dead(&mut self) -> bool {
        self.freshen();
        let mut dying = self.state.oldest_first_by_id(|id, entity| {
            entity.zone == Zone::Board && self.is_dying(id) && !self.state.is_hero(id)
        });
        if dying.is_empty() {
            return false;
        }
        dying.retain(|&id| {
            // Sparing an entity that an aura then kills again must come to an end too.
            self.spend();
            let spared = self.propose(0, Event::Death, Happening::about(id)).is_none();
            if spared {
                self.state[id].doomed = false;
                self.set_life(id, |life| life.max(1));
            }
            !spared
        });
        dying.retain(|&id| self.state[id].zone == Zone::Board);
        for &id in &dying {
            let told = self.tell(0, self.note(EventKind::Died, id));
            self.raise(told, Event::Death, Happening::about(id));
        }
        for id in dying {
            self.put(id, Spot::new(self.state[id].owner, Destination::Discards));
        }
        true
    }
}
