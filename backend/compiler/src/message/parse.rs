//! Reads a text into its pieces.

use std::ops::Range;

use super::{
    Fault, Form, Message, Name, Piece,
    plurals::{CATEGORIES, MAX_EXACT, Selector},
};

/// How the signs that have a meaning are written as themselves. Any other apostrophe is just that,
/// where ICU would let it quote all up to the next, as in `l'{name}`.
const ESCAPES: [(&str, char); 4] = [("'{'", '{'), ("'}'", '}'), ("'#'", '#'), ("''", '\'')];

impl Message {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut parser = Parser { text, at: 0 };
        let pieces = parser.pieces(None)?;
        if parser.at < text.len() {
            return fail(
                parser.at..parser.at + 1,
                "this `}` closes nothing; to show it, write '}'",
            );
        }
        Ok(Self { pieces })
    }
}

fn fail<T>(at: Range<usize>, message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { at, message: message.into() })
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Parser<'t> {
    /// Reads up to a `}` or the end. Within a form, `counted` is what `#` stands for.
    fn pieces(&mut self, counted: Option<&Name>) -> Result<Vec<Piece>, Fault> {
        let mut pieces = Vec::new();
        loop {
            let words = self.words(counted.is_some());
            if !words.is_empty() {
                pieces.push(Piece::Words(words));
            }
            if self.take("{") {
                pieces.push(self.argument(counted.is_some())?);
            } else if let Some(name) = counted
                && self.take("#")
            {
                pieces.push(Piece::Number(name.clone()));
            } else {
                return Ok(pieces);
            }
        }
    }

    fn words(&mut self, is_in_form: bool) -> String {
        let mut words = String::new();
        loop {
            let rest = self.rest();
            let is_sign = |byte: u8| matches!(byte, b'\'' | b'{' | b'}' | b'#');
            let plain = rest.bytes().position(is_sign).unwrap_or(rest.len());
            words.push_str(&rest[..plain]);
            self.at += plain;
            let Some(letter) = self.rest().chars().next() else { break };
            if let Some(&(_, sign)) = ESCAPES.iter().find(|(escape, _)| self.take(escape)) {
                words.push(sign);
            } else if matches!(letter, '{' | '}') || (letter == '#' && is_in_form) {
                break;
            } else {
                words.push(letter);
                self.at += letter.len_utf8();
            }
        }
        crate::text::composed(words)
    }

    /// Reads what follows a `{`.
    fn argument(&mut self, is_in_form: bool) -> Result<Piece, Fault> {
        let brace = self.at - 1..self.at;
        let (name, at) = self.token();
        if name.is_empty() {
            return fail(brace, "expected a name after `{`; to show a brace, write '{'");
        }
        let name = Name { name: name.to_owned(), at };
        if self.take("}") {
            return Ok(Piece::Number(name));
        }
        if !self.take(",") {
            let message = "braces hold one name, as in `{power}`, and then close; to show a \
                           brace, write '{'";
            return fail(brace.start..name.at.end, message);
        }
        let (sort, at) = self.token();
        if sort != "plural" || !self.take(",") {
            return fail(at, "expected `plural,` here, as in `{n, plural, one {…} other {…}}`");
        }
        if is_in_form {
            return fail(at, "a plural cannot be inside another; put them side by side");
        }
        let forms = self.forms(&name, brace)?;
        Ok(Piece::Plural(name, forms))
    }

    /// Reads a plural's forms and its `}`. `brace` is where it opened.
    fn forms(&mut self, counted: &Name, brace: Range<usize>) -> Result<Vec<Form>, Fault> {
        let mut forms = Vec::<Form>::new();
        loop {
            let (word, selector_at) = self.token();
            if word.is_empty() && self.take("}") {
                break;
            }
            if word.is_empty() && self.rest().is_empty() {
                return fail(brace, "this `{` is never closed");
            }
            let Some(selector) = selector(word) else {
                let message = format!(
                    "expected `zero`, `one`, `two`, `few`, `many`, `other` or `=0` to \
                     `={MAX_EXACT}` here, or the plural's `}}`"
                );
                return fail(selector_at, message);
            };
            if forms.iter().any(|form| form.selector == selector) {
                return fail(selector_at, format!("this plural already has `{word}`"));
            }
            let opening = self.at..self.at + 1;
            if !self.take("{") {
                return fail(selector_at, format!("expected the words of `{word}` in braces"));
            }
            let pieces = self.pieces(Some(counted))?;
            if !self.take("}") {
                return fail(opening, "this `{` is never closed");
            }
            forms.push(Form { selector, selector_at, pieces });
        }
        forms.sort_by_key(|form| form.selector == Selector::OTHER);
        if forms.last().is_none_or(|form| form.selector != Selector::OTHER) {
            return fail(counted.at.clone(), "every plural needs the form `other`");
        }
        Ok(forms)
    }

    /// Reads a name or a selector, which may be empty, and the spaces around it.
    fn token(&mut self) -> (&'t str, Range<usize>) {
        self.skip_spaces();
        let (start, rest) = (self.at, self.rest());
        let is_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '=');
        let length = rest.find(|letter| !is_part(letter)).unwrap_or(rest.len());
        self.at += length;
        self.skip_spaces();
        (&rest[..length], start..start + length)
    }

    fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    fn take(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected);
        if is_next {
            self.at += expected.len();
        }
        is_next
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }
}

fn selector(word: &str) -> Option<Selector> {
    if let Some(digits) = word.strip_prefix('=') {
        return digits.parse().ok().filter(|&number| number <= MAX_EXACT).map(Selector::Exactly);
    }
    CATEGORIES.iter().find(|(name, _)| *name == word).map(|&(_, it)| Selector::Category(it))
}
