//! The effect `remember`.

use super::Resolver;
use crate::{
    Limit,
    nodes::NodeId,
    state::{Item, Remembered, Scope, Value, Zone},
    work,
};

impl Resolver<'_> {
    /// Every value is read before any is stored, so that the order of the targets changes none.
    pub(super) fn remember(&mut self, scope: &Scope, name: u8, value: NodeId, targets: NodeId) {
        let values: Vec<_> = self.read(scope, |evaluator| {
            let targets = evaluator.entities(targets).into_iter();
            targets.map(|id| (id, evaluator.with(Item::Entity(id), |it| it.value(value)))).collect()
        });
        let kept = self.rules.compiled.memories[usize::from(name)].kept;
        for (entity, value) in values {
            let zone = self.state[entity].zone;
            if (zone.holds_cards() || zone == Zone::Seat) && self.spend_effect() {
                let number = if let Value::Number(number) = value { number } else { 0 };
                let members = value.members().to_vec();
                self.meter.charge(work::pass(2 * self.state.memories.len() + members.len()));
                let last_ids = self.state.last_ids;
                let memory = Remembered { entity, name, number, members, kept, last_ids };
                if !self.state.remember(memory) {
                    self.note_limit(Limit::Remembered);
                }
                self.auras_stale = true;
            }
        }
    }
}
