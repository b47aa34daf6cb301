//! Named values: those of `let`, a definition's arguments, and a filter's member.

use carom_protocol::Point;

use super::Evaluator;
use crate::{
    nodes::{Node, NodeId},
    state::Value,
};

impl Evaluator<'_> {
    /// Evaluates an expression of any type.
    pub fn value(&mut self, node: NodeId) -> Value {
        match *self.rules.node(node) {
            Node::Number(_) => Value::Number(self.number(node)),
            Node::Single(_) => self.first(node).map_or(Value::Nothing, Value::Member),
            Node::Set(_) => Value::Set(self.set(node).into()),
            Node::Place(_) => self.place(node).map_or(Value::Nothing, Value::Place),
            Node::Local { local } => {
                let value = self.local(local).cloned().unwrap_or(Value::Nothing);
                self.charge(1 + value.members().len() / 4);
                value
            }
            Node::Bind { local, value, body } => self.binding(local, value, |it| it.value(body)),
            Node::Nothing | Node::Amounts(_) | Node::Effect(_) => Value::Nothing,
        }
    }

    pub(super) fn local(&self, local: u8) -> Option<&Value> {
        let bound = self.bound.iter().rfind(|(name, _)| *name == local);
        bound.map(|(_, value)| value).or(self.scope.locals.get(usize::from(local)))
    }

    /// Calls `read` while `local` names a value.
    #[inline(never)]
    pub(super) fn binding<T>(
        &mut self,
        local: u8,
        value: NodeId,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        // Nodes may share their arguments, so past the budget not even a name is followed.
        let value = if self.charge(2) { self.value(value) } else { Value::Nothing };
        self.bound.push((local, value));
        let result = read(self);
        self.bound.pop();
        result
    }

    pub(super) fn named_place(&mut self, node: NodeId) -> Option<Point> {
        if let Value::Place(place) = self.value(node) { Some(place) } else { None }
    }
}
