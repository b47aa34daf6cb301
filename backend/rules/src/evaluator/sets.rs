//! Evaluates sets of entities and of printed cards.

use std::cmp::Reverse;

use super::{Evaluator, ROLL_READS};
use crate::{
    arena,
    limits::MAX_DECK_CARDS,
    nodes::{CardId, Node, NodeId, SetNode, SingleNode},
    state::{Entity, EntityId, Item, Zone},
    work,
};

impl Evaluator<'_> {
    /// The first member of a set.
    pub fn first(&mut self, node: NodeId) -> Option<Item> {
        if !self.charge(1) {
            return None;
        }
        match self.rules.node(node) {
            Node::Single(single) => self.single(single),
            Node::Set(_) => self.set(node).first().copied(),
            _ => None,
        }
    }

    pub fn set(&mut self, node: NodeId) -> Vec<Item> {
        if !self.charge(1) {
            return Vec::new();
        }
        let Node::Set(set) = self.rules.node(node) else {
            return self.first(node).into_iter().collect();
        };
        let members = self.members(set);
        self.charge(members.len() / 4);
        members
    }

    /// Each member of the set, with `value` as evaluated for it.
    pub fn valued(&mut self, set: NodeId, value: NodeId) -> Vec<(i32, Item)> {
        let members = self.set(set).into_iter();
        members.map(|item| (self.with(item, |evaluator| evaluator.number(value)), item)).collect()
    }

    fn single(&mut self, node: &SingleNode) -> Option<Item> {
        let (state, scope) = (self.state, self.scope);
        let entity = match *node {
            SingleNode::It => return self.it,
            SingleNode::Each => return scope.each,
            SingleNode::Card { card } => return Some(Item::Card(card)),
            SingleNode::This => Some(scope.this),
            SingleNode::Target => scope.target,
            SingleNode::Origin => scope
                .origin
                .or(state[scope.this].position.map(|_| scope.this))
                .or(state.seat(scope.seat).hero),
            SingleNode::Me => Some(scope.seat.into()),
            SingleNode::Opponent => Some(scope.seat.other().into()),
            SingleNode::Owner { of } => Some(state[self.entity(of)?].owner.into()),
            SingleNode::Hero { seat } => state.seat(state[self.entity(seat)?].owner).hero,
            SingleNode::EventSource => scope.event.source,
            SingleNode::EventTarget => scope.event.target,
        };
        entity.map(Item::Entity)
    }

    fn members(&mut self, node: &SetNode) -> Vec<Item> {
        let (rules, scope) = (self.rules, self.scope);
        match *node {
            SetNode::LastTargets => scope.last.clone(),
            SetNode::Chosen => scope.chosen.clone(),
            SetNode::Zone { seats, zone } => self.zones(seats, zone.into()),
            SetNode::Friends => self.scan(|it| it.zone == Zone::Board && it.owner == scope.seat),
            SetNode::Foes => self.scan(|it| it.zone == Zone::Board && it.owner != scope.seat),
            SetNode::Everyone => self.scan(|it| it.zone == Zone::Board),
            SetNode::Cards => {
                self.charge(rules.compiled.cards.len() / 8);
                let cards =
                    (0..).zip(&rules.catalogue().cards).filter(|(_, card)| card.collectible);
                cards.map(|(index, _)| Item::Card(CardId(index))).collect()
            }
            SetNode::Filter { set, condition } => {
                self.keep(set, |evaluator, item| evaluator.with(item, |it| it.holds(condition)))
            }
            SetNode::Union { a, b } => self.merge(a, b, |a, mut b| {
                b.retain(|item| !a.contains(item));
                a.append(&mut b);
            }),
            SetNode::Without { a, b } => {
                self.merge(a, b, |a, b| a.retain(|item| !b.contains(item)))
            }
            SetNode::OrElse { a, b } => {
                let members = self.set(a);
                if members.is_empty() { self.set(b) } else { members }
            }
            SetNode::Random { set, count } => self.random(set, count),
            SetNode::Ranked { set, value, count, highest_first } => {
                let mut members = self.valued(set, value);
                self.meter.charge(work::each(members.len(), work::SORTED));
                let sign = if highest_first { 1 } else { -1 };
                members.sort_by_key(|&(value, _)| Reverse(value * sign));
                self.take(members.into_iter().map(|(_, item)| item), count)
            }
            SetNode::First { set, count } => {
                let members = self.set(set);
                self.take(members, count)
            }
            SetNode::Newest { set, count } => {
                let members = self.set(set);
                self.take(members.into_iter().rev(), count)
            }
            SetNode::Neighbours { of } => {
                self.entity(of).map_or(Vec::new(), |id| self.neighbours(id))
            }
            SetNode::Here { set } => {
                let own_lane = self.state[scope.this].lane;
                let lane = if own_lane == 0 { scope.lane } else { own_lane };
                self.keep(set, |evaluator, item| {
                    evaluator.entity_of(item).is_some_and(|it| it.lane == lane)
                })
            }
            SetNode::Within { set, radius, centre } => self.within(set, radius, centre),
            SetNode::Nearest { set, centre, count } => self.nearest(set, centre, count),
        }
    }

    fn scan(&mut self, fits: impl Fn(&Entity) -> bool) -> Vec<Item> {
        self.charge(self.entity_count / 8);
        let found = self.state.oldest_first(fits);
        self.meter.charge(work::EVALUATION + found.len() as u64 / 2);
        found.into_iter().map(Item::Entity).collect()
    }

    fn zones(&mut self, seats: NodeId, zone: Zone) -> Vec<Item> {
        let seats = self.seats(seats);
        self.scan(|entity| entity.zone == zone && seats.contains(&entity.owner))
    }

    fn keep(&mut self, set: NodeId, mut fits: impl FnMut(&mut Self, Item) -> bool) -> Vec<Item> {
        let mut members = self.set(set);
        self.meter.charge(members.len() as u64 / 2);
        members.retain(|&item| fits(self, item));
        members
    }

    fn take(&mut self, members: impl IntoIterator<Item = Item>, count: NodeId) -> Vec<Item> {
        members.into_iter().take(self.number(count).max(0) as usize).collect()
    }

    /// Reads two sets, and lets `merge` fold the second into the first.
    fn merge(
        &mut self,
        a: NodeId,
        b: NodeId,
        merge: impl FnOnce(&mut Vec<Item>, Vec<Item>),
    ) -> Vec<Item> {
        let (mut a, b) = (self.set(a), self.set(b));
        if !self.charge(a.len() * b.len() / 16) {
            return Vec::new();
        }
        merge(&mut a, b);
        a
    }

    fn random(&mut self, set: NodeId, count: NodeId) -> Vec<Item> {
        let (mut members, mut picks) = (self.set(set), Vec::new());
        // The dice roll `count` times even if there are fewer members. Otherwise later rolls would
        // reveal how many hidden cards were in the set.
        let count = self.number(count).clamp(0, MAX_DECK_CARDS as i32) as usize;
        self.charge(ROLL_READS * count);
        let mut below = self.dice.as_mut().map(|dice| dice.series(count as u64));
        for _ in 0..count {
            let at = below.as_mut().map_or(0, |below| below(members.len()));
            if at < members.len() {
                picks.push(members.remove(at));
            }
        }
        picks
    }

    fn neighbours(&mut self, id: EntityId) -> Vec<Item> {
        let state = self.state;
        self.charge(self.entity_count / 4);
        let arrival = |other: &EntityId| state[*other].arrival;
        let left = state.row_mates(id).filter(|it| arrival(it) < arrival(&id)).max_by_key(arrival);
        let right = state.row_mates(id).filter(|it| arrival(it) > arrival(&id)).min_by_key(arrival);
        left.into_iter().chain(right).map(Item::Entity).collect()
    }

    fn within(&mut self, set: NodeId, radius: NodeId, centre: NodeId) -> Vec<Item> {
        let radius = self.number(radius);
        let Some(centre) = self.place(centre) else { return Vec::new() };
        self.keep(set, |evaluator, item| {
            evaluator.meter.charge(work::SORTED);
            item.entity()
                .is_some_and(|id| evaluator.state.reaches(evaluator.rules, id, centre, radius))
        })
    }

    fn nearest(&mut self, set: NodeId, centre: NodeId, count: NodeId) -> Vec<Item> {
        let Some(centre) = self.place(centre) else { return Vec::new() };
        let mut members = self.keep(set, |evaluator, item| evaluator.position(item).is_some());
        self.meter.charge(work::each(members.len(), 2 * work::SORTED));
        members
            .sort_by_cached_key(|&item| self.position(item).map(|at| arena::distance(at, centre)));
        self.take(members, count)
    }
}
