//! Turns a .proto comment into an XML doc comment that speaks of the C# names.

use crate::{
    schema::Schema,
    surface::{pascal_case, property_name, type_name, value_name},
};

/// The lines of a `<summary>`, from the comment's first paragraph; later ones are for those who
/// write an SDK, as is the protocol level.
pub fn summary(schema: &Schema, comment: &str, otherwise: &str) -> Vec<String> {
    let comment = comment.trim_start().trim_start_matches("Level 2.").trim_start();
    let paragraph = comment.lines().map(str::trim).take_while(|line| !line.is_empty());
    let mut lines: Vec<String> = paragraph.map(|line| translate(schema, line)).collect();
    match lines.as_slice() {
        [] => vec![format!("/// <summary>{otherwise}</summary>")],
        [line] => vec![format!("/// <summary>{line}</summary>")],
        _ => {
            lines.insert(0, "<summary>".into());
            lines.push("</summary>".into());
            lines.iter().map(|line| format!("/// {line}")).collect()
        }
    }
}

fn translate(schema: &Schema, line: &str) -> String {
    let escaped = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let in_name = |letter: char| letter.is_ascii_alphanumeric() || "_.`".contains(letter);
    let mut translated = String::new();
    for piece in escaped.split_inclusive(|letter| !in_name(letter)) {
        let word = piece.trim_end_matches(|letter| !in_name(letter)).trim_end_matches('.');
        match code_name(schema, word) {
            Some(name) => translated += &format!("<c>{name}</c>{}", &piece[word.len()..]),
            None => translated += piece,
        }
    }
    translated
}

fn code_name(schema: &Schema, word: &str) -> Option<String> {
    if let Some(quoted) = word.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
        return Some(pascal_case(quoted));
    }
    if let Some((owner, member)) = word.split_once('.') {
        let message = schema.message(owner)?;
        let field = message.fields.iter().find(|field| field.name == member)?;
        return Some(format!("{}.{}", type_name(owner), property_name(message, field)));
    }
    schema.enums.iter().find_map(|item| {
        let value = item.values.iter().find(|value| value.name == word)?;
        Some(format!("{}.{}", type_name(&item.name), value_name(item, value)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_those_of_csharp_and_markup_stays_text() {
        let schema = Schema::of_protocol().unwrap();
        let comment =
            " Level 2. If `max_picks` < Entity.slot, in ZONE_HAND.\n\n For SDK authors.\n";

        assert_eq!(
            summary(&schema, comment, ""),
            ["/// <summary>If <c>MaxPicks</c> &lt; <c>GameEntity.Slot</c>, in \
              <c>CardZone.Hand</c>.</summary>"]
        );
    }
}
