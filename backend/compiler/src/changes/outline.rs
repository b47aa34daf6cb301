//! A ruleset as keys and values in words. A key that is not set is left out.

use std::{collections::BTreeMap, fmt::Display};

use super::Part;

pub(super) type Outline = BTreeMap<(Part, String), Keys>;

#[derive(PartialEq)]
pub(super) struct Entry {
    pub value: String,
    /// What to say of the key in a ruleset that does not have it.
    pub unset: &'static str,
    pub is_text: bool,
}

#[derive(Default)]
pub(super) struct Keys(BTreeMap<String, Entry>);

impl Keys {
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.0.get(key)
    }

    fn put(&mut self, key: impl Display, value: String, unset: &'static str, is_text: bool) {
        if !value.is_empty() && value != unset {
            self.0.insert(key.to_string(), Entry { value, unset, is_text });
        }
    }

    /// A name, a list or an expression. An empty one is not set.
    pub fn word(&mut self, key: impl Display, value: impl Display) {
        self.put(key, value.to_string(), "none", false);
    }

    pub fn number(&mut self, key: impl Display, value: impl Display) {
        self.put(key, value.to_string(), "0", false);
    }

    pub fn flag(&mut self, key: impl Display, value: bool) {
        self.put(key, value.to_string(), "false", false);
    }

    /// Text that only clients read.
    pub fn text(&mut self, key: impl Display, value: &str) {
        self.put(key, quoted(value), "\"\"", true);
    }

    /// A number that only clients read.
    pub fn shown_number(&mut self, key: impl Display, value: impl Display) {
        self.put(key, value.to_string(), "0", true);
    }

    /// Adds a table's keys under its name.
    pub fn table(&mut self, name: impl Display, table: Keys) {
        self.0.extend(table.0.into_iter().map(|(key, entry)| (format!("{name}.{key}"), entry)));
    }

    /// The keys that bear on play, as one value.
    pub fn inline(&self) -> String {
        let rules = self.0.iter().filter(|(_, entry)| !entry.is_text);
        let pairs: Vec<_> = rules.map(|(key, entry)| format!("{key} = {}", entry.value)).collect();
        format!("{{ {} }}", pairs.join(", "))
    }
}

/// Control characters are escaped, so that a text cannot control a terminal.
pub(super) fn quoted(text: &str) -> String {
    let escaped =
        |it: char| if it.is_control() { it.escape_default().to_string() } else { it.into() };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Empty if there are no items.
pub(super) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { String::new() } else { format!("[{}]", items.join(", ")) }
}

/// As [`list`], for items whose order means nothing.
pub(super) fn sorted(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.sort();
    list(items)
}

/// Thousandths, as a designer writes them.
pub(super) fn decimal(thousandths: impl Into<i64>) -> String {
    let number: i64 = thousandths.into();
    let sign = if number < 0 { "-" } else { "" };
    let written = format!("{sign}{}.{:03}", number.abs() / 1_000, number.abs() % 1_000);
    written.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The name of one of an enum's values, in the words of a ruleset: `NewestFirst` is `newest_first`.
pub(super) fn variant(value: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{value:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    if name == "unspecified" { String::new() } else { name }
}
