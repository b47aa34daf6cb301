//! Checks a ruleset's languages, so that a catalogue may be translated without checking.

use super::validate::{Checked, ensure};
use crate::{
    compiled::{Compiled, Language, TextKind, Translation},
    limits::{MAX_LANGUAGE_TAG_BYTES, MAX_LANGUAGES},
};

impl Compiled {
    pub(super) fn check_languages(&self) -> Checked {
        let listed = &self.catalogue;
        ensure(self.languages.len() <= MAX_LANGUAGES, "there are too many languages")?;
        let own = (!listed.language.is_empty()).then_some(&listed.language);
        let tags = own.into_iter().chain(self.languages.iter().map(|language| &language.tag));
        ensure(tags.eq(&listed.languages), "the catalogue lists other languages")?;
        let is_tag = |tag: &String| {
            (1..=MAX_LANGUAGE_TAG_BYTES).contains(&tag.len())
                && tag.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'-')
        };
        ensure(listed.languages.iter().all(is_tag), "a language's tag is not one")?;
        ensure(listed.instructions.is_empty(), "the ruleset's own instructions are translated")?;
        ensure(
            [0, listed.answers.len()].contains(&listed.answer_titles.len())
                && [0, listed.prompts.len()].contains(&listed.prompt_titles.len()),
            "titles and their names differ in number",
        )?;
        self.languages.iter().try_for_each(|language| self.check_language(language))
    }

    fn check_language(&self, language: &Language) -> Checked {
        let last = self.fallback_chain(&language.tag).last();
        ensure(last.is_some_and(|it| it.fallback.is_empty()), "a language's fallbacks never end")?;
        ensure(
            language.instructions.is_sorted_by(|a, b| a.original < b.original),
            "a language's instructions are out of order",
        )?;
        let (values, forms) = (self.catalogue.values.len(), language.plural_forms.len());
        let fits = |translation: &Translation| {
            let kind = TextKind::try_from(translation.kind);
            kind.is_ok_and(|kind| (translation.index as usize) < kind.count_in(&self.catalogue))
                && translation.live_text.iter().all(|part| {
                    part.value.max(part.form_of) as usize <= values && part.form as usize <= forms
                })
        };
        ensure(language.translations.iter().all(fits), "a translation names what is not there")
    }
}
