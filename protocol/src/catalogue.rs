//! Reading a catalogue's translations and formats.

use crate::{Catalogue, Options};

impl Catalogue {
    /// A scenario's instruction in this catalogue's language, or `""` if there is none.
    pub fn instruction_text<'a>(&'a self, options: &'a Options) -> &'a str {
        let translated = self.instructions.iter().find(|it| it.original == options.instruction);
        translated.map_or(&options.instruction, |it| &it.text)
    }

    /// A choice's prompt in this catalogue's language. `prompt` is an index, as in a choice.
    pub fn prompt_title(&self, prompt: u32) -> Option<&str> {
        title(&self.prompt_titles, &self.prompts, prompt)
    }

    /// A named answer in this catalogue's language. `answer` is from 1, as in a candidate.
    pub fn answer_title(&self, answer: u32) -> Option<&str> {
        title(&self.answer_titles, &self.answers, answer.checked_sub(1)?)
    }

    /// Whether a deck of this format may have the card or hero of this index. `""` is the default
    /// format. It is false if there is no such format or card.
    pub fn format_allows(&self, format: &str, card: u32) -> bool {
        let Some(info) = self.cards.get(card as usize) else { return false };
        let name = if format.is_empty() { &self.default_format } else { format };
        name.is_empty()
            || self.formats.iter().find(|format| format.name == name).is_some_and(|format| {
                !format.banned.contains(&card)
                    && (info.set.is_empty() || format.sets.contains(&info.set))
            })
    }
}

fn title<'a>(titles: &'a [String], names: &'a [String], index: u32) -> Option<&'a str> {
    let title = titles.get(index as usize).filter(|title| !title.is_empty());
    title.or(names.get(index as usize)).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;
    use crate::{Entity, TextSpan};

    fn vectors(file: &str) -> (Catalogue, Vec<Value>) {
        let mut file: Value = serde_json::from_str(file).unwrap();
        let cases: Vec<_> = from_value(file["cases"].take()).unwrap();
        assert!(!cases.is_empty());
        (from_value(file["catalogue"].take()).unwrap(), cases)
    }

    fn marked(span: &TextSpan) -> String {
        match span {
            TextSpan::Number { present, printed } if present != printed => {
                format!("[{present} for {printed}]")
            }
            _ => span.to_string(),
        }
    }

    #[test]
    fn texts_match_the_vectors_that_every_sdk_shares() {
        let (game, cases) = vectors(include_str!("../vectors/live_text.json"));
        for case in cases {
            let entity: Entity = from_value(case["entity"].clone()).unwrap();
            let (text, parts) = if let Some(number) = case["ability"].as_u64() {
                let ability = &game.abilities[number as usize - 1];
                (
                    game.ability_text(number as u32, &entity),
                    Some((&ability.text, &ability.live_text)),
                )
            } else if let Some(number) = case["mode"].as_u64() {
                let mode = &game.modes[number as usize - 1];
                (game.mode_text(number as u32, &entity), Some((&mode.text, &mode.live_text)))
            } else {
                let card = entity.card.and_then(|card| game.cards.get(card as usize));
                (game.entity_text(&entity), card.map(|card| (&card.text, &card.live_text)))
            };
            let spans = parts.map(|(text, live_text)| game.text_spans(text, live_text, &entity));
            let marked = spans.map(|spans| spans.iter().map(marked).collect::<String>());

            assert_eq!(json!([text, marked]), json!([case["text"], case["marked"]]), "{case}");
        }
    }

    #[test]
    fn formats_match_the_vectors_that_every_sdk_shares() {
        let (mut game, cases) = vectors(include_str!("../vectors/formats.json"));
        for case in cases {
            game.default_format = case["default_format"].as_str().unwrap().into();
            let format = case["format"].as_str().unwrap();
            let allowed =
                (0..).zip(&game.cards).filter(|(card, _)| game.format_allows(format, *card));
            let allowed: Vec<_> = allowed.map(|(_, card)| &card.name).collect();
            assert_eq!(json!(allowed), case["allowed"], "{}", case["name"]);
        }
        assert!(!game.format_allows("wlid", 0) && !game.format_allows("wild", 99));
    }

    #[test]
    fn what_is_not_translated_is_shown_as_the_ruleset_has_it() {
        let game: Catalogue = from_value(json!({
            "answers": ["call", "fold"], "answer_titles": ["", "Passen"],
            "prompts": ["Bet", "Keep"], "prompt_titles": ["Setze", ""],
            "instructions": [{"original": "Draw.", "text": "Ziehe."}],
        }))
        .unwrap();
        let options = ["Draw.", "Pass.", ""]
            .map(|text| Options { instruction: text.into(), ..Options::default() });

        assert_eq!([0, 1, 2].map(|it| game.answer_title(it)), [None, Some("call"), Some("Passen")]);
        assert_eq!([0, 1, 2].map(|it| game.prompt_title(it)), [Some("Setze"), Some("Keep"), None]);
        assert_eq!(options.each_ref().map(|it| game.instruction_text(it)), ["Ziehe.", "Pass.", ""]);
    }
}
