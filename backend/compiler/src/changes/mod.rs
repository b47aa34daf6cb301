//! What differs between two rulesets, in a designer's words.
//!
//! Indexes shift whenever a card or an expression is added, so each ruleset is first written out as an
//! outline, with names in place of indexes. The two outlines are then compared key by key.

mod cards;
mod frame;
mod game;
mod outline;
mod phrases;
mod scenarios;
#[cfg(test)]
mod tests;
mod texts;

use std::{collections::BTreeSet, fmt};

use carom_rules::Ruleset;
use outline::{Entry, Outline};
use phrases::{Shorten, Writer};

/// The sort of thing that a change is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Card,
    Kind,
    Keyword,
    Deck,
    Format,
    /// All that belongs to no other part, such as `hand.limit`. It has no name.
    Game,
    Scenario,
    Language,
}

impl Part {
    pub fn word(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Kind => "kind",
            Self::Keyword => "keyword",
            Self::Deck => "deck",
            Self::Format => "format",
            Self::Game => "game",
            Self::Scenario => "scenario",
            Self::Language => "language",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Added,
    Removed,
    /// A key has another value. An expression is given as it was compiled, with its defaults and
    /// definitions written out, and is cut short if it is long. So `old` and `new` may look alike.
    Changed {
        key: String,
        old: String,
        new: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub part: Part,
    pub name: String,
    pub edit: Edit,
    /// Whether the change is only to what clients show, and so cannot bear on a match.
    pub is_text: bool,
}

impl Change {
    /// What the change is to, such as "card wolf".
    pub fn subject(&self) -> String {
        format!("{} {}", self.part.word(), self.name).trim_end().to_owned()
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added => write!(formatter, "added"),
            Self::Removed => write!(formatter, "removed"),
            Self::Changed { key, old, new } if old == new => write!(formatter, "{key} changed"),
            Self::Changed { key, old, new } => {
                let [old, new] = around_the_difference([old, new]);
                write!(formatter, "{key} {old} → {new}")
            }
        }
    }
}

/// Leaves out the words with which both values start or end, except for those nearest the difference.
fn around_the_difference(values: [&String; 2]) -> [String; 2] {
    const KEPT: usize = 3;
    let [old, new] = values.map(|value| value.split(' ').collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let from_the_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = from_the_end.take_while(|(a, b)| a == b).count();
    // A mark in place of one or two words would save nothing.
    let [start, end] = [start, end].map(|same| if same > KEPT + 2 { same - KEPT } else { 0 });
    [old, new].map(|words| {
        let [before, after] = [start, end].map(|cut| (cut > 0).then_some("…"));
        let kept = words[start..words.len() - end].iter().copied();
        before.into_iter().chain(kept).chain(after).collect::<Vec<_>>().join(" ")
    })
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.subject(), self.edit)
    }
}

/// Every difference, in order of part, name and key. It takes time in proportion to the rulesets' sizes.
pub fn changes(old: &Ruleset, new: &Ruleset) -> Vec<Change> {
    let stored = [old.stored(), new.stored()];
    let outlines = |shorten| stored.each_ref().map(|it| outline_of(&Writer::new(it, shorten)));
    let (exact, readable) = (outlines(Shorten::ToHash), outlines(Shorten::ToStart));
    let mut changes = Vec::new();
    for subject in exact.iter().flat_map(Outline::keys).collect::<BTreeSet<_>>() {
        let (part, name) = subject.clone();
        let mut note = |edit, is_text| {
            let is_text = is_text || part == Part::Language;
            changes.push(Change { part, name: name.clone(), edit, is_text });
        };
        let (old, new) = match exact.each_ref().map(|outline| outline.get(subject)) {
            [Some(old), Some(new)] => (old, new),
            [old, _] => {
                note(if old.is_some() { Edit::Removed } else { Edit::Added }, false);
                continue;
            }
        };
        for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let entries = [old.get(key), new.get(key)];
            if entries[0] != entries[1]
                && let Some(&Entry { unset, is_text, .. }) = entries[0].or(entries[1])
            {
                let [old, new] = readable.each_ref().map(|outline| {
                    outline[subject].get(key).map_or(unset, |entry| &entry.value).to_owned()
                });
                note(Edit::Changed { key: key.clone(), old, new }, is_text);
            }
        }
    }
    changes
}

fn outline_of(writer: &Writer) -> Outline {
    let mut outline = Outline::new();
    writer.cards(&mut outline);
    writer.decks(&mut outline);
    writer.formats(&mut outline);
    writer.scenarios(&mut outline);
    writer.languages(&mut outline);
    outline.insert((Part::Game, String::new()), writer.game());
    outline
}
