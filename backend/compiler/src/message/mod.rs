//! Texts that name numbers, in a subset of ICU MessageFormat: `{name}`, and
//! `{name, plural, =0 {…} one {…} other {… # …}}`. A text is compiled for one language into parts
//! that a client can join with no knowledge of that language.

mod parse;
mod plurals;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, ops::Range};

use carom_protocol::{PluralForm, TextPart};
pub(crate) use plurals::Plurals;
use plurals::Selector;

/// What a finished text shows for a number that has no printed value.
const UNKNOWN: &str = "X";

#[derive(Debug)]
pub(crate) struct Message {
    pieces: Vec<Piece>,
}

#[derive(Debug)]
enum Piece {
    Words(String),
    Number(Name),
    /// The forms hold no plural of their own, and the last of them is `other`.
    Plural(Name, Vec<Form>),
}

#[derive(Debug)]
struct Form {
    selector: Selector,
    selector_at: Range<usize>,
    pieces: Vec<Piece>,
}

/// A name in a text, with the bytes at which it is written.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub name: String,
    pub at: Range<usize>,
}

/// What is wrong with some bytes of a text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub at: Range<usize>,
    pub message: String,
}

/// What a name in a text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    /// It never changes, and so becomes part of the words.
    Fixed(i32),
    /// `index` is into `Catalogue::values`. A text that many cards share has no `printed` stats.
    Live { index: u32, printed: Option<i32> },
}

pub(crate) type Numbers = BTreeMap<String, Number>;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Rendered {
    /// With the printed numbers.
    pub text: String,
    /// Empty if every number is fixed.
    pub live_text: Vec<TextPart>,
}

impl Message {
    /// Every mention of a name, in order.
    pub fn names(&self) -> Vec<&Name> {
        let mut names = Vec::new();
        add_names(&self.pieces, &mut names);
        names
    }

    /// The forms that the language needs and the text lacks, and those that are never shown.
    pub fn warnings(&self, plurals: &Plurals) -> Vec<Fault> {
        let mut warnings = Vec::new();
        for piece in &self.pieces {
            if let Piece::Plural(name, forms) = piece {
                warnings.extend(plurals.check(name, forms));
            }
        }
        warnings
    }

    /// `forms` is the catalogue's `plural_forms`, which gains each form that it lacks. A name that
    /// is not among the `numbers` counts as 0, so the caller must check [`Self::names`] first.
    pub fn render(
        &self,
        numbers: &Numbers,
        plurals: &Plurals,
        forms: &mut Vec<PluralForm>,
    ) -> Rendered {
        let mut writer = Writer { numbers, plurals, forms, rendered: Rendered::default() };
        writer.write(&self.pieces, Place { form: 0, form_of: 0, is_printed: true });
        let mut rendered = writer.rendered;
        if rendered.live_text.iter().all(|part| part.value == 0 && part.form == 0) {
            rendered.live_text.clear();
        }
        rendered
    }
}

fn add_names<'m>(pieces: &'m [Piece], names: &mut Vec<&'m Name>) {
    for piece in pieces {
        match piece {
            Piece::Words(_) => {}
            Piece::Number(name) => names.push(name),
            Piece::Plural(name, forms) => {
                names.push(name);
                forms.iter().for_each(|form| add_names(&form.pieces, names));
            }
        }
    }
}

struct Writer<'a> {
    numbers: &'a Numbers,
    plurals: &'a Plurals,
    forms: &'a mut Vec<PluralForm>,
    rendered: Rendered,
}

/// When some pieces are shown. `form` and `form_of` are as in [`TextPart`].
#[derive(Clone, Copy)]
struct Place {
    form: u32,
    form_of: u32,
    /// Whether the pieces are part of the finished text.
    is_printed: bool,
}

impl Writer<'_> {
    fn write(&mut self, pieces: &[Piece], place: Place) {
        for piece in pieces {
            match piece {
                Piece::Words(words) => self.words(words, place),
                Piece::Number(name) => self.number(self.named(name), place),
                Piece::Plural(name, forms) => self.plural(self.named(name), forms, place),
            }
        }
    }

    fn named(&self, name: &Name) -> Number {
        self.numbers.get(&name.name).copied().unwrap_or(Number::Fixed(0))
    }

    fn words(&mut self, words: &str, place: Place) {
        self.open_part(place).text.push_str(words);
        if place.is_printed {
            self.rendered.text.push_str(words);
        }
    }

    fn number(&mut self, number: Number, place: Place) {
        match number {
            Number::Fixed(number) => self.words(&number.to_string(), place),
            Number::Live { index, printed } => {
                self.open_part(place).value = index + 1;
                if place.is_printed {
                    let printed = printed.map_or(UNKNOWN.to_owned(), |it| it.to_string());
                    self.rendered.text.push_str(&printed);
                }
            }
        }
    }

    fn plural(&mut self, number: Number, forms: &[Form], place: Place) {
        for (form, numbers) in forms.iter().zip(self.plurals.numbers_of(forms)) {
            match number {
                Number::Fixed(number) if numbers.has(number) => self.write(&form.pieces, place),
                Number::Fixed(_) => {}
                Number::Live { index, printed } => {
                    let is_other = form.selector == Selector::OTHER;
                    let is_printed = printed.map_or(is_other, |number| numbers.has(number));
                    let place = Place { form: self.form(numbers), form_of: index + 1, is_printed };
                    self.write(&form.pieces, place);
                }
            }
        }
    }

    /// The form's number, from 1.
    fn form(&mut self, form: PluralForm) -> u32 {
        let index = self.forms.iter().position(|it| *it == form).unwrap_or(self.forms.len());
        if index == self.forms.len() {
            self.forms.push(form);
        }
        index as u32 + 1
    }

    /// The last part if more can be added to it, and otherwise a new one.
    fn open_part(&mut self, Place { form, form_of, .. }: Place) -> &mut TextPart {
        let parts = &mut self.rendered.live_text;
        if parts.last().is_none_or(|it| (it.value, it.form, it.form_of) != (0, form, form_of)) {
            parts.push(TextPart { form, form_of, ..TextPart::default() });
        }
        let last = parts.len() - 1;
        &mut parts[last]
    }
}
