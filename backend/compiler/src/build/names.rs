//! The ruleset's own names. All are declared before anything that uses them is built.

use std::collections::{BTreeMap, BTreeSet};

use carom_protocol as wire;
use carom_rules::{
    compiled::{EVENTS, EventName, Memory, Names, Tag},
    limits::*,
};

use super::Builder;
use crate::{
    document::{Data, Value},
    errors::Span,
    keys,
};

/// What one of the ruleset's names stands for in an expression.
#[derive(Clone, Copy)]
pub(super) enum Meaning<'a> {
    /// A stat, a cost, a resource, a counter, a tag, a kind, a memory or an answer.
    Listed(Names, u32),
    /// A zone of `Catalogue::zones`.
    Zone(u8),
    Definition(&'a Value),
    /// A number that each card gives for itself.
    Value,
}

/// The words that a ruleset may not use as names. Any other word of the language gives way to a
/// ruleset's name, so that new words break nothing.
pub(super) const RESERVED: [&str; 14] = [
    "self", "it", "me", "opponent", "target", "event", "last", "cost", "true", "false", "and",
    "or", "not", "in",
];

type Named<'a> = Vec<(&'a str, &'a Value)>;

type Known<'k> = Box<dyn Iterator<Item = &'k str> + 'k>;

fn declared_as<'k>(meanings: &'k BTreeMap<String, Meaning>, names: Names) -> Known<'k> {
    let alike = meanings
        .iter()
        .filter(move |(_, it)| matches!(it, Meaning::Listed(its, _) if *its == names));
    Box::new(alike.map(|(name, _)| name.as_str()))
}

/// Finds by name what is declared in passing, with no search through the catalogue.
#[derive(Default)]
pub(super) struct NameIndex {
    prompts: BTreeMap<String, u32>,
    pub abilities: BTreeMap<String, Vec<u32>>,
    pub modes: BTreeSet<String>,
}

fn names_of(named: &Named) -> Vec<String> {
    named.iter().map(|(name, _)| (*name).to_owned()).collect()
}

impl<'a> Builder<'a> {
    pub(super) fn declare_names(&mut self) {
        let stats = self.listed(self.root.get("stats"), MAX_STATS, "stats");
        for (name, value) in &stats {
            let is_key = keys::CARD.keys().chain(keys::PLACED.keys()).any(|key| key.name == *name);
            if is_key && !keys::LATER_CARD_KEYS.contains(name) {
                self.report
                    .error(value.at, format!("`{name}` is a key of cards, and cannot be a stat"));
            }
        }
        self.declare_all(Names::Stat, &stats);
        self.out.catalogue.stats = names_of(&stats);
        self.declare_pools();
        self.declare_tags();
        self.declare_memories();
        self.declare_events();
        let answers = self.listed(self.root.get("answers"), MAX_OWN_NAMES, "answers");
        self.declare_all(Names::Answer, &answers);
        self.out.catalogue.answers = names_of(&answers);

        let kinds = self.keyed(self.root.get("kinds"), MAX_CARDS, "kinds");
        self.declare_all(Names::Kind, &kinds);
        self.kinds = names_of(&kinds);
        for (name, value) in self.keyed(self.root.get("define"), MAX_CARDS, "definitions") {
            self.declare(value.key_at, name, Meaning::Definition(value));
            self.check_signature(name, value);
        }
        self.declare_values();
        self.declare_live_text();
        self.out.catalogue.lanes =
            names_of(&self.listed(self.root.get("lanes"), MAX_LANES, "lanes"));
        for (name, value) in self.keyed(self.root.get("cues"), MAX_CARDS, "cues") {
            let length_ms = self.count(Some(value), 0..=MAX_CUE_MS).unwrap_or(0);
            self.out.catalogue.cues.push(wire::CueInfo { name: name.to_owned(), length_ms });
        }
        let cards = names_of(&self.keyed(self.root.get("cards"), MAX_CARDS, "cards"));
        self.out.catalogue.cards =
            cards.into_iter().map(|name| wire::CardInfo { name, ..Default::default() }).collect();
    }

    fn declare_pools(&mut self) {
        let mut pools = self.keyed(self.root.get("resources"), MAX_RESOURCES, "resources");
        self.out.catalogue.resources = names_of(&pools);
        let first_cost = self.out.catalogue.stats.len() as u32;
        for (slot, (name, value)) in (first_cost..).zip(&pools) {
            self.declare(value.key_at, &format!("{name}_cost"), Meaning::Listed(Names::Stat, slot));
        }
        if pools.len() == 1 {
            self.meanings.insert("cost".to_owned(), Meaning::Listed(Names::Stat, first_cost));
        }
        let mut counters = match self.root.get("counters") {
            table @ Some(Value { data: Data::Table(_), .. }) => {
                self.keyed(table, MAX_COUNTERS, "counters")
            }
            list => self.listed(list, MAX_COUNTERS, "counters"),
        };
        for (_, counter) in counters.iter().filter(|(_, it)| it.as_text().is_none()) {
            self.check_keys(counter, &keys::COUNTER);
        }
        counters.sort_by_key(|(name, _)| *name);
        self.out.counters = names_of(&counters);
        pools.extend(counters);
        self.declare_all(Names::Pool, &pools);
        for (index, (_, pool)) in (0..).zip(pools) {
            let owner = self.switch_with_team(pool.get("owner"), keys::OWNERS);
            let (game, listed) = (&mut self.out.game, &mut self.out.catalogue);
            let (pools, resources) = match owner {
                Some("nobody") => (&mut game.shared_pools, &mut listed.shared_resources),
                Some("team") => (&mut game.team_pools, &mut listed.team_resources),
                _ => continue,
            };
            pools.push(index);
            if (index as usize) < listed.resources.len() {
                resources.push(index);
            }
        }
    }

    fn declare_memories(&mut self) {
        let memories = self.keyed(self.root.get("memories"), MAX_OWN_NAMES, "memories");
        self.declare_all(Names::Memory, &memories);
        self.out.catalogue.memories = names_of(&memories);
        for (_, value) in memories {
            let fields = self.section(value, &keys::MEMORY);
            let holds_set = self.switch(fields.get("holds"), keys::HOLDS) == Some("set");
            let kept = self.flag(fields.get("kept")).unwrap_or(false);
            self.out.memories.push(Memory { holds_set, kept });
        }
    }

    fn declare_events(&mut self) {
        let events = self.listed(self.root.get("events"), MAX_OWN_NAMES, "events");
        for (name, value) in &events {
            if EVENTS.iter().any(|word| word.name == *name && !word.event.is_later()) {
                let message = format!("`{name}` is an event of the language; choose another name");
                self.report.error(value.at, message);
            }
        }
        self.out.catalogue.events = names_of(&events);
    }

    fn declare_tags(&mut self) {
        let mut tags = self.keyed(self.root.get("keywords"), MAX_TAGS, "keywords");
        let keywords = tags.len();
        let mut labels = self.listed(self.root.get("tags"), MAX_TAGS, "tags");
        labels.sort_by_key(|(name, _)| *name);
        tags.extend(labels);
        self.limit(&mut tags, MAX_TAGS, "tags and keywords", |(_, value)| value.key_at);
        self.declare_all(Names::Tag, &tags);
        self.out.catalogue.tags = names_of(&tags);
        self.out.tags =
            (0..tags.len()).map(|at| Tag { keyword: at < keywords, traits: 0 }).collect();
    }

    /// The names in a list, each once.
    pub(super) fn listed(&mut self, list: Option<&'a Value>, most: usize, what: &str) -> Named<'a> {
        let mut items: Vec<_> = list.into_iter().flat_map(Value::items).collect();
        self.limit(&mut items, most, what, |item| item.at);
        let mut named = Named::new();
        for item in items {
            let Some(name) = item.as_text().or_else(|| self.mismatch(item, "a name in quotes"))
            else {
                continue;
            };
            self.check_name(item.at, name);
            if named.iter().any(|(earlier, _)| *earlier == name) {
                self.report.error(item.at, format!("`{name}` is listed twice"));
            } else {
                named.push((name, item));
            }
        }
        named
    }

    /// The entries of a table whose keys are new names.
    pub(super) fn keyed<'v>(
        &mut self,
        table: Option<&'v Value>,
        most: usize,
        what: &str,
    ) -> Named<'v> {
        let mut named = self.entries(table);
        self.limit(&mut named, most, what, |(_, value)| value.key_at);
        named.iter().for_each(|(name, value)| self.check_name(value.key_at, name));
        named
    }

    fn declare_all(&mut self, names: Names, named: &Named) {
        for (index, (name, value)) in (0..).zip(named) {
            self.declare(value.key_at, name, Meaning::Listed(names, index));
        }
    }

    pub(super) fn declare(&mut self, at: Span, name: &str, meaning: Meaning<'a>) {
        if RESERVED.contains(&name) {
            self.report
                .error(at, format!("`{name}` is a word of the language; choose another name"));
        } else if matches!(self.meanings.get(name), Some(Meaning::Value)) {
            self.report.error(at, format!("`{name}` already names a value"));
        } else if self.meanings.contains_key(name) {
            let taken =
                "a stat, resource, counter, tag, keyword, kind, definition, memory, answer or zone";
            self.report.error(at, format!("`{name}` already names {taken}"));
        } else {
            self.meanings.insert(name.to_owned(), meaning);
        }
    }

    pub(super) fn card_index(&self, name: &str) -> Option<u32> {
        let found = self.out.catalogue.cards.binary_search_by(|card| card.name.as_str().cmp(name));
        found.ok().map(|index| index as u32)
    }

    /// The index of the name that a value holds.
    pub(super) fn named(&mut self, value: Option<&Value>, names: Names) -> Option<u32> {
        let value = value?;
        let name = value.as_text().or_else(|| self.mismatch(value, "a name in quotes"))?;
        self.resolve(value.at, name, names)
    }

    pub(super) fn resolve(&mut self, at: Span, name: &str, names: Names) -> Option<u32> {
        let catalogue = &self.out.catalogue;
        // The known names are many, so they are listed lazily, and only for an error.
        let (what, known): (_, Known) = match (names, self.meanings.get(name)) {
            (_, Some(&Meaning::Listed(its, index))) if its == names => return Some(index),
            (Names::Prompt, _) => return Some(self.prompt(at, name)),
            (Names::Card, _) => match self.card_index(name) {
                Some(index) => return Some(index),
                None => ("card", Box::new(catalogue.cards.iter().map(|card| card.name.as_str()))),
            },
            (Names::Cue, _) => match catalogue.cues.binary_search_by_key(&name, |cue| &cue.name) {
                Ok(index) => return Some(index as u32),
                Err(_) => ("cue", Box::new(catalogue.cues.iter().map(|cue| cue.name.as_str()))),
            },
            (Names::Destination, _) => return self.destination(at, name).map(|it| it.index()),
            (Names::Event, _) => return self.event_named(at, name).map(EventName::index),
            (Names::Phase, _) => {
                self.phase_word_at.get_or_insert(at);
                return self.index_of(at, name, "phase", &self.phases.clone());
            }
            (Names::Memory, _) => ("memory", declared_as(&self.meanings, names)),
            (Names::Answer | Names::Local, _) => ("answer", declared_as(&self.meanings, names)),
            (Names::Stat, _) => ("stat", declared_as(&self.meanings, names)),
            (Names::Pool, _) => ("resource or counter", declared_as(&self.meanings, names)),
            (Names::Tag, _) => ("keyword or tag", declared_as(&self.meanings, names)),
            (Names::Kind | Names::Traits, _) => ("kind", declared_as(&self.meanings, names)),
        };
        self.report.unknown(at, what, name, known);
        None
    }

    /// The ruleset's own event of that name, or else the language's.
    pub(super) fn event_named(&mut self, at: Span, name: &str) -> Option<EventName> {
        let own = &self.out.catalogue.events;
        if let Some(index) = own.iter().position(|event| event == name) {
            return Some(EventName::of_own(index as u32));
        }
        let Some(word) = EVENTS.iter().find(|word| word.name == name) else {
            let known = EVENTS.iter().map(|word| word.name).chain(own.iter().map(String::as_str));
            self.report.unknown(at, "event", name, known);
            return None;
        };
        if word.event.is_of_phases() {
            self.phase_word_at.get_or_insert(at);
        }
        Some(EventName::from_index(word.event as u32))
    }

    /// The index of a prompt, which is declared by its first use.
    pub(super) fn prompt(&mut self, at: Span, name: &str) -> u32 {
        self.check_name(at, name);
        let prompts = &mut self.out.catalogue.prompts;
        *self.by_name.prompts.entry(name.to_owned()).or_insert_with(|| {
            prompts.push(name.to_owned());
            prompts.len() as u32 - 1
        })
    }
}
