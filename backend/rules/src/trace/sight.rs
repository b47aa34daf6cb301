//! The match as a tracer sees it: from the place of one effect, trigger or aura.

use crate::{
    Meter, Ruleset, Seat, State, Viewer,
    evaluator::Evaluator,
    limits::MAX_ENTITIES,
    state::{Change, EntityId, Item, Scope, Zone},
    wording,
};

/// A state, and what words such as `self` and `event` mean at one point of a step.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    rules: &'a Ruleset,
    state: &'a State,
    scope: &'a Scope,
    it: Option<Item>,
}

/// An entity at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thing {
    /// The same for all of the entity's life, in any zone.
    pub id: u32,
    /// Such as `wolf #7` or `seat 1`.
    pub name: String,
    /// An index into the catalogue's cards.
    pub card: Option<u32>,
    pub owner: Option<Seat>,
    /// As a ruleset names the zone. It is empty for what is in none, such as a seat.
    pub zone: String,
    pub is_seat: bool,
    /// Whether an effect has marked it to die.
    pub is_destroyed: bool,
}

impl State {
    /// Calls `look` with `seat` as `me`, and as `self` the entity that the seat knows by this id.
    pub fn with_sight<T>(
        &self,
        rules: &Ruleset,
        seat: Seat,
        known_as: u32,
        look: impl FnOnce(&Sight) -> T,
    ) -> T {
        let this = self.known_as(seat, known_as).unwrap_or(seat.into());
        look(&Sight::new(rules, self, &Scope { this, ..Scope::of_seat(seat) }))
    }
}

impl<'a> Sight<'a> {
    pub(crate) fn new(rules: &'a Ruleset, state: &'a State, scope: &'a Scope) -> Self {
        Self { rules, state, scope, it: None }
    }

    /// What `self` means.
    pub fn holder(&self) -> Thing {
        self.thing(self.scope.this)
    }

    /// The number of the step's event that this follows from, or 0.
    pub fn cause(&self) -> u32 {
        self.scope.cause
    }

    pub fn event_source(&self) -> Option<Thing> {
        self.scope.event.source.map(|id| self.thing(id))
    }

    pub fn event_target(&self) -> Option<Thing> {
        self.scope.event.target.map(|id| self.thing(id))
    }

    pub fn event_amount(&self) -> i32 {
        self.scope.event.amount
    }

    /// The event's phase, stat, zone or own event, as a trigger's `about` names it.
    pub fn event_about(&self) -> u32 {
        self.scope.event.about
    }

    /// The running phase, as an index into the catalogue's.
    pub fn phase(&self) -> Option<usize> {
        self.state.phases.as_ref()?.phase.map(usize::from)
    }

    /// The entity that a [`Note::Recorded`](super::Note::Recorded) names by this id.
    pub fn recorded_as(&self, id: u32) -> Option<Thing> {
        let index = id as usize % MAX_ENTITIES;
        (id != 0 && index < self.state.entities.len()).then(|| self.thing(EntityId(index as u16)))
    }

    /// Every card that is in a zone, in the order in which they came there.
    pub fn cards(&self) -> Vec<Thing> {
        let held = self.state.oldest_first(|it| it.zone.holds_cards() && it.card.is_some());
        held.into_iter().map(|id| self.thing(id)).collect()
    }

    /// Reads a number or a condition. No dice are rolled: every roll comes out lowest.
    pub fn number(&self, node: u32) -> i32 {
        self.read(|evaluator| evaluator.number(node))
    }

    /// The name of each member of a set.
    pub fn members(&self, node: u32) -> Vec<String> {
        self.read(|evaluator| evaluator.set(node)).into_iter().map(|it| self.name(it)).collect()
    }

    pub fn has_any_on_the_board(&self, node: u32) -> bool {
        let members = self.read(|evaluator| evaluator.entities(node));
        members.iter().any(|&id| self.state[id].zone == Zone::Board)
    }

    /// The name of each member of a set, and whether the viewer's view shows which card it is.
    pub fn members_shown_to(&self, viewer: Viewer, node: u32) -> Vec<(String, bool)> {
        let view = self.state.view(self.rules, viewer);
        let is_shown = |item: Item| {
            let listed = item.entity().and_then(|id| view.entity(self.state.listed_id(viewer, id)));
            listed.is_some_and(|entity| entity.card.is_some())
        };
        let members = self.read(|evaluator| evaluator.set(node));
        members.into_iter().map(|item| (self.name(item), is_shown(item))).collect()
    }

    /// The same sight, with the first member of a set as `it`.
    pub fn at_first_of(&self, node: u32) -> Self {
        Self { it: self.read(|evaluator| evaluator.first(node)), ..*self }
    }

    fn read<T>(&self, read: impl FnOnce(&mut Evaluator) -> T) -> T {
        let meter = Meter::unlimited();
        let mut evaluator = Evaluator::new(self.rules, self.state, self.scope, &meter);
        match self.it {
            Some(item) => evaluator.with(item, read),
            None => read(&mut evaluator),
        }
    }

    fn thing(&self, id: EntityId) -> Thing {
        let entity = &self.state[id];
        let zone = entity.zone.destination().filter(|_| entity.zone != Zone::Seat);
        Thing {
            id: id.0.into(),
            name: self.name(Item::Entity(id)),
            card: entity.card.map(|card| card.0.into()),
            owner: entity.owner,
            zone: zone.map_or("", |zone| wording::destination(self.rules.catalogue(), zone)).into(),
            is_seat: entity.zone == Zone::Seat,
            is_destroyed: entity.doomed,
        }
    }

    fn name(&self, item: Item) -> String {
        let catalogue = self.rules.catalogue();
        let id = match item {
            Item::Entity(id) => id,
            Item::Card(card) => return catalogue.cards[card.index()].name.clone(),
            Item::Cell(cell) => return wording::cell(catalogue, cell.into()),
            Item::Number(number) => return number.to_string(),
            Item::Answer(answer) => return catalogue.answers[usize::from(answer)].clone(),
            Item::Nobody => return "nobody".to_owned(),
        };
        let entity = &self.state[id];
        let card = entity.card.or_else(|| self.state.stacked_play(id)?.card);
        match (card, entity.zone) {
            (Some(card), _) => format!("{} #{}", catalogue.cards[card.index()].name, id.0),
            (None, Zone::Seat) => format!("seat {}", id.0),
            (None, Zone::Lane) => catalogue.lanes[usize::from(entity.lane) - 1].clone(),
            (None, _) => format!("shot #{}", id.0),
        }
    }

    /// What an aura's change does to an entity, in words.
    pub(crate) fn describe(&self, id: EntityId, change: Change) -> String {
        let (catalogue, name) = (self.rules.catalogue(), self.name(Item::Entity(id)));
        let stat = |slot: u8| wording::stat(catalogue, slot.into());
        match change {
            Change::Add(slot, amount) => format!("{name} {amount:+} {}", stat(slot)),
            Change::Base(slot, to) | Change::Set(slot, to) => {
                format!("{name} {} = {to}", stat(slot))
            }
            Change::Give(tag) => format!("{name} {}", catalogue.tags[usize::from(tag)]),
            Change::Remove(tag) => format!("{name} no {}", catalogue.tags[usize::from(tag)]),
            Change::Grant(..) => format!("{name} a grant"),
        }
    }
}
