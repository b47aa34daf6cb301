//! Texts with live numbers, as an entity has them now.

use std::fmt;

use crate::{CardInfo, Catalogue, Entity, NamedValue, PluralForm, TextPart};

/// A piece of a text. A game may draw a number that differs from the printed one in another colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextSpan<'a> {
    Words(&'a str),
    Number { present: i32, printed: i32 },
}

impl fmt::Display for TextSpan<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => formatter.write_str(words),
            Self::Number { present, .. } => write!(formatter, "{present}"),
        }
    }
}

impl PluralForm {
    /// Whether the number takes this form.
    pub fn has(&self, number: i32) -> bool {
        let size = number.unsigned_abs();
        self.numbers.contains(&if size < 200 { size } else { 100 + size % 100 })
    }
}

impl Catalogue {
    /// The text of the entity's card, with its present numbers. `None` if it is face down.
    pub fn entity_text(&self, entity: &Entity) -> Option<String> {
        let card = self.card_shown_by(entity)?;
        Some(self.joined(&card.text, &card.live_text, entity))
    }

    /// The text of an ability, with its holder's present numbers. `ability` is from 1, as in a play.
    pub fn ability_text(&self, ability: u32, holder: &Entity) -> Option<String> {
        let ability = self.abilities.get(ability.checked_sub(1)? as usize)?;
        Some(self.joined(&ability.text, &ability.live_text, holder))
    }

    /// The text of a mode, with its holder's present numbers. `mode` is from 1, as in a play.
    pub fn mode_text(&self, mode: u32, holder: &Entity) -> Option<String> {
        let mode = self.modes.get(mode.checked_sub(1)? as usize)?;
        Some(self.joined(&mode.text, &mode.live_text, holder))
    }

    /// The pieces of a card's, an ability's or a mode's `text` and `live_text`, with the entity's
    /// numbers. For a card that is in no match, pass an entity that has only its `card`.
    pub fn text_spans<'a>(
        &self,
        text: &'a str,
        live_text: &'a [TextPart],
        entity: &Entity,
    ) -> Vec<TextSpan<'a>> {
        let card = self.card_shown_by(entity);
        let printed = |value| card.and_then(|card| number_of(&card.values, value)).unwrap_or(0);
        let present = |value| number_of(&entity.values, value).unwrap_or_else(|| printed(value));
        let is_shown = |part: &&TextPart| match part.form.checked_sub(1) {
            Some(form) => {
                self.plural_forms.get(form as usize).is_some_and(|it| it.has(present(part.form_of)))
            }
            None => true,
        };
        let mut spans = Vec::new();
        if live_text.is_empty() {
            spans.push(TextSpan::Words(text));
        }
        for TextPart { text, value, .. } in live_text.iter().filter(is_shown) {
            spans.push(TextSpan::Words(text));
            if *value != 0 {
                spans.push(TextSpan::Number { present: present(*value), printed: printed(*value) });
            }
        }
        spans.retain(|span| *span != TextSpan::Words(""));
        spans
    }

    fn joined(&self, text: &str, live_text: &[TextPart], entity: &Entity) -> String {
        self.text_spans(text, live_text, entity).iter().map(TextSpan::to_string).collect()
    }

    fn card_shown_by(&self, entity: &Entity) -> Option<&CardInfo> {
        self.cards.get(entity.card? as usize)
    }
}

/// `value` is from 1, as in a [`TextPart`].
fn number_of(values: &[NamedValue], value: u32) -> Option<i32> {
    let name = value.checked_sub(1)?;
    values.iter().find(|it| it.name == name).map(|it| it.number)
}
