//! Auras: modifiers that are worked out afresh after every change.

use super::{Run, modify::changes};
use crate::{
    Ruleset,
    evaluator::Reader,
    limits::{MAX_MODIFIERS, MAX_READS},
    nodes::{EffectNode, Node, NodeId, Operation},
    ruleset::AURA,
    state::{Change, EntityId, Modifier, Scope, Zone, bounded},
};

impl Run<'_> {
    pub(super) fn freshen(&mut self) {
        // Past the limit only deaths and movement go on, and auras wait for the end of those.
        if self.stale && !self.is_spent() {
            self.refresh_auras();
        }
    }

    /// Every aura is read with no aura in force, so that none can feed another.
    pub fn refresh_auras(&mut self) {
        self.stale = false;
        if self.rules.heard & AURA != 0 {
            self.state.lent.0.clear();
            let lent = self.read_auras();
            self.state.lent.0.extend(lent);
        }
        for index in 0..self.state.entities.len() as u16 {
            let id = EntityId(index);
            if self.state[id].zone == Zone::Board {
                let borrowed = self.borrowed_life(id);
                let entity = &mut self.state[id];
                let lost = (entity.borrowed_life - borrowed).max(0);
                entity.wounds -= lost.min(entity.wounds.max(0));
                entity.borrowed_life = borrowed;
            }
        }
    }

    fn read_auras(&mut self) -> Vec<Modifier> {
        let (rules, state) = (self.rules, &*self.state);
        let (mut lent, mut reads) = (Vec::new(), 0);
        for holder in self.holders(AURA) {
            let scope = Scope::of(state, holder);
            let mut reader = Reader::new(rules, state, &scope);
            reader.reads = reads;
            let auras = state.traits(rules, holder).flat_map(|traits| &rules.traits(traits).auras);
            for aura in auras.filter(|aura| aura.zones & state[holder].zone.bit() != 0) {
                collect(rules, &mut reader, aura.effect, &mut lent);
            }
            reads = reader.reads;
        }
        let total = &mut self.state.agenda.reads;
        *total = total.saturating_add(reads);
        lent.truncate(MAX_MODIFIERS);
        lent.sort_by_key(|&(entity, _)| entity);
        lent.into_iter().map(|(entity, change)| Modifier { entity, change, last_turn: 0 }).collect()
    }

    /// The life that auras and passing modifiers add to an entity.
    pub(super) fn borrowed_life(&self, id: EntityId) -> i32 {
        let passing = self.state.modifiers.of(id).iter().filter(|held| held.last_turn != 0);
        let added = passing.chain(self.state.lent.of(id)).map(|held| match held.change {
            Change::Add(slot, more) if Some(slot.into()) == self.rules.life_stat() => more.max(0),
            _ => 0,
        });
        bounded(added.map(i64::from).sum())
    }
}

fn collect(
    rules: &Ruleset,
    reader: &mut Reader,
    effect: NodeId,
    lent: &mut Vec<(EntityId, Change)>,
) {
    reader.reads = reader.reads.saturating_add(1);
    if reader.reads > MAX_READS || lent.len() >= MAX_MODIFIERS {
        return;
    }
    let Node::Effect(effect) = rules.node(effect) else { return };
    match *effect {
        EffectNode::Sequence { ref effects } => {
            for &effect in effects {
                collect(rules, reader, effect, lent);
            }
        }
        EffectNode::If { condition, then, otherwise } => {
            let branch = if reader.holds(condition) { then } else { otherwise };
            collect(rules, reader, branch, lent);
        }
        EffectNode::Operation(Operation::Modify(ref modify)) => {
            lent.extend(changes(reader, modify))
        }
        _ => {}
    }
}
