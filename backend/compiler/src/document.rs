//! All of a ruleset's files as one tree, in which each value knows where it was written.

use std::{collections::BTreeMap, ops::Range};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{
    Sources,
    errors::{Report, Span},
    limits::{MAX_ERRORS, MAX_FILES, MAX_SOURCE_BYTES},
    number::{NumberError, thousandths},
    text,
};

const MAIN_FILE: &str = "ruleset.toml";

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub at: Span,
    /// The span of the value's key. For an item of a list, it is the same as `at`.
    pub key_at: Span,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    /// A string. `verbatim` says that the file has exactly this text after one opening quote, so
    /// that a span can point into it.
    Text {
        text: String,
        verbatim: bool,
    },
    /// A number, in thousandths.
    Number(i64),
    Flag(bool),
    List(Vec<Value>),
    Table(Table),
}

pub(crate) type Table = BTreeMap<String, Value>;

impl Value {
    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Data::Table(table) = &self.data { table.get(key) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text { text, .. } = &self.data { Some(text) } else { None }
    }

    /// The items of a list; any other value stands for a list of itself.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { std::slice::from_ref(self) }
    }

    /// The span of some bytes of the value's text, if the file has that text verbatim.
    pub fn part(&self, bytes: &Range<usize>) -> Span {
        match self.data {
            Data::Text { verbatim: true, .. } => Span {
                start: self.at.start + 1 + bytes.start,
                end: self.at.start + 1 + bytes.end,
                ..self.at
            },
            _ => self.at,
        }
    }

    /// The value's type in words, for a message.
    pub fn described(&self) -> &'static str {
        match self.data {
            Data::Text { .. } => "text",
            Data::Number(_) => "a number",
            Data::Flag(_) => "true or false",
            Data::List(_) => "a list",
            Data::Table(_) => "a table",
        }
    }
}

/// Reads and merges the files, and reports whatever is not TOML.
pub(crate) fn read(sources: &Sources, report: &mut Report) -> Value {
    let mut root = Table::new();
    let size: usize = sources.iter().map(|(_, bytes)| bytes.len()).sum();
    let fits = size <= MAX_SOURCE_BYTES && sources.iter().count() <= MAX_FILES;
    let main = sources.iter().find(|(name, _)| fits && name.eq_ignore_ascii_case(MAIN_FILE));
    let at = match main {
        Some((name, bytes)) => read_file(name, bytes, &mut root, report),
        None => {
            let at = report.add_file(MAIN_FILE, "");
            let too_large = format!(
                "a ruleset may have {MAX_FILES} files and {MAX_SOURCE_BYTES} bytes at most"
            );
            report.error(at, if fits { "a ruleset needs this file" } else { &too_large });
            at
        }
    };
    for (name, bytes) in sources.iter().filter(|&file| fits && Some(file) != main) {
        if is_toml(name) && !is_cases(name) {
            read_file(name, bytes, &mut root, report);
        }
    }
    Value { at, key_at: at, data: Data::Table(root) }
}

// Windows and macOS ignore the case of file names, so designers there do too.
fn is_toml(name: &str) -> bool {
    name.to_lowercase().ends_with(".toml")
}

fn is_cases(name: &str) -> bool {
    is_toml(name) && name.to_lowercase().starts_with("tests/")
}

/// Reads each file under `tests/` by itself.
pub(crate) fn read_cases(sources: &Sources, report: &mut Report) -> Vec<Value> {
    let files = sources.iter().filter(|(name, _)| is_cases(name)).take(MAX_FILES);
    let read = |(name, bytes)| {
        let mut table = Table::new();
        let at = read_file(name, bytes, &mut table, report);
        Value { at, key_at: at, data: Data::Table(table) }
    };
    files.map(read).collect()
}

fn read_file(name: &str, bytes: &[u8], root: &mut Table, report: &mut Report) -> Span {
    let (text, at) = open(name, bytes, report);
    let table = parse(&text, at, report);
    merge(root, table, report);
    at
}

/// A file's text, which is empty if it could not be decoded, and the span of its start.
pub(crate) fn open(name: &str, bytes: &[u8], report: &mut Report) -> (String, Span) {
    match text::decode(bytes) {
        Ok(text) => {
            let at = report.add_file(name, &text);
            (text, at)
        }
        Err(fault) => {
            let at = report.add_file(name, &format!("{}\u{fffd}", fault.readable));
            let start = fault.readable.len();
            report.error(Span { start, end: start, ..at }, fault.to_string());
            (String::new(), at)
        }
    }
}

/// Parses one file. `at` is the span that [`Report::add_file`] returned for it.
pub(crate) fn parse(text: &str, at: Span, report: &mut Report) -> Table {
    let (table, faults) = DeTable::parse_recoverable(text);
    let mut file = File { text, at, report };
    for fault in faults.iter().take(MAX_ERRORS) {
        let at = file.span(fault.span().unwrap_or_default());
        let rest = text.get(at.start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        file.report.error(at, text::with_look_alike(fault.message(), rest));
    }
    if faults.is_empty() { file.table(table.get_ref()) } else { Table::new() }
}

/// Merges one file's table into another's. Two files may both add to a table, but may not both set
/// a value.
pub(crate) fn merge(into: &mut Table, from: Table, report: &mut Report) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (None, value) => _ = into.insert(key, value),
            (Some(Value { data: Data::Table(old), .. }), Value { data: Data::Table(new), .. }) => {
                merge(old, new, report);
            }
            (Some(old), new) => {
                let message = format!("`{key}` is already set in {}", report.file_name(old.at));
                report.error(new.key_at, message);
            }
        }
    }
}

struct File<'a> {
    text: &'a str,
    at: Span,
    report: &'a mut Report,
}

impl File<'_> {
    fn span(&self, bytes: Range<usize>) -> Span {
        Span { start: bytes.start, end: bytes.end, ..self.at }
    }

    fn table(&mut self, table: &DeTable) -> Table {
        let entries = table.iter().map(|(key, value)| {
            (
                key.get_ref().to_string(),
                Value { key_at: self.span(key.span()), ..self.value(value) },
            )
        });
        entries.collect()
    }

    fn value(&mut self, value: &Spanned<DeValue>) -> Value {
        let at = self.span(value.span());
        let data = match value.get_ref() {
            DeValue::String(text) => {
                let written = self.text.get(at.start + 1..at.end.saturating_sub(1));
                Data::Text { verbatim: written == Some(text), text: text.replace("\r\n", "\n") }
            }
            DeValue::Integer(number) => {
                let whole = i64::from_str_radix(number.as_str(), number.radix());
                let read = whole.map_err(|_| NumberError::TooLarge);
                self.number(at, read.and_then(|whole| thousandths(&whole.to_string())))
            }
            DeValue::Float(number) => self.number(at, thousandths(number.as_str())),
            DeValue::Datetime(_) => self.number(at, Err(NumberError::NotANumber)),
            DeValue::Boolean(flag) => Data::Flag(*flag),
            DeValue::Array(items) => {
                Data::List(items.iter().map(|item| self.value(item)).collect())
            }
            DeValue::Table(table) => Data::Table(self.table(table)),
        };
        Value { at, key_at: at, data }
    }

    fn number(&mut self, at: Span, read: Result<i64, NumberError>) -> Data {
        Data::Number(read.unwrap_or_else(|fault| {
            self.report.error(at, fault.to_string());
            0
        }))
    }
}
