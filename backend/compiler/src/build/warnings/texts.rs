//! Starts a walk at each trigger, aura, ability and mode, with what is known of its `self` and its
//! `target`.

use std::collections::BTreeSet;

use carom_rules::compiled::{Action, Compiled, Destination, Event, EventName, Op, Trigger};

use super::{
    has_op,
    members::{Group, Members, Surroundings},
    names_in,
    places::Places,
    walk::{Walk, moves_cards},
    written::Owner,
};

/// What lets text run, or pass to a card, in another way than its own lines say.
pub(super) struct Borrowed {
    /// The events that a `fire`, a `copy_triggers` or a `has_trigger` names.
    events: BTreeSet<u32>,
    /// The tags that a `give` names.
    pub tags: BTreeSet<u32>,
    /// For each kind, whether its own triggers move cards. They run before those of its cards.
    kinds_that_move: Vec<bool>,
}

impl Borrowed {
    pub fn of(out: &Compiled) -> Self {
        let named = [(Op::Fire, 0), (Op::CopyTriggers, 0), (Op::HasTrigger, 1)];
        Self {
            events: named.into_iter().flat_map(|(op, arg)| names_in(out, op, arg)).collect(),
            tags: names_in(out, Op::Give, 0),
            kinds_that_move: out.kinds.iter().map(|&it| !own_movers(out, it).is_empty()).collect(),
        }
    }

    pub fn has(&self, event: EventName) -> bool {
        self.events.contains(&event.index())
    }

    pub fn has_abilities(&self) -> bool {
        self.has(EventName::from_index(Event::Ability as u32))
    }
}

/// The triggers among the traits that are about their own card, and move cards.
fn own_movers(out: &Compiled, traits: u32) -> Vec<u32> {
    let moves = |index: &u32| {
        let trigger = &out.triggers[*index as usize];
        trigger.own && has_op(out, trigger.effect, moves_cards)
    };
    out.traits[traits as usize].triggers.iter().copied().filter(moves).collect()
}

/// Whether the event is only ever about what is on the board.
pub(super) fn is_of_the_board(event: Event) -> bool {
    use Event::*;
    matches!(event, Attack | Summon | Damage | Heal | Death | Move | Collision)
}

pub(super) fn traits_of(out: &Compiled, owner: Owner) -> u32 {
    match owner {
        Owner::Rules => out.game.rules,
        Owner::Keyword(tag) => out.tags[tag as usize].traits,
        Owner::Kind(kind) => out.kinds[kind as usize],
        Owner::Card(card) => out.cards[card as usize].traits,
    }
}

/// The [`Destination::bit`]s of the zones in which an ability can be used.
pub(super) fn zones_of(ability: &Action) -> u32 {
    if ability.zones == 0 { Destination::Board.bit() } else { ability.zones }
}

/// `self`, for text of this owner that works in these places. Granted text has no owner.
fn holder(owner: Option<Owner>, places: Places) -> Members {
    let of_card = places.without(Places::SEAT);
    match owner {
        Some(Owner::Rules) => Members::at(Places::SEAT),
        Some(Owner::Keyword(tag)) => Members::of(places, Group::Tag(tag)),
        Some(Owner::Kind(kind)) => Members::of(of_card, Group::Kind(kind)),
        Some(Owner::Card(card)) => Members::of(of_card, Group::Card(card)),
        None => Members::at(places),
    }
}

impl Walk<'_> {
    pub fn owner(&mut self, owner: Owner) {
        if let Owner::Card(card) = owner {
            self.modes(&self.out.cards[card as usize].play, holder(Some(owner), Places::ANY));
        }
        self.traits(traits_of(self.out, owner), Some(owner));
    }

    pub fn traits(&mut self, index: u32, owner: Option<Owner>) {
        let out = self.out;
        let (traits, movers) = (&out.traits[index as usize], own_movers(out, index));
        for &index in &traits.triggers {
            let trigger = &out.triggers[index as usize];
            let mut around = self.around_trigger(trigger, owner);
            if trigger.own && movers.iter().any(|&other| other != index) {
                around.forget_places();
            }
            self.text(trigger.effect, around, false);
        }
        for aura in &traits.auras {
            let this = holder(owner, Places::of_holder(aura.zones));
            self.text(aura.effect, Surroundings { this, ..Surroundings::UNKNOWN }, true);
        }
        for &index in &traits.abilities {
            let ability = &out.abilities[index as usize];
            let this = holder(owner, Places::of_holder(zones_of(ability)));
            self.modes(ability, this.clone());
            let around = if self.borrowed.has_abilities() {
                Surroundings::UNKNOWN
            } else {
                self.around_play(ability, this)
            };
            self.text(ability.effect, around, false);
        }
    }

    fn modes(&mut self, action: &Action, this: Members) {
        for &mode in &action.modes {
            let mode = &self.out.modes[mode as usize];
            self.text(mode.effect, self.around_play(mode, this.clone()), false);
        }
    }

    /// What holds when a play's own effect starts, which is after its mode's.
    fn around_play(&self, action: &Action, this: Members) -> Surroundings {
        let out = self.out;
        let modes = action.modes.iter().map(|&mode| &out.modes[mode as usize]);
        let sets = modes.clone().chain([action]).flat_map(|way| {
            way.further_targets.iter().map(|further| further.targets).chain([way.targets])
        });
        let targets = sets.map(|set| Surroundings::UNKNOWN.members(out, set));
        let target = targets.fold(Members::NONE, Members::or);
        let mut around = Surroundings { this, target, ..Surroundings::UNKNOWN };
        if modes.into_iter().any(|mode| has_op(out, mode.effect, moves_cards)) {
            around.forget_places();
        }
        around
    }

    fn around_trigger(&self, trigger: &Trigger, owner: Option<Owner>) -> Surroundings {
        let mut around = Surroundings::UNKNOWN;
        if self.borrowed.has(trigger.event_name()) {
            return around;
        }
        let event = trigger.event();
        let was_on_board = Members::of(Places::ANY, Group::In(Destination::Board.bit()));
        if is_of_the_board(event) {
            around.event_target = was_on_board.clone();
        }
        if !trigger.own {
            // By the time that the trigger runs, its card may have died or been discarded.
            around.this = holder(owner, Places::of_holder(trigger.zones).or(Places::DISCARDS));
            return around;
        }
        around.this =
            if is_of_the_board(event) { was_on_board } else { holder(owner, Places::ANY) };
        let Some(Owner::Card(card)) = owner else { return around };
        let card = &self.out.cards[card as usize];
        match event {
            Event::Play if !trigger.before => {
                let places = Places::zones(card.destination().bit());
                around = self.around_play(&card.play, holder(owner, places));
            }
            Event::Reveal => around = self.around_play(&card.play, around.this),
            Event::Death | Event::Discard if !trigger.before => {
                around.this.places = Places::DISCARDS
            }
            _ => {}
        }
        if self.borrowed.kinds_that_move[card.kind as usize] {
            around.forget_places();
        }
        around
    }
}
