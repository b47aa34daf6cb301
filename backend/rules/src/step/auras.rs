//! Auras: modifiers that are worked out afresh after every change.

use super::{Resolver, modify::changes};
use crate::{
    Ruleset,
    evaluator::Evaluator,
    limits::{MAX_MODIFIERS, MAX_READS},
    nodes::{EffectNode, Node, NodeId, Operation},
    ruleset::AURA,
    state::{Change, EntityId, Modifier, Scope, Zone, bounded},
};

impl Resolver<'_> {
    /// Recomputes the auras if the state has changed since they were last worked out.
    pub(super) fn refresh_auras(&mut self) {
        // Once the budget is used up, only deaths and movement go on, and auras wait until those
        // end.
        if self.auras_stale && !self.is_over_budget() {
            self.recompute_auras();
        }
    }

    /// Works out every aura's modifiers. Each is evaluated with no aura in force, so that one aura
    /// cannot depend on another.
    pub fn recompute_auras(&mut self) {
        self.auras_stale = false;
        if self.rules.listen_mask & AURA != 0 {
            self.state.aura_modifiers.0.clear();
            let aura_modifiers = self.read_auras();
            self.state.aura_modifiers.0.extend(aura_modifiers);
        }
        for index in 0..self.state.entities.len() as u16 {
            let id = EntityId(index);
            if self.state[id].zone == Zone::Board {
                let temporary = self.temporary_life(id);
                let entity = &mut self.state[id];
                let lost = (entity.temporary_life - temporary).max(0);
                entity.wounds -= lost.min(entity.wounds.max(0));
                entity.temporary_life = temporary;
            }
        }
    }

    fn read_auras(&mut self) -> Vec<Modifier> {
        let (rules, state) = (self.rules, &*self.state);
        let (mut aura_modifiers, mut reads) = (Vec::new(), 0);
        for holder in self.holders(AURA) {
            let scope = Scope::of(state, holder);
            let mut evaluator = Evaluator::new(rules, state, &scope);
            evaluator.reads = reads;
            let auras = state.traits(rules, holder).flat_map(|traits| &rules.traits(traits).auras);
            for aura in auras.filter(|aura| aura.zones & state[holder].zone.bit() != 0) {
                collect(rules, &mut evaluator, aura.effect, &mut aura_modifiers);
            }
            reads = evaluator.reads;
        }
        let total = &mut self.state.pending.reads;
        *total = total.saturating_add(reads);
        aura_modifiers.truncate(MAX_MODIFIERS);
        aura_modifiers.sort_by_key(|&(entity, _)| entity);
        aura_modifiers
            .into_iter()
            .map(|(entity, change)| Modifier { entity, change, last_turn: 0 })
            .collect()
    }

    /// The life that auras and expiring modifiers add to an entity.
    pub(super) fn temporary_life(&self, id: EntityId) -> i32 {
        let passing = self.state.modifiers.of(id).iter().filter(|held| held.last_turn != 0);
        let added = passing.chain(self.state.aura_modifiers.of(id)).map(|held| match held.change {
            Change::Add(slot, more) if Some(slot.into()) == self.rules.life_stat() => more.max(0),
            _ => 0,
        });
        bounded(added.map(i64::from).sum())
    }
}

fn collect(
    rules: &Ruleset,
    evaluator: &mut Evaluator,
    effect: NodeId,
    aura_modifiers: &mut Vec<(EntityId, Change)>,
) {
    evaluator.reads = evaluator.reads.saturating_add(1);
    if evaluator.reads > MAX_READS || aura_modifiers.len() >= MAX_MODIFIERS {
        return;
    }
    let Node::Effect(effect) = rules.node(effect) else { return };
    match *effect {
        EffectNode::Sequence { ref effects } => {
            for &effect in effects {
                collect(rules, evaluator, effect, aura_modifiers);
            }
        }
        EffectNode::If { condition, then, otherwise } => {
            let branch = if evaluator.holds(condition) { then } else { otherwise };
            collect(rules, evaluator, branch, aura_modifiers);
        }
        EffectNode::Operation(Operation::Modify(ref modify)) => {
            aura_modifiers.extend(changes(evaluator, modify))
        }
        _ => {}
    }
}
