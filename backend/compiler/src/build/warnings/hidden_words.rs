//! A card's or a lane's name that takes the place of a word which would also make sense there.

use carom_rules::compiled::{EXPRESSIONS, Fallback, Names, Type, Word};

use super::{Builder, Context};
use crate::{
    build::{definitions::has_signature, names::Meaning},
    document::Value,
    errors::Span,
    syntax::{self, Form},
};

impl Builder<'_> {
    /// Where cards are expected, a card's name wins over every other meaning of that name.
    pub(in crate::build) fn warn_of_card_named_alone(&mut self, value: &Value, context: Context) {
        let Some(name) = value.as_text().filter(|name| self.card_index(name).is_some()) else {
            return;
        };
        let hidden = match self.meanings.get(name) {
            _ if self.local_named(name).is_some() => "the named value",
            Some(Meaning::Zone(_)) => "the zone",
            Some(Meaning::Listed(Names::Answer, _)) => "the answer",
            Some(&Meaning::Listed(Names::Memory, at))
                if self.out.memories[at as usize].holds_set =>
            {
                "the memory"
            }
            Some(Meaning::Definition(it)) if !has_signature(it) && may_be_a_set(it) => {
                "the definition"
            }
            None if self.usable_word(name, context).is_some_and(gives_set) => "the word",
            _ => return,
        };
        self.warn_of_hiding(value.at, name, hidden);
    }

    /// In any expression, a card's or a lane's name wins over a word of engine version 2.
    pub(in crate::build) fn warn_of_hidden_word(&mut self, at: Span, name: &str, context: Context) {
        // A card is a set and a lane is a number. In place of anything else, the name is an error.
        let is_card = self.card_index(name).is_some();
        if self.usable_word(name, context).is_some_and(|word| gives_set(word) == is_card) {
            self.warn_of_hiding(at, name, "the word");
        }
    }

    /// The word of that name, if it could stand alone here.
    fn usable_word(&self, name: &str, context: Context) -> Option<&'static Word> {
        let word = EXPRESSIONS.iter().find(|word| word.name == name)?;
        let stands_alone = word.params.iter().all(|param| param.fallback != Fallback::Required);
        (stands_alone && self.unmet_need(word, context).is_none()).then_some(word)
    }

    fn warn_of_hiding(&mut self, used_at: Span, name: &str, hidden: &str) {
        let lane = || {
            let mut lanes = self.root.get("lanes")?.items().iter();
            Some(("lane", lanes.find(|lane| lane.as_text() == Some(name))?))
        };
        let card = self.root.get("cards").and_then(|cards| cards.get(name));
        let Some((what, value)) = card.map(|card| ("card", card)).or_else(lane) else { return };
        if self.report.is_warned_of(value.key_at) {
            return;
        }
        let (file, line) = (self.report.file_name(used_at), self.report.line(used_at));
        let message = format!(
            "this {what} hides {hidden} `{name}`, so at {file}:{line} `{name}` means this {what}; give \
             the {what} another name{}",
            if card.is_some() { ", and keep this one as its `title`" } else { "" }
        );
        self.report.warn(value.key_at, message);
    }
}

fn gives_set(word: &Word) -> bool {
    matches!(word.gives, Type::Set | Type::Cards | Type::Seats)
}

/// Whether a definition is an expression other than a plain number.
fn may_be_a_set(definition: &Value) -> bool {
    let parsed = definition.as_text().and_then(|text| syntax::parse(text).ok());
    parsed.is_some_and(|it| !matches!(it.form, Form::Number(_)))
}
