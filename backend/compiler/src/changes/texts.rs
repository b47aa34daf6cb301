//! The outlines of texts: those with live numbers, those of granted abilities, and translations.

use std::collections::{BTreeMap, BTreeSet};

use carom_protocol as wire;
use carom_rules::compiled::{Names, TextKind};

use super::{
    Part,
    outline::{Keys, Outline, quoted},
    phrases::Writer,
};

impl Writer<'_> {
    /// A text with names in place of its live numbers, so that it stays the same when only those change.
    /// Each plural form stands in square brackets.
    pub(super) fn template(&self, text: &str, parts: &[wire::TextPart]) -> String {
        let part = |part: &wire::TextPart| {
            let value = part.value.checked_sub(1).map(|at| format!("{{{}}}", self.value_name(at)));
            let shown = format!("{}{}", part.text, value.unwrap_or_default());
            if part.form == 0 { shown } else { format!("[{shown}]") }
        };
        if parts.is_empty() { text.to_owned() } else { parts.iter().map(part).collect() }
    }

    pub(super) fn value_name(&self, index: u32) -> &str {
        self.rules.catalogue.values.get(index as usize).map_or("", String::as_str)
    }

    /// The effect that grants an ability is written out without that ability's text.
    pub(super) fn granted_texts(&self, keys: &mut Keys) {
        let rules = self.rules;
        let mut printed: BTreeSet<_> = self.holders().map(|(_, traits)| traits).collect();
        printed.insert(rules.game.rules);
        let granted = (0..).zip(&rules.traits).filter(|(index, _)| !printed.contains(index));
        let mut texts = BTreeMap::<_, BTreeSet<_>>::new();
        for &ability in granted.flat_map(|(_, traits)| &traits.abilities) {
            let info = &rules.catalogue.abilities[ability as usize];
            texts.entry(&info.name).or_default().insert(self.template(&info.text, &info.live_text));
        }
        for (name, texts) in texts {
            keys.text(format!("grant.abilities.{name}.text"), &Vec::from_iter(texts).join(" / "));
        }
    }

    /// The key of each card, kind and keyword, with the traits that it has.
    fn holders(&self) -> impl Iterator<Item = (String, u32)> {
        let (rules, listed) = (self.rules, &self.rules.catalogue);
        let cards = rules.cards.iter().zip(&listed.cards).flat_map(|(card, info)| {
            let name = &info.name;
            [
                (format!("cards.{name}"), card.traits),
                (format!("cards.{name}.kind"), card.kind_traits),
            ]
        });
        let kinds =
            self.kinds.iter().zip(&rules.kinds).map(|(name, &it)| (format!("kinds.{name}"), it));
        let keywords = listed.tags.iter().zip(&rules.tags);
        cards
            .chain(kinds)
            .chain(keywords.map(|(name, tag)| (format!("keywords.{name}"), tag.traits)))
    }

    /// The key of each ability, and that of each mode.
    fn action_keys(&self) -> (Vec<String>, Vec<String>) {
        let (rules, listed) = (self.rules, &self.rules.catalogue);
        let mut abilities: Vec<_> =
            listed.abilities.iter().map(|it| format!("abilities.{}", it.name)).collect();
        for (holder, traits) in self.holders() {
            for at in rules.traits[traits as usize].abilities.iter().map(|&at| at as usize) {
                abilities[at] = format!("{holder}.abilities.{}", listed.abilities[at].name);
            }
        }
        let cards = listed.cards.iter().map(|card| format!("cards.{}", card.name));
        let plays = cards.zip(rules.cards.iter().map(|card| &card.play));
        let mut modes = vec![String::new(); listed.modes.len()];
        for (holder, action) in plays.chain(abilities.iter().cloned().zip(&rules.abilities)) {
            for at in action.modes.iter().map(|&at| at as usize) {
                modes[at] = format!("{holder}.modes.{}", listed.modes[at].name);
            }
        }
        (abilities, modes)
    }

    pub(super) fn languages(&self, outline: &mut Outline) {
        let ((abilities, modes), listed) = (self.action_keys(), &self.rules.catalogue);
        for language in &self.rules.languages {
            let mut keys = Keys::default();
            keys.word("fallback", &language.fallback);
            for it in &language.translations {
                let at = it.index as usize;
                let key = match it.kind() {
                    TextKind::GameTitle => "title".to_owned(),
                    TextKind::PromptTitle => {
                        format!("prompts.{}", self.name(Names::Prompt, it.index))
                    }
                    TextKind::CardTitle => {
                        format!("cards.{}.title", self.name(Names::Card, it.index))
                    }
                    TextKind::CardText => {
                        format!("cards.{}.text", self.name(Names::Card, it.index))
                    }
                    TextKind::AbilityText => format!("{}.text", abilities[at]),
                    TextKind::ModeText => format!("{}.text", modes[at]),
                    TextKind::PhaseTitle => format!("phases.{}.title", listed.phases[at].name),
                    TextKind::ZoneTitle => format!("zones.{}.title", listed.zones[at].name),
                    TextKind::FormatTitle => format!("formats.{}.title", listed.formats[at].name),
                    TextKind::AnswerTitle => {
                        format!("answers.{}", self.name(Names::Answer, it.index))
                    }
                };
                keys.text(key, &self.template(&it.text, &it.live_text));
            }
            for it in &language.instructions {
                keys.text(format!("instruction {}", quoted(&it.original)), &it.text);
            }
            outline.insert((Part::Language, language.tag.clone()), keys);
        }
    }
}
