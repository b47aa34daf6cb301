//! A ruleset's texts in other languages, as they are stored.

use carom_protocol as wire;
use prost::{Enumeration, Message};

use super::Compiled;

#[derive(Clone, PartialEq, Message)]
pub struct Language {
    #[prost(string, tag = "1")]
    pub tag: String,
    /// The tag of the language whose texts stand for those that this one lacks. It is empty if
    /// those are the ruleset's own.
    #[prost(string, tag = "2")]
    pub fallback: String,
    /// In ascending order of kind and index.
    #[prost(message, repeated, tag = "3")]
    pub translations: Vec<Translation>,
    /// In ascending order of their originals.
    #[prost(message, repeated, tag = "4")]
    pub instructions: Vec<wire::Instruction>,
    /// The forms that the parts of `translations` name.
    #[prost(message, repeated, tag = "5")]
    pub plural_forms: Vec<wire::PluralForm>,
}

/// What takes the place of one text of the catalogue.
#[derive(Clone, PartialEq, Message)]
pub struct Translation {
    #[prost(enumeration = "TextKind", tag = "1")]
    pub kind: i32,
    /// Which of the catalogue's cards, abilities or other things has the text.
    #[prost(uint32, tag = "2")]
    pub index: u32,
    /// Empty for a card's text that follows from `live_text` and the card's printed values.
    #[prost(string, tag = "3")]
    pub text: String,
    #[prost(message, repeated, tag = "4")]
    pub live_text: Vec<wire::TextPart>,
}

impl Translation {
    /// Leaves out a text that its parts imply, which halves the size of a language. `forms` are
    /// those of the translation's language.
    pub fn drop_implied_text(&mut self, catalogue: &wire::Catalogue, forms: &[wire::PluralForm]) {
        if self.implied_text(catalogue, forms).is_some_and(|text| text == self.text) {
            self.text.clear();
        }
    }

    pub(crate) fn full_text(
        &self,
        catalogue: &wire::Catalogue,
        forms: &[wire::PluralForm],
    ) -> String {
        let implied = if self.text.is_empty() { self.implied_text(catalogue, forms) } else { None };
        implied.unwrap_or_else(|| self.text.clone())
    }

    /// For a card's live text, its parts with the card's printed values.
    fn implied_text(
        &self,
        catalogue: &wire::Catalogue,
        forms: &[wire::PluralForm],
    ) -> Option<String> {
        if self.kind() != TextKind::CardText || self.live_text.is_empty() {
            return None;
        }
        let values = &catalogue.cards.get(self.index as usize)?.values;
        let printed = |value: u32| {
            let named = values.iter().find(|it| Some(it.name) == value.checked_sub(1));
            named.map_or(0, |it| it.number)
        };
        let mut text = String::new();
        for part in &self.live_text {
            if part.form == 0 || forms.get(part.form as usize - 1)?.has(printed(part.form_of)) {
                text.push_str(&part.text);
                text.extend((part.value != 0).then(|| printed(part.value).to_string()));
            }
        }
        Some(text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enumeration)]
#[repr(i32)]
pub enum TextKind {
    GameTitle = 0,
    CardTitle = 1,
    CardText = 2,
    AbilityText = 3,
    ModeText = 4,
    PhaseTitle = 5,
    ZoneTitle = 6,
    FormatTitle = 7,
    AnswerTitle = 8,
    PromptTitle = 9,
}

impl TextKind {
    /// How many texts of this kind the catalogue has.
    pub(crate) fn count_in(self, catalogue: &wire::Catalogue) -> usize {
        match self {
            Self::GameTitle => 1,
            Self::CardTitle | Self::CardText => catalogue.cards.len(),
            Self::AbilityText => catalogue.abilities.len(),
            Self::ModeText => catalogue.modes.len(),
            Self::PhaseTitle => catalogue.phases.len(),
            Self::ZoneTitle => catalogue.zones.len(),
            Self::FormatTitle => catalogue.formats.len(),
            Self::AnswerTitle => catalogue.answer_titles.len(),
            Self::PromptTitle => catalogue.prompt_titles.len(),
        }
    }
}

impl Compiled {
    /// The language with this tag, its fallback, that one's fallback, and so on. It is empty for the
    /// ruleset's own language, and is cut short where fallbacks form a loop.
    pub fn fallback_chain(&self, tag: &str) -> impl Iterator<Item = &Language> + use<'_> {
        let tagged = |tag: &str| self.languages.iter().find(|language| language.tag == tag);
        std::iter::successors(tagged(tag), move |language| tagged(&language.fallback))
            .take(self.languages.len())
    }

    /// Whether it says anything about languages, or gives titles to what had only names in 0.1.0.
    pub(super) fn has_languages(&self) -> bool {
        let listed = &self.catalogue;
        !(self.languages.is_empty()
            && listed.language.is_empty()
            && listed.languages.is_empty()
            && listed.instructions.is_empty()
            && listed.answer_titles.is_empty()
            && listed.prompt_titles.is_empty())
    }
}
