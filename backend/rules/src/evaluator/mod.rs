//! Evaluates expressions against a state, which it never changes.

mod cells;
mod locals;
mod lookups;
mod numbers;
mod sets;

use carom_protocol::Point;
pub(crate) use lookups::Lookups;
use smallvec::SmallVec;

use crate::{
    Meter, Ruleset, Seat, State, arena,
    dice::Dice,
    limits::MAX_READS,
    nodes::{ABSENT, CardId, Node, NodeId, PlaceNode},
    state::{Aim, Entity, EntityId, Item, Scope, Value},
    viewer::Observer,
    work,
};

/// The work that one roll of the dice counts as.
const ROLL_READS: usize = 32;

pub(crate) struct Evaluator<'a> {
    rules: &'a Ruleset,
    state: &'a State,
    scope: &'a Scope,
    pub meter: &'a Meter,
    it: Option<Item>,
    /// If set, whatever is hidden from this observer evaluates as 0 or as nothing.
    restricted: Option<Observer>,
    /// False inside `without_auras`.
    with_auras: bool,
    /// The values that the expression itself has named, innermost last.
    bound: Vec<(u8, Value)>,
    /// The dice for `roll` and `random`. Without dice, every roll comes out lowest.
    pub dice: Option<Dice>,
    /// The work done so far. Past `max_reads`, every number is 0 and every set is empty.
    pub reads: u32,
    pub max_reads: u32,
    /// How many entities a search of the state counts as reading.
    pub entity_count: usize,
    pub lookups: Lookups,
}

impl<'a> Evaluator<'a> {
    pub fn new(rules: &'a Ruleset, state: &'a State, scope: &'a Scope, meter: &'a Meter) -> Self {
        meter.charge(work::EVALUATION);
        Self {
            rules,
            state,
            scope,
            meter,
            it: None,
            restricted: None,
            with_auras: true,
            bound: Vec::new(),
            dice: None,
            reads: 0,
            max_reads: MAX_READS,
            entity_count: state.entities.len(),
            lookups: Lookups::default(),
        }
    }

    /// An evaluator that sees only what the scope's seat can see.
    pub fn restricted(
        rules: &'a Ruleset,
        state: &'a State,
        scope: &'a Scope,
        meter: &'a Meter,
    ) -> Self {
        Self { restricted: Some(scope.seat.into()), ..Self::new(rules, state, scope, meter) }
    }

    /// An evaluator that sees only what a spectator can see.
    pub fn public(
        rules: &'a Ruleset,
        state: &'a State,
        scope: &'a Scope,
        meter: &'a Meter,
    ) -> Self {
        Self { restricted: Some(Observer::SPECTATOR), ..Self::new(rules, state, scope, meter) }
    }

    /// An evaluator that sees only what the observer can see, whoever the scope's seat is.
    pub fn seen_by(
        observer: Observer,
        rules: &'a Ruleset,
        state: &'a State,
        scope: &'a Scope,
        meter: &'a Meter,
    ) -> Self {
        Self { restricted: Some(observer), ..Self::new(rules, state, scope, meter) }
    }

    /// Calls `read` with `item` as `it`.
    pub fn with<T>(&mut self, item: Item, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.it.replace(item);
        let value = read(self);
        self.it = outer;
        value
    }

    pub fn holds(&mut self, node: NodeId) -> bool {
        self.number(node) != 0
    }

    /// As [`Self::holds`], but a condition that was left out allows everything.
    pub fn allows(&mut self, node: NodeId) -> bool {
        node == ABSENT || self.holds(node)
    }

    pub fn optional_number(&mut self, node: NodeId) -> Option<i32> {
        (node != ABSENT).then(|| self.number(node))
    }

    pub fn entity(&mut self, node: NodeId) -> Option<EntityId> {
        self.first(node)?.entity()
    }

    pub fn entities(&mut self, node: NodeId) -> Vec<EntityId> {
        self.set(node).into_iter().filter_map(Item::entity).collect()
    }

    /// The owners of a set's members, each once.
    pub fn seats(&mut self, node: NodeId) -> Vec<Seat> {
        self.owners(node).into_iter().flatten().collect()
    }

    /// As [`Self::seats`], with `None` for the owner of what is neutral.
    pub fn owners(&mut self, node: NodeId) -> Vec<Option<Seat>> {
        let mut owners = Vec::new();
        for item in self.set(node) {
            if let Some(owner) = self.owner(item)
                && !owners.contains(&owner)
            {
                owners.push(owner);
            }
        }
        owners
    }

    /// `None` for what cannot have an owner, such as a printed card.
    fn owner(&self, item: Item) -> Option<Option<Seat>> {
        if item == Item::Nobody { Some(None) } else { Some(self.entity_of(item)?.owner) }
    }

    /// Each name in a table of amounts, with its number.
    pub fn amounts(&mut self, node: NodeId) -> SmallVec<[(usize, i32); 4]> {
        let mut numbers = SmallVec::new();
        if let Node::Amounts(amounts) = self.rules.node(node) {
            for named in amounts.iter() {
                numbers.push((named.name, self.number(named.amount)));
            }
        }
        numbers
    }

    pub fn place(&mut self, node: NodeId) -> Option<Point> {
        let node = match self.rules.node(node) {
            Node::Place(node) => node,
            Node::Local { .. } | Node::Bind { .. } => return self.named_place(node),
            _ => return None,
        };
        let scope = self.scope;
        match *node {
            PlaceNode::PositionOf { set } => self.first(set).and_then(|item| self.position(item)),
            PlaceNode::ChosenPlace => scope.place,
            PlaceNode::EventHeading => scope.event.heading,
            PlaceNode::EventPosition => {
                scope.event.position.or_else(|| self.state[scope.event.target?].position)
            }
            PlaceNode::Point { x, y } => {
                let place = Point { x: self.number(x), y: self.number(y) };
                Some(self.state.side(self.rules, scope.seat).place(place))
            }
            PlaceNode::Aim => match scope.aim {
                Aim::None => None,
                Aim::Point(place) => Some(place),
                Aim::Direction(vector) => {
                    let start = scope.place.or_else(|| self.state[scope.origin?].position)?;
                    Some(arena::in_reach(start.x + vector.x, start.y + vector.y))
                }
            },
        }
    }

    pub fn card(&self, item: Item) -> Option<CardId> {
        match item {
            Item::Card(card) => Some(card),
            Item::Entity(_) => self.state[self.face_visible(item)?].card,
            Item::Cell(cell) => self.rules.terrain(cell),
            Item::Number(_) | Item::Answer(_) | Item::Nobody => None,
        }
    }

    /// The item's entity, if this evaluator may see its face.
    #[inline(always)]
    fn face_visible(&self, item: Item) -> Option<EntityId> {
        let id = item.entity()?;
        let Some(observer) = self.restricted else { return Some(id) };
        self.state[id].face_visible_to().has(observer).then_some(id)
    }

    /// The item's entity, if this evaluator may see that it is there.
    fn visible(&self, item: Item) -> Option<&'a Entity> {
        let entity = self.entity_of(item)?;
        self.restricted.is_none_or(|observer| entity.visible_to().has(observer)).then_some(entity)
    }

    fn entity_of(&self, item: Item) -> Option<&'a Entity> {
        item.entity().map(|id| &self.state[id])
    }

    fn position(&self, item: Item) -> Option<Point> {
        self.entity_of(item)?.position
    }

    /// Counts work against `max_reads`, and says whether the total is still within it.
    #[inline(always)]
    fn charge(&mut self, reads: usize) -> bool {
        self.reads = self.reads.saturating_add(reads.try_into().unwrap_or(u32::MAX));
        self.meter.charge(reads as u64) && self.reads <= self.max_reads
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.charge(ROLL_READS);
        self.dice.as_mut().map_or(0, |dice| dice.below(sides))
    }
}

impl State {
    /// The first of the scores that would decide the match at its turn limit, or 0.
    pub fn score(&self, rules: &Ruleset, seat: Seat) -> i64 {
        self.score_metered(rules, seat, &Meter::unlimited())
    }

    /// As [`Self::score`], and charges its work to `meter`.
    pub fn score_metered(&self, rules: &Ruleset, seat: Seat, meter: &Meter) -> i64 {
        let score = rules.game().scores.first().copied().unwrap_or(0);
        Evaluator::new(rules, self, &Scope::of_seat(seat), meter).number(score).into()
    }
}
