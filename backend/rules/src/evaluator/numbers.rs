//! Evaluates numbers and conditions.

use super::Evaluator;
use crate::{
    Seat, arena,
    nodes::{Node, NodeId, NumberNode, Operator, Property},
    state::{Entity, Item, Zone, bounded},
};

impl Evaluator<'_> {
    pub fn number(&mut self, node: NodeId) -> i32 {
        if !self.charge(1) {
            return 0;
        }
        match self.rules.node(node) {
            Node::Number(node) => bounded(self.compute(node)),
            _ => 0,
        }
    }

    fn compute(&mut self, node: &NumberNode) -> i64 {
        let (scope, state) = (self.scope, self.state);
        match *node {
            NumberNode::Constant { value } => value.into(),
            NumberNode::Binary { operator, a, b } => {
                combine(operator, self.number(a).into(), self.number(b).into())
            }
            NumberNode::Abs { a } => self.number(a).abs().into(),
            NumberNode::Not { a } => (!self.holds(a)).into(),
            NumberNode::And { a, b } => (self.holds(a) && self.holds(b)).into(),
            NumberNode::Or { a, b } => (self.holds(a) || self.holds(b)).into(),
            NumberNode::Either { condition, a, b } => {
                let branch = if self.holds(condition) { a } else { b };
                self.number(branch).into()
            }
            NumberNode::Same { a, b } => {
                let (a, b) = (self.first(a), self.first(b));
                (a.is_some() && a == b).into()
            }
            NumberNode::Count { set } => self.set(set).len() as i64,
            NumberNode::Any { set } => self.first(set).is_some().into(),
            NumberNode::Sum { set, value } => {
                self.valued(set, value).iter().map(|&(value, _)| i64::from(value)).sum()
            }
            NumberNode::Round if self.rules.catalogue().alternate_turns => {
                state.turn.div_ceil(state.seats.seat_count() as u32).into()
            }
            NumberNode::Turn | NumberNode::Round => state.turn.into(),
            NumberNode::ChosenLane => scope.lane.into(),
            NumberNode::EventAmount => scope.event.amount.into(),
            NumberNode::LastAmount => scope.last_amount.into(),
            NumberNode::Roll { sides } => {
                let sides = self.number(sides).max(0) as usize;
                (self.roll(sides) + 1).min(sides) as i64
            }
            NumberNode::Distance { a, b } => match (self.place(a), self.place(b)) {
                (Some(a), Some(b)) => arena::distance(a, b).into(),
                _ => 0,
            },
            NumberNode::Property { of, property } => {
                self.first(of).and_then(|item| self.property(property, item)).unwrap_or(0).into()
            }
        }
    }

    /// None if the item has no such property, or if it is hidden from this evaluator.
    fn property(&mut self, property: Property, item: Item) -> Option<i32> {
        let (rules, state) = (self.rules, self.state);
        Some(match property {
            Property::Stat { slot } => match item {
                Item::Card(card) => rules.printed(card).stats[usize::from(slot)],
                Item::Entity(_) => self.stat_of_entity(item, slot)?,
            },
            Property::Tagged { tag } => {
                let tags = match item {
                    Item::Card(card) => rules.printed(card).tags,
                    Item::Entity(_) => self.tags_of_entity(item)?,
                };
                (tags >> tag & 1) as i32
            }
            Property::OfKind { kind } => (rules.card(self.card(item)?).kind == kind).into(),
            Property::In { set } => self.set(set).contains(&item).into(),
            Property::Is { cards } => {
                let card = self.card(item)?;
                self.set(cards).into_iter().any(|other| self.card(other) == Some(card)).into()
            }
            Property::Pool { pool } => self.pool(self.entity_of(item)?.owner, pool.into()),
            Property::SeatNumber => self.entity_of(item)?.owner.number() as i32,
            Property::Acts => state.acts(self.entity_of(item)?.owner).into(),
            Property::LanesLed { value } => self.lanes_led(self.entity_of(item)?.owner, value),
            Property::Lane => self.entity_of(item)?.lane.into(),
            Property::Wounds => state[self.face_visible(item)?].wounds,
            Property::Fresh => (u32::from(self.visible(item)?.arrival_turn) == state.turn).into(),
            Property::Mine => (self.entity_of(item)?.owner == self.scope.seat).into(),
            Property::FaceDown => self.entity_of(item)?.face_down.into(),
            Property::Advance => arena::facing(self.entity_of(item)?.owner, self.position(item)?).y,
        })
    }

    fn visible(&self, item: Item) -> Option<&Entity> {
        let entity = self.entity_of(item)?;
        self.restricted.is_none_or(|seat| entity.visible_to().has(seat.into())).then_some(entity)
    }

    fn pool(&self, seat: Seat, index: usize) -> i32 {
        let is_counter = index >= self.rules.compiled.resources.len();
        let hidden = is_counter && self.restricted.is_some_and(|viewer| viewer != seat);
        if hidden { 0 } else { self.state.seat(seat).pools[index] }
    }

    fn lanes_led(&mut self, seat: Seat, value: NodeId) -> i32 {
        let state = self.state;
        self.charge(self.entity_count / 8);
        let mut leads = vec![0_i64; self.rules.catalogue().lanes.len() + 1];
        for id in state.oldest_first(|entity| entity.zone == Zone::Board) {
            let worth = i64::from(self.with(Item::Entity(id), |evaluator| evaluator.number(value)));
            leads[usize::from(state[id].lane)] +=
                if state[id].owner == seat { worth } else { -worth };
        }
        leads[1..].iter().filter(|&&lead| lead > 0).count() as i32
    }
}

fn combine(operator: Operator, a: i64, b: i64) -> i64 {
    match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a.checked_div(b).unwrap_or(0),
        Operator::Remainder => a.checked_rem(b).unwrap_or(0),
        Operator::Equal => (a == b).into(),
        Operator::Less => (a < b).into(),
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
    }
}
