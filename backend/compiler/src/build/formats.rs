//! The sets that cards are in, and the formats that choose among them.

use std::collections::BTreeSet;

use carom_protocol as wire;
use carom_rules::{
    compiled::Names,
    limits::{MAX_CARDS, MAX_FORMATS, MAX_SETS},
};

use super::{Builder, fields::Fields};
use crate::{document::Value, keys};

impl<'a> Builder<'a> {
    /// Runs once the cards are built.
    pub(super) fn sets_and_formats(&mut self) {
        let declared = self.listed(self.root.get("sets"), MAX_SETS, "sets");
        let sets: Vec<_> = declared.iter().map(|&(name, _)| name).collect();
        if self.out.catalogue.stats.iter().any(|stat| stat == "set") {
            if let Some(sets) = self.root.get("sets") {
                let message = "cards cannot name these, because `set` is a stat; rename the stat";
                self.report.error(sets.key_at, message);
            }
        } else {
            self.put_cards_in_sets(&sets);
        }
        let cards = self.out.catalogue.cards.iter();
        let used: BTreeSet<_> = cards.map(|card| card.set.as_str()).collect();
        for (name, value) in declared.iter().filter(|(name, _)| !used.contains(name)) {
            self.report.warn(value.at, format!("no card has `set = \"{name}\"`"));
        }

        let formats = self.keyed(self.root.get("formats"), MAX_FORMATS, "formats");
        let names: Vec<_> = formats.iter().map(|&(name, _)| name).collect();
        if let Some(index) = self.one_of(self.root.get("default_format"), "format", &names) {
            names[index as usize].clone_into(&mut self.out.catalogue.default_format);
        }
        self.out.catalogue.formats =
            formats.into_iter().map(|(name, value)| self.format(name, value, &sets)).collect();
    }

    fn put_cards_in_sets(&mut self, sets: &[&str]) {
        let (cards, kinds) = (self.root.get("cards"), self.root.get("kinds"));
        for index in 0..self.out.catalogue.cards.len() {
            let wire::CardInfo { name, kind, .. } = &self.out.catalogue.cards[index];
            let own = cards.and_then(|cards| cards.get(name));
            let fields = Fields { own, inherited: kinds.and_then(|kinds| kinds.get(kind)) };
            if let Some(set) = self.set_named(fields.get("set"), sets) {
                set.clone_into(&mut self.out.catalogue.cards[index].set);
            }
        }
    }

    fn set_named<'s>(&mut self, value: Option<&Value>, sets: &[&'s str]) -> Option<&'s str> {
        if self.root.get("sets").is_none() {
            let message = "a set needs the ruleset to list it, as in `sets = [\"core\"]`";
            return self.fail(value?.at, message);
        }
        self.one_of(value, "set", sets).map(|index| sets[index as usize])
    }

    fn format(&mut self, name: &str, value: &'a Value, all_sets: &[&str]) -> wire::FormatInfo {
        let fields = self.section(value, &keys::FORMAT);
        let mut sets = all_sets.to_vec();
        if let Some(list) = fields.get("sets") {
            let listed = self.listed(Some(list), MAX_SETS, "sets").into_iter();
            let chosen: BTreeSet<_> =
                listed.filter_map(|(_, set)| self.set_named(Some(set), all_sets)).collect();
            sets.retain(|set| chosen.contains(set));
        }
        let mut bans: Vec<_> = fields.items("banned").collect();
        self.limit(&mut bans, MAX_CARDS, "bans", |ban| ban.at);
        let banned: BTreeSet<_> = bans.into_iter().filter_map(|ban| self.ban(ban, &sets)).collect();
        wire::FormatInfo {
            name: name.to_owned(),
            title: self.text(fields.get("title")).unwrap_or_else(|| name.to_owned()),
            sets: sets.into_iter().map(str::to_owned).collect(),
            banned: banned.into_iter().collect(),
        }
    }

    /// The card that a format with these sets bans.
    fn ban(&mut self, value: &Value, sets: &[&str]) -> Option<u32> {
        let card = self.named(Some(value), Names::Card)?;
        let wire::CardInfo { name, set, collectible, .. } =
            &self.out.catalogue.cards[card as usize];
        if !collectible && !self.out.cards[card as usize].hero {
            let message = format!(
                "this ban does nothing: `{name}` is not collectible, and an effect that names a card makes it in every format"
            );
            self.report.warn(value.at, message);
        } else if !set.is_empty() && !sets.contains(&set.as_str()) {
            let message = format!(
                "this ban does nothing: `{name}` is of the set `{set}`, which the format lacks"
            );
            self.report.warn(value.at, message);
        }
        Some(card)
    }
}
