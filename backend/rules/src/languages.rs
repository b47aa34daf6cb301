//! The catalogue in each of a ruleset's languages.

use carom_protocol as wire;

use crate::{
    Ruleset,
    compiled::{Language, TextKind, Translation},
    limits::MAX_LANGUAGE_TAG_BYTES,
};

impl Ruleset {
    /// The tag of the ruleset's language that is nearest to the one asked for: `pt-BR`, then `pt`,
    /// then the ruleset's own, which is empty if it names none. Any text may be asked for.
    pub fn nearest_language(&self, tag: &str) -> &str {
        let wanted = &tag[..tag.floor_char_boundary(2 * MAX_LANGUAGE_TAG_BYTES)];
        let offered = &self.catalogue().languages;
        // Unix and Java write `pt_BR`.
        let wanted = wanted.replace('_', "-");
        let found = broader_tags(&wanted)
            .find_map(|wanted| offered.iter().find(|tag| tag.eq_ignore_ascii_case(wanted)));
        found.unwrap_or(&self.catalogue().language)
    }

    /// The catalogue in the [nearest language](Self::nearest_language). A text that the language
    /// lacks is that of its fallback, and in the end the ruleset's own.
    pub fn catalogue_in(&self, tag: &str) -> wire::Catalogue {
        let mut catalogue = self.catalogue().clone();
        catalogue.language = self.nearest_language(tag).to_owned();
        let chain: Vec<_> = self.compiled.fallback_chain(&catalogue.language).collect();
        for language in chain.into_iter().rev() {
            translate(&mut catalogue, language);
        }
        catalogue
    }
}

/// The tag, and then what is left of it as each of its parts is taken off the end.
pub fn broader_tags(tag: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('-')?.0))
}

fn translate(catalogue: &mut wire::Catalogue, language: &Language) {
    let earlier_forms = catalogue.plural_forms.len() as u32;
    catalogue.plural_forms.extend_from_slice(&language.plural_forms);
    for translation in &language.translations {
        let mut live_text = translation.live_text.clone();
        for part in live_text.iter_mut().filter(|part| part.form != 0) {
            part.form += earlier_forms;
        }
        let text = translation.full_text(catalogue, &language.plural_forms);
        put(catalogue, translation, text, live_text);
    }
    for instruction in &language.instructions {
        let known = &mut catalogue.instructions;
        match known.binary_search_by(|known| known.original.cmp(&instruction.original)) {
            Ok(at) => known[at].clone_from(instruction),
            Err(at) => known.insert(at, instruction.clone()),
        }
    }
}

fn put(
    catalogue: &mut wire::Catalogue,
    translation: &Translation,
    text: String,
    live_text: Vec<wire::TextPart>,
) {
    let index = translation.index as usize;
    match translation.kind() {
        TextKind::GameTitle => catalogue.title = text,
        TextKind::CardTitle => catalogue.cards[index].title = text,
        TextKind::CardText => {
            let card = &mut catalogue.cards[index];
            (card.text, card.live_text) = (text, live_text);
        }
        TextKind::AbilityText => {
            let ability = &mut catalogue.abilities[index];
            (ability.text, ability.live_text) = (text, live_text);
        }
        TextKind::ModeText => {
            let mode = &mut catalogue.modes[index];
            (mode.text, mode.live_text) = (text, live_text);
        }
        TextKind::PhaseTitle => catalogue.phases[index].title = text,
        TextKind::ZoneTitle => catalogue.zones[index].title = text,
        TextKind::FormatTitle => catalogue.formats[index].title = text,
        TextKind::AnswerTitle => catalogue.answer_titles[index] = text,
        TextKind::PromptTitle => catalogue.prompt_titles[index] = text,
    }
}
