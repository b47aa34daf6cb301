//! Compiles the cells of one language.

use carom_protocol as wire;
use carom_rules::{
    compiled::{Language, TextKind, Translation},
    limits::MAX_PLURAL_FORMS,
};

use super::{
    originals::{Original, Role},
    rows::LanguageSheet,
};
use crate::{
    errors::Report,
    limits::MAX_TEXT_BYTES,
    message::{Message, Numbers, Plurals, Rendered},
    sheet::{
        cells::unguarded,
        grid::{Cell, Row},
    },
    text::composed,
};

pub(super) struct Translator<'a> {
    sheet: &'a LanguageSheet<'a>,
    catalogue: &'a wire::Catalogue,
    /// The language's rules, if the ruleset has live text.
    plurals: Option<Plurals>,
    is_ascii: bool,
    language: Language,
}

/// What is wrong with a cell, and a name that may have been meant.
type Fault = (String, Option<String>);

impl<'a> Translator<'a> {
    pub fn new(
        sheet: &'a LanguageSheet,
        catalogue: &'a wire::Catalogue,
        language: Language,
        has_live_text: bool,
    ) -> Self {
        let plurals = if has_live_text { Plurals::of(&language.tag) } else { None };
        Self { sheet, catalogue, plurals, is_ascii: sheet.text.is_ascii(), language }
    }

    pub fn add(&mut self, original: &Original, row: &Row, cell: &Cell, report: &mut Report) {
        let text = composed(unguarded(&cell.text).to_owned());
        match self.translate(original, text) {
            Ok(warnings) => {
                for warning in warnings {
                    let at = self.sheet.layout.span(row, cell, report);
                    report.warn(at, warning);
                }
            }
            Err((message, near)) => {
                let at = self.sheet.layout.span(row, cell, report);
                report.add(at, message, near);
            }
        }
    }

    pub fn finish(mut self) -> Language {
        self.language.translations.sort_by_key(|it| (it.kind, it.index));
        self.language.instructions.sort_by(|a, b| a.original.cmp(&b.original));
        self.language
    }

    /// Returns its warnings.
    fn translate(&mut self, original: &Original, text: String) -> Result<Vec<String>, Fault> {
        self.check_text(original, &text).map_err(|message| (message, None))?;
        let plain = |text| Rendered { text, live_text: Vec::new() };
        match &original.role {
            Role::Text(uses) if self.plurals.is_some() => return self.add_message(&text, uses),
            Role::Text(uses) => {
                uses.iter()
                    .for_each(|&(kind, index, _)| self.put(kind, index, plain(text.clone())));
            }
            &Role::Title(kind, index) => self.put(kind, index, plain(text)),
            Role::Instruction => {
                let original = original.source.to_owned();
                self.language.instructions.push(wire::Instruction { original, text });
            }
        }
        Ok(Vec::new())
    }

    fn check_text(
        &self,
        Original { source, role, .. }: &Original,
        text: &str,
    ) -> Result<(), String> {
        let adds = |sign| text.contains(sign) && !source.contains(sign);
        if text.len() > MAX_TEXT_BYTES || text.contains('\0') {
            Err(format!("text may have {MAX_TEXT_BYTES} bytes at most, and no NUL"))
        } else if self.is_ascii && adds("??") {
            // Excel's plain "CSV" does this to each letter that the system's code page lacks.
            Err("letters here have become `?`; save the original sheet as \"CSV UTF-8\"".to_owned())
        } else if self.plurals.is_some() && !matches!(role, Role::Text(_)) && adds("{") {
            Err("only the text of a card, an ability or a mode can name a number".to_owned())
        } else {
            Ok(())
        }
    }

    fn add_message(
        &mut self,
        text: &str,
        uses: &[(TextKind, u32, &Numbers)],
    ) -> Result<Vec<String>, Fault> {
        let message = Message::parse(text).map_err(|fault| (fault.message, None))?;
        let (Some(plurals), Some((_, _, numbers))) = (&self.plurals, uses.first()) else {
            return Ok(Vec::new());
        };
        let named: Vec<_> = message.names().into_iter().map(|it| &it.name).collect();
        if let Some(name) = named.iter().find(|name| !numbers.contains_key(**name)) {
            return Err(unknown_number(name, numbers));
        }
        let left_out = numbers.keys().filter(|name| !named.contains(name)).map(|name| {
            format!("this leaves out `{{{name}}}`, and so will not follow that number")
        });
        let of_forms = message.warnings(plurals).into_iter().map(|fault| fault.message);
        let warnings = left_out.chain(of_forms).collect();

        let forms = &mut self.language.plural_forms;
        let render =
            |&(kind, index, numbers)| (kind, index, message.render(numbers, plurals, forms));
        let rendered: Vec<_> = uses.iter().map(render).collect();
        if forms.len() > MAX_PLURAL_FORMS {
            forms.truncate(MAX_PLURAL_FORMS);
            let message = format!("a language may have {MAX_PLURAL_FORMS} different plural forms");
            return Err((message, None));
        }
        rendered.into_iter().for_each(|(kind, index, rendered)| self.put(kind, index, rendered));
        Ok(warnings)
    }

    fn put(&mut self, kind: TextKind, index: u32, Rendered { text, live_text }: Rendered) {
        let mut translation = Translation { kind: kind.into(), index, text, live_text };
        translation.drop_implied_text(self.catalogue, &self.language.plural_forms);
        self.language.translations.push(translation);
    }
}

fn unknown_number(name: &str, numbers: &Numbers) -> Fault {
    let known: Vec<_> = numbers.keys().map(|name| format!("`{{{name}}}`")).collect();
    let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    let message = format!(
        "unknown number `{{{name}}}`; names are not translated, and the source has {known}"
    );
    (message, crate::errors::nearest(name, numbers.keys().map(String::as_str)))
}
