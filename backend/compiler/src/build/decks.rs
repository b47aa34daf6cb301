//! What a deck may hold, and the starter decks.

use carom_protocol as wire;
use carom_rules::{
    DeckError,
    compiled::{Names, StatRange, Type},
    limits::{MAX_DECK_CARDS, MAX_NUMBER, MAX_ZONE_CARDS},
};

use super::{Builder, Context};
use crate::{document::Value, keys};

impl Builder<'_> {
    pub(super) fn deck_rules(&mut self) {
        let deck = self.section(self.root.get("deck"), &keys::DECK);
        let (min, max) =
            self.whole_or_bounds(deck.get("size"), 0..=MAX_DECK_CARDS as i32).unwrap_or((1, 60));
        let max_copies = self.count(deck.get("copies"), 1..=MAX_DECK_CARDS).unwrap_or(4);
        let (min_cards, max_cards) = (min.cast_unsigned(), max.cast_unsigned());
        self.out.catalogue.deck_rules = Some(wire::DeckRules { min_cards, max_cards, max_copies });

        self.out.game.deck_condition =
            self.optional(deck.get("allow"), Type::Condition, Context::default().filter());
        let stats = self.out.catalogue.stats.clone();
        for (name, range) in self.entries(deck.get("stats")) {
            let stat = self.index_of(range.key_at, name, "stat", &stats);
            if let Some((stat, (min, max))) =
                stat.zip(self.bounds(Some(range), -MAX_NUMBER..=MAX_NUMBER))
            {
                self.out.game.deck_stats.push(StatRange { stat, min, max });
            }
        }
    }

    pub(super) fn hero(&mut self, value: Option<&Value>) -> Option<u32> {
        let card = self.named(value, Names::Card)?;
        if !self.out.cards[card as usize].hero {
            return self.fail(value?.at, "this card is no hero: its `zone` is not \"hero\"");
        }
        Some(card)
    }

    pub(super) fn starter_decks(&mut self) {
        let setting = |key| self.root.get("deck").and_then(|deck| deck.get(key));
        let (hero, default) = (setting("hero"), setting("default"));
        // A deck that names no hero may be a player's, so one that a player may not pick comes last.
        let heroes = (0..).zip(&self.out.cards).filter(|(_, card)| card.hero);
        let first_hero =
            heroes.map(|(index, _)| index).min_by_key(|&index| self.hero_restriction(index));
        self.out.game.default_hero = self.hero(hero).or(first_hero);

        let written = self.keyed(self.root.get("decks"), MAX_ZONE_CARDS as usize, "starter decks");
        let mut decks: Vec<_> =
            written.into_iter().map(|(name, deck)| self.starter_deck(name, deck)).collect();
        if decks.is_empty() {
            decks.push(self.deck_of_everything());
        }
        let names: Vec<_> = decks.iter().map(|deck| deck.name.as_str()).collect();
        let named = self.one_of(default, "starter deck", &names).map(|index| index as usize);
        let for_players =
            (0..decks.len()).min_by_key(|&index| self.deck_restriction(&decks[index]));
        decks[..=named.or(for_players).unwrap_or(0)].rotate_right(1);
        if let Some(key) = self.deck_restriction(&decks[0])
            && let Some(cause) = default.or(hero)
        {
            let message = format!(
                "the default deck's hero is `{key}`, so a player who names no deck is refused"
            );
            self.report.warn(cause.at, message);
        }
        self.out.catalogue.starter_decks = decks;
    }

    /// The key, if there is one, that keeps a player from picking this hero.
    fn hero_restriction(&self, hero: u32) -> Option<&'static str> {
        if self.out.cards[hero as usize].bots_only {
            Some("bots_only")
        } else {
            self.out.catalogue.cards[hero as usize].backend_only.then_some("backend_only")
        }
    }

    fn deck_restriction(&self, deck: &wire::Deck) -> Option<&'static str> {
        self.hero_restriction(self.card_index(&deck.hero)?)
    }

    fn card_name(&self, card: Option<u32>) -> String {
        card.map(|card| self.out.catalogue.cards[card as usize].name.clone()).unwrap_or_default()
    }

    fn starter_deck(&mut self, name: &str, value: &Value) -> wire::Deck {
        let fields = self.section(value, &keys::STARTER);
        let hero = self.hero(fields.get("hero")).or(self.out.game.default_hero);
        let listed = self.required(value, "cards");
        let lines: Vec<_> = self
            .entries(listed)
            .into_iter()
            .map(|(card, count)| self.deck_line(card, count))
            .collect();
        let cards: Option<Vec<_>> = lines.into_iter().collect();

        let wire::DeckRules { min_cards, max_cards, .. } =
            self.out.catalogue.deck_rules.unwrap_or_default();
        let size = cards.as_ref().map(|cards| cards.iter().map(|line| line.count).sum::<u32>());
        if let Some(size) =
            size.filter(|size| listed.is_some() && !(min_cards..=max_cards).contains(size))
        {
            let wrong = DeckError::WrongSize { count: size.into(), min: min_cards, max: max_cards };
            self.report.error(value.key_at, wrong.to_string());
        }
        wire::Deck {
            name: name.to_owned(),
            hero: self.card_name(hero),
            cards: cards.unwrap_or_default(),
        }
    }

    fn deck_line(&mut self, name: &str, count: &Value) -> Option<wire::DeckCard> {
        let card = self.resolve(count.key_at, name, Names::Card)? as usize;
        if !self.out.catalogue.cards[card].collectible {
            return self.fail(count.key_at, format!("`{name}` is not collectible"));
        }
        let count = self.count(Some(count), 1..=self.out.cards[card].copies)?;
        Some(wire::DeckCard { card: name.to_owned(), count, ..wire::DeckCard::default() })
    }

    /// The starter deck of a ruleset that names none: its collectible cards in turn, until the deck
    /// is full.
    fn deck_of_everything(&self) -> wire::Deck {
        let cards = self
            .out
            .catalogue
            .cards
            .iter()
            .zip(&self.out.cards)
            .filter(|(info, _)| info.collectible);
        let mut lines: Vec<_> = cards.map(|(info, card)| (&info.name, card.copies, 0)).collect();
        let mut room = self.out.catalogue.deck_rules.unwrap_or_default().max_cards;
        for copy in 0..MAX_DECK_CARDS {
            for (_, _, count) in
                lines.iter_mut().filter(|(_, most, _)| copy < *most).take(room as usize)
            {
                *count += 1;
                room -= 1;
            }
        }
        let held = lines.into_iter().filter(|&(_, _, count)| count > 0);
        wire::Deck {
            name: "starter".to_owned(),
            hero: self.card_name(self.out.game.default_hero),
            cards: held
                .map(|(card, _, count)| wire::DeckCard {
                    card: card.clone(),
                    count,
                    ..Default::default()
                })
                .collect(),
        }
    }
}
