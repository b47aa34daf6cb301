//! The languages that a ruleset declares, and the titles of its prompts and answers. Their sheets
//! are read once all is built.

use carom_rules::{
    broader_tags,
    compiled::Language,
    limits::{MAX_LANGUAGE_TAG_BYTES, MAX_LANGUAGES},
};
use icu_locale_core::LanguageIdentifier;

use super::Builder;
use crate::{document::Value, errors::Span, keys};

/// A name as words, so that `pick_a_spell` is `Pick a spell`.
fn in_words(name: &str) -> String {
    let mut words = name.replace('_', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

impl<'a> Builder<'a> {
    pub(super) fn languages(&mut self) {
        let mut declared = self.entries(self.root.get("languages"));
        self.limit(&mut declared, MAX_LANGUAGES, "languages", |(_, value)| value.key_at);
        let own = self.own_language(&declared);
        let tags: Vec<_> = own.into_iter().chain(declared.iter().map(|(tag, _)| *tag)).collect();
        for &(tag, value) in &declared {
            self.check_tag(value.key_at, tag);
            if own == Some(tag) {
                let message =
                    format!("`{tag}` is the ruleset's own `language`, and needs no sheet");
                self.report.error(value.key_at, message);
            }
            let fields = self.section(value, &keys::LANGUAGE);
            self.required(value, "sheet");
            let named = self.one_of(fields.get("fallback"), "language", &tags);
            let broader = || broader_tags(tag).skip(1).find(|broader| tags.contains(broader));
            let fallback = named.map(|index| tags[index as usize]).or_else(broader);
            let fallback = if fallback == own { None } else { fallback };
            self.out.languages.push(Language {
                tag: tag.to_owned(),
                fallback: fallback.unwrap_or_default().to_owned(),
                ..Language::default()
            });
        }
        for (tag, value) in declared {
            if let Some(fallback) = value.get("fallback")
                && self.out.fallback_chain(tag).any(|language| language.fallback == tag)
            {
                self.report.error(fallback.at, format!("the fallbacks of `{tag}` lead back to it"));
            }
        }
        self.out.catalogue.language = own.unwrap_or_default().to_owned();
        self.out.catalogue.languages = tags.into_iter().map(str::to_owned).collect();

        let (prompts, answers) =
            (self.out.catalogue.prompts.clone(), self.out.catalogue.answers.clone());
        self.out.catalogue.prompt_titles = self.titles("prompt_titles", "prompt", &prompts);
        self.out.catalogue.answer_titles = self.titles("answer_titles", "answer", &answers);
    }

    fn own_language(&mut self, declared: &[(&str, &Value)]) -> Option<&'a str> {
        let Some(value) = self.root.get("language") else {
            let message = "say which language the ruleset's own texts are in, as with \
                           `language = \"en\"` at the top of ruleset.toml";
            return self.fail(declared.first()?.1.key_at, message);
        };
        let tag = value.as_text().or_else(|| self.mismatch(value, "a language's tag in quotes"))?;
        self.check_tag(value.at, tag);
        Some(tag)
    }

    /// A tag has one spelling, so that no language can be declared twice.
    fn check_tag(&mut self, at: Span, tag: &str) {
        let parsed = LanguageIdentifier::try_from_str(&tag.replace('_', "-")).ok();
        let usual = parsed.map(|it| it.to_string()).filter(|it| it.len() <= MAX_LANGUAGE_TAG_BYTES);
        if usual.as_deref() != Some(tag) {
            let message = "expected a language's tag, such as `de`, `pt-BR` or `zh-Hant`";
            self.report.add(at, message.to_owned(), usual);
        }
    }

    /// A title for each of the names, or none at all if the ruleset neither gives nor translates any.
    fn titles(&mut self, key: &str, what: &str, names: &[String]) -> Vec<String> {
        if self.root.get(key).is_none() && self.out.languages.is_empty() {
            return Vec::new();
        }
        let mut titles: Vec<_> = names.iter().map(|name| in_words(name)).collect();
        for (name, value) in self.entries(self.root.get(key)) {
            let index = self.index_of(value.key_at, name, what, names);
            if let Some((index, title)) = index.zip(self.text(Some(value))) {
                titles[index as usize] = title;
            }
        }
        titles
    }
}
