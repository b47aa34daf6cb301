//! Evaluates numbers and conditions.

use super::Evaluator;
use crate::{
    Seat, arena,
    compiled::EventName,
    nodes::{Node, NodeId, NumberNode, Operator, Property},
    state::{Item, Value, bounded},
    viewer::{Audience, Observer},
    work,
};

impl Evaluator<'_> {
    #[inline(always)]
    pub fn number(&mut self, node: NodeId) -> i32 {
        if !self.charge(1) {
            return 0;
        }
        match *self.rules.node(node) {
            Node::Number(NumberNode::Constant { value }) => bounded(value.into()),
            _ => self.work_out(node),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, node: NodeId) -> i32 {
        match *self.rules.node(node) {
            Node::Number(ref node) => bounded(self.compute(node)),
            Node::Local { local } => match self.local(local) {
                Some(&Value::Number(number)) => number,
                _ => 0,
            },
            Node::Bind { local, value, body } => self.binding(local, value, |it| it.number(body)),
            _ => 0,
        }
    }

    /// The words that most expressions are made of. The others are kept out of line, since a call of a
    /// small function is much quicker.
    #[inline(always)]
    fn compute(&mut self, node: &NumberNode) -> i64 {
        match *node {
            NumberNode::Constant { value } => value.into(),
            NumberNode::Binary { operator, a, b } => {
                combine(operator, self.number(a).into(), self.number(b).into())
            }
            NumberNode::Not { a } => (!self.holds(a)).into(),
            NumberNode::And { a, b } => (self.holds(a) && self.holds(b)).into(),
            NumberNode::Or { a, b } => (self.holds(a) || self.holds(b)).into(),
            NumberNode::Property { of, property } => {
                let Some(item) = self.first(of) else { return 0 };
                match (property, item) {
                    (Property::Stat { slot }, Item::Entity(_)) => self.stat_of_entity(item, slot),
                    (Property::Tagged { tag }, Item::Entity(_)) => {
                        self.entity_has_tag(item, tag).map(i32::from)
                    }
                    _ => self.property(property, item),
                }
                .map_or(0, i64::from)
            }
            _ => self.compute_any(node),
        }
    }

    #[inline(never)]
    fn compute_any(&mut self, node: &NumberNode) -> i64 {
        let (scope, state) = (self.scope, self.state);
        match *node {
            NumberNode::Abs { a } => self.number(a).abs().into(),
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
            NumberNode::Round if state.has_phases() => {
                state.phases.as_ref().map_or(0, |phases| phases.round.into())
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
            NumberNode::During { phase } => {
                state.phases.as_ref().is_some_and(|phases| phases.phase == Some(phase)).into()
            }
            NumberNode::Paid => scope.paid.into(),
            NumberNode::WithoutAuras { value } => {
                let outer = std::mem::replace(&mut self.with_auras, false);
                let value = self.number(value);
                self.with_auras = outer;
                value.into()
            }
            NumberNode::X { place } => self
                .place(place)
                .map_or(0, |it| state.side(self.rules, scope.seat).sees(it).x)
                .into(),
            NumberNode::Y { place } => self
                .place(place)
                .map_or(0, |it| state.side(self.rules, scope.seat).sees(it).y)
                .into(),
            NumberNode::Grid(ref node) => self.grid_number(node).unwrap_or(0).into(),
            NumberNode::Constant { .. }
            | NumberNode::Binary { .. }
            | NumberNode::Not { .. }
            | NumberNode::And { .. }
            | NumberNode::Or { .. }
            | NumberNode::Property { .. } => self.compute(node),
        }
    }

    /// None if the item has no such property, or if it is hidden from this evaluator. Stats and tags
    /// are those of a printed card.
    #[inline(never)]
    fn property(&mut self, property: Property, item: Item) -> Option<i32> {
        let (rules, state) = (self.rules, self.state);
        Some(match property {
            Property::Stat { slot } => rules.printed(self.card(item)?).stats[usize::from(slot)],
            Property::Tagged { tag } => rules.printed(self.card(item)?).tags.contains(tag).into(),
            Property::OfKind { kind } => (rules.card(self.card(item)?).kind == kind).into(),
            Property::In { set } => self.set(set).contains(&item).into(),
            Property::Is { cards } => {
                let card = self.card(item)?;
                self.set(cards).into_iter().any(|other| self.card(other) == Some(card)).into()
            }
            Property::Pool { pool } => self.pool(self.owner(item)?, pool.into())?,
            Property::SeatNumber => self.owner(item)?.map_or(-1, |seat| seat.number() as i32),
            Property::Acts => state.seat(self.owner(item)??).acts.into(),
            Property::LanesLed { value } => self.lanes_led(self.owner(item)??, value),
            Property::Lane => self.entity_of(item)?.lane.into(),
            Property::Wounds => state[self.face_visible(item)?].wounds,
            Property::Fresh => (u32::from(self.visible(item)?.arrival_turn) == state.turn).into(),
            Property::Mine => (self.owner(item)?? == self.scope.seat).into(),
            Property::FaceDown => self.entity_of(item)?.face_down.into(),
            Property::Advance => {
                state.side(rules, state.seat_of(item.entity()?)).sees(self.position(item)?).y
            }
            Property::Passed => state.has_passed(self.owner(item)??).into(),
            Property::Team => {
                let seat = self.owner(item)??;
                if rules.has_seatings() {
                    state.seat(seat).team.into()
                } else {
                    seat.number() as i32 + 1
                }
            }
            Property::Eliminated => state.is_eliminated(self.owner(item)??).into(),
            Property::Neutral => self.owner(item)?.is_none().into(),
            Property::IsAbility => {
                self.charge(state.stacked_plays().len() / 8);
                state.is_stacked_ability(item.entity()?).into()
            }
            Property::Slot => {
                self.charge(self.entity_count / 4);
                state.slot(item.entity()?)? as i32
            }
            Property::Number => {
                if let Item::Number(number) = item {
                    number
                } else {
                    0
                }
            }
            Property::Remembered { memory } => {
                self.meter.charge(work::LOOKUP);
                state.memory(self.face_visible(item)?, memory)?.number
            }
            Property::HasTrigger { event } => self.has_trigger(item, event)?.into(),
            Property::Closed => {
                self.charge(self.entity_count / 8);
                state.is_closed(rules, self.entity_of(item)?.lane).into()
            }
        })
    }

    /// A counter is known only to its own seat or team, so one that is shared is known to none.
    fn pool(&self, owner: Option<Seat>, index: usize) -> Option<i32> {
        let is_shared = self.rules.is_shared_pool(index);
        let seat = if is_shared { Seat::default() } else { owner? };
        let holders = Audience::Seats(self.state.pool_holders(self.rules, seat, index));
        let is_counter = index >= self.rules.compiled.resources.len();
        let is_hidden = |observer: Observer| is_counter && (is_shared || !holders.has(observer));
        (!self.restricted.is_some_and(is_hidden)).then(|| self.state.seat(seat).pools[index])
    }

    fn has_trigger(&mut self, item: Item, event: EventName) -> Option<bool> {
        let (rules, state) = (self.rules, self.state);
        let mut has_one = |traits| {
            let triggers = &rules.traits(traits).triggers;
            self.meter.charge(work::LOOKUP + work::pass(2 * triggers.len()));
            triggers.iter().any(|&at| rules.compiled.triggers[at as usize].event_name() == event)
        };
        if item.entity().is_none() {
            return Some(has_one(rules.card(self.card(item)?).traits));
        }
        let id = self.face_visible(item)?;
        self.meter.charge(2 * state.lookup_work(id) + rules.many_tags as u64);
        Some(state.own_traits(rules, id).any(&mut has_one))
    }

    fn lanes_led(&mut self, seat: Seat, value: NodeId) -> i32 {
        let state = self.state;
        self.charge(self.entity_count / 8);
        let mut leads = vec![0_i64; self.rules.catalogue().lanes.len() + 1];
        for &id in state.board(self.rules) {
            let worth = i64::from(self.with(Item::Entity(id), |evaluator| evaluator.number(value)));
            leads[usize::from(state[id].lane)] += state[id].owner.map_or(0, |owner| {
                if owner == seat {
                    worth
                } else if state.team_of(seat).contains(owner) {
                    0
                } else {
                    -worth
                }
            });
        }
        leads[1..].iter().filter(|&&lead| lead > 0).count() as i32
    }
}

#[inline]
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
