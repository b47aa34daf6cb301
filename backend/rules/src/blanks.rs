//! What a simulation needs to weigh a deck's card against a blank: the blank, and which cards were drawn.

use carom_protocol as wire;
use prost::Message;

use crate::{
    PerSeat, Ruleset, State,
    compiled::{Action, Card, Compiled, Destination, Event, Node, Op, SeenBy},
    nodes::CardId,
    state::Zone,
};

/// The name of the card that [`Ruleset::with_blank`] adds. It sorts after any name of a designer's.
pub const BLANK: &str = "\u{10ffff}blank";

impl Ruleset {
    /// The same game with one more card, [`BLANK`], which does nothing, cannot be played and is in no
    /// random pool. Any deck may hold any number of it. The result is for self-play, and is never stored.
    pub fn with_blank(&self) -> Self {
        let mut compiled = self.stored();
        let never = compiled.nodes.len() as u32;
        compiled.nodes.push(Node { op: Op::Number.into(), ..Node::default() });
        compiled.cards.push(Card {
            kind: compiled.kinds.len() as u32,
            play: Action { condition: never, ..Action::default() },
            ..Card::default()
        });
        compiled.kinds.push(0);
        compiled.catalogue.cards.push(wire::CardInfo { name: BLANK.into(), ..Default::default() });
        Self::from_validated(compiled.encode_to_vec(), compiled)
    }

    pub(crate) fn is_blank(&self, card: CardId) -> bool {
        self.catalogue().cards[card.index()].name == BLANK
    }

    /// Whether a card may bear on a match before it has left its deck, as when an effect searches there.
    pub fn may_look_into_decks(&self) -> bool {
        let (stored, deck) = (self.stored(), Destination::Deck.bit());
        let names_deck = |node: &Node| match node.op() {
            Op::Deck => true,
            Op::Zone => {
                let index = stored.nodes[node.args[1] as usize].value.cast_unsigned();
                Destination::from_index(index).is_some_and(|zone| zone.bit() == deck)
            }
            _ => false,
        };
        let shown = self.zone_rules(Destination::Deck);
        shown.seen_by().max(shown.top_seen_by()) != SeenBy::Nobody
            || self.ability_zones & deck != 0
            || stored.nodes.iter().any(names_deck)
            || stored.traits.iter().flat_map(|it| &it.auras).any(|aura| aura.zones & deck != 0)
            || stored.triggers.iter().any(|trigger| {
                trigger.zones & deck != 0 || (trigger.before && trigger.event() == Event::Draw)
            })
    }

    /// The ruleset as the compiler wrote it.
    pub fn stored(&self) -> Compiled {
        Compiled::decode(self.bytes()).expect("the ruleset was loaded from these bytes")
    }
}

impl State {
    /// For each card of each seat's deck, in the order of its list, whether it has ever left the deck.
    /// `decks` are those that a match with no scenario started from, and must list their cards.
    pub fn drawn_from(&self, rules: &Ruleset, decks: &[wire::Deck]) -> PerSeat<Vec<bool>> {
        // The setup adds the seats, and then each seat's hero and deck. A card that has never moved
        // has no turn of arrival.
        let mut entities = self.entities.iter().skip(self.seats().len());
        PerSeat::from_fn(self.seats(), |seat| {
            let deck = &decks[seat.index()];
            if !deck.hero.is_empty() || rules.game().default_hero.is_some() {
                entities.next();
            }
            let size = deck.cards.iter().map(|line| line.count.max(1) as usize).sum();
            let cards = entities.by_ref().take(size);
            cards.map(|card| card.zone != Zone::Deck || card.arrival_turn != 0).collect()
        })
    }
}
