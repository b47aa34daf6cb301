//! Evaluates sets: of entities, and of printed cards, numbers and answers.

use std::cmp::Reverse;

use super::{Evaluator, ROLL_READS};
use crate::{
    Seat, arena,
    compiled::Destination,
    grid::CellSet,
    limits::{MAX_DECK_CARDS, MAX_LISTED},
    nodes::{CardId, Node, NodeId, SetNode, SingleNode},
    state::{Entity, EntityId, Item, Zone},
    viewer::Observer,
    work,
};

impl Evaluator<'_> {
    /// The first member of a set.
    #[inline(always)]
    pub fn first(&mut self, node: NodeId) -> Option<Item> {
        if !self.charge(1) {
            return None;
        }
        // Most words are read of `it`, `self` or `me`, which are not worth a call.
        match self.rules.node(node) {
            Node::Single(SingleNode::It) => self.it,
            Node::Single(SingleNode::This) => Some(Item::Entity(self.scope.this)),
            Node::Single(SingleNode::Me) => Some(Item::Entity(self.scope.seat.into())),
            _ => self.find_first(node),
        }
    }

    fn find_first(&mut self, node: NodeId) -> Option<Item> {
        match *self.rules.node(node) {
            Node::Single(ref single) => self.single(single),
            Node::Local { local } => self.local(local)?.members().first().copied(),
            Node::Bind { local, value, body } => self.binding(local, value, |it| it.first(body)),
            Node::Set(_) => self.set(node).first().copied(),
            _ => None,
        }
    }

    pub fn set(&mut self, node: NodeId) -> Vec<Item> {
        if !self.charge(1) {
            return Vec::new();
        }
        let members = match self.rules.node(node) {
            Node::Set(set) => self.members(set),
            Node::Local { .. } | Node::Bind { .. } => self.value(node).members().to_vec(),
            _ => return self.first(node).into_iter().collect(),
        };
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
            SingleNode::Opponent => state.seats().after(scope.seat).map(EntityId::from),
            SingleNode::Owner { of } => match state[self.entity(of)?].owner {
                Some(owner) => Some(owner.into()),
                None => return Some(Item::Nobody),
            },
            SingleNode::Hero { seat } => state.seat(state[self.entity(seat)?].owner?).hero,
            SingleNode::Active => Some(state.active_seat().into()),
            SingleNode::NextSeat { of } => {
                Some(state.remaining_seats().after(self.seat(of)?)?.into())
            }
            SingleNode::PreviousSeat { of } => {
                Some(state.remaining_seats().before(self.seat(of)?)?.into())
            }
            SingleNode::Nobody => return Some(Item::Nobody),
            SingleNode::NthTarget { position } => {
                scope.targets().nth(usize::try_from(self.number(position) - 1).ok()?)?
            }
            SingleNode::Answer { answer } => return Some(Item::Answer(answer)),
            SingleNode::Printed { of } => {
                let item = self.first(of)?;
                return self.card(item).map(Item::Card);
            }
            SingleNode::CellAt { column, row } => {
                return self.rules.grid.at(self.number(column), self.number(row)).map(Item::Cell);
            }
            SingleNode::ChosenCell => return (scope.cell != 0).then_some(Item::Cell(scope.cell)),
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
            SetNode::Zone { seats, zone } => self.zones(seats, zone),
            SetNode::Friends => self.scan_board(|it| it.owner == Some(scope.seat)),
            SetNode::Foes => {
                let team = self.state.team_of(scope.seat);
                self.scan_board(|it| it.owner.is_some_and(|owner| !team.contains(owner)))
            }
            SetNode::Everyone => self.scan_board(|_| true),
            SetNode::Cards => {
                self.charge(rules.compiled.cards.len() / 8);
                let cards =
                    (0..).zip(&rules.catalogue().cards).filter(|(_, card)| card.collectible);
                let (cards, format) = (cards.map(|(index, _)| CardId(index)), self.state.format);
                cards.filter(|&card| rules.is_in_format(format, card)).map(Item::Card).collect()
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
            SetNode::NoMembers => Vec::new(),
            SetNode::Seats => {
                let seats = self.state.remaining_seats().round_from(self.state.active_seat());
                seats.map(|seat| Item::Entity(seat.into())).collect()
            }
            SetNode::Opponents { of } => self.other_seats(of, false).unwrap_or_default(),
            SetNode::Teammates { of } => self.other_seats(of, true).unwrap_or_default(),
            SetNode::Stack => {
                self.state.stacked_plays().iter().rev().map(|it| Item::Entity(it.entity)).collect()
            }
            SetNode::Targets => scope.targets().flatten().map(Item::Entity).collect(),
            SetNode::TargetsOf { of } => self.targets_of(of).unwrap_or_default(),
            SetNode::Remembered { of, memory } => self.remembered(of, memory).unwrap_or_default(),
            SetNode::Numbers { from, to } => {
                (self.number(from)..=self.number(to)).take(MAX_LISTED).map(Item::Number).collect()
            }
            SetNode::Lanes => {
                let mut lanes = self.scan(|it| it.zone == Zone::Lane);
                lanes.sort_by_key(|&lane| self.entity_of(lane).map(|it| it.lane));
                lanes
            }
            SetNode::Occupants { of } => self.occupants(of),
            SetNode::Grid(ref node) => self.grid_set(node).unwrap_or_default(),
        }
    }

    /// The owner of a set's first member.
    fn seat(&mut self, set: NodeId) -> Option<Seat> {
        self.state[self.entity(set)?].owner
    }

    /// The other remaining seats that are in the seat's team, or else those that are not.
    fn other_seats(&mut self, of: NodeId, in_team: bool) -> Option<Vec<Item>> {
        let seat = self.seat(of)?;
        let (team, others) = (self.state.team_of(seat), self.state.remaining_seats().without(seat));
        let seats = if in_team { others.intersection(team) } else { others.minus(team) };
        Some(seats.round_from(seat).map(|seat| Item::Entity(seat.into())).collect())
    }

    fn targets_of(&mut self, of: NodeId) -> Option<Vec<Item>> {
        let item = self.first(of)?;
        self.charge(self.state.stacked_plays().len() / 8);
        let play = self.state.stacked_play(self.face_visible(item)?)?;
        let targets = play.scope.targets().flatten().map(Item::Entity);
        Some(targets.filter(|&target| self.visible(target).is_some()).collect())
    }

    fn remembered(&mut self, of: NodeId, memory: u8) -> Option<Vec<Item>> {
        let item = self.first(of)?;
        let memory = self.state.memory(self.face_visible(item)?, memory)?;
        self.meter.charge(work::LOOKUP + work::pass(2 * memory.members.len()));
        Some(self.state.known_members(self.restricted.unwrap_or(Observer::Audit), memory).collect())
    }

    fn occupants(&mut self, places: NodeId) -> Vec<Item> {
        let (mut cells, mut lanes) = (CellSet::default(), 0_u32);
        for place in self.set(places) {
            match self.entity_of(place) {
                Some(lane) if lane.zone == Zone::Lane => lanes |= 1 << lane.lane,
                _ => _ = cells.insert(self.cell_of(place).unwrap_or(0)),
            }
        }
        self.scan_board(|it| cells.contains(it.cell) || lanes >> it.lane & 1 == 1)
    }

    fn scan(&mut self, fits: impl Fn(&Entity) -> bool) -> Vec<Item> {
        self.charge(self.entity_count / 8);
        let found = self.state.oldest_first(fits);
        self.meter.charge(work::EVALUATION + found.len() as u64 / 2);
        found.into_iter().map(Item::Entity).collect()
    }

    /// As [`Self::scan`], at the same price, among the entities on the board.
    fn scan_board(&mut self, fits: impl Fn(&Entity) -> bool) -> Vec<Item> {
        self.charge(self.entity_count / 8);
        let board = self.state.board(self.rules);
        let mut found = Vec::with_capacity(board.len());
        found.extend(board.iter().filter(|&&id| fits(&self.state[id])).map(|&id| Item::Entity(id)));
        self.meter.charge(work::EVALUATION + found.len() as u64 / 2);
        found
    }

    fn zones(&mut self, seats: NodeId, zone: Destination) -> Vec<Item> {
        let mut owners =
            if self.rules.is_shared_zone(zone) { vec![None] } else { self.owners(seats) };
        let zone = Zone::from(zone);
        owners.iter_mut().for_each(|owner| *owner = self.state.holder(self.rules, *owner, zone));
        self.scan(|entity| entity.zone == zone && owners.contains(&entity.owner))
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
        let order = |other: &EntityId| state[*other].row_order();
        let left = state.row_mates(id).filter(|it| order(it) < order(&id)).max_by_key(order);
        let right = state.row_mates(id).filter(|it| order(it) > order(&id)).min_by_key(order);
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
