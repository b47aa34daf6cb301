//! What is wrong with a ruleset, and where.

use std::{collections::BTreeMap, fmt, ops::Range};

use crate::limits::MAX_ERRORS;

/// One fault in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub file: String,
    /// The line's number, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// The line, or the part of a long line around the fault.
    pub snippet: String,
    /// The bytes of `snippet` that are at fault.
    pub marked: Range<usize>,
    pub message: String,
    /// A name that may have been meant.
    pub near: Option<String>,
}

/// At least one error, in order of file and line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Errors(pub Vec<Error>);

impl std::error::Error for Errors {}

impl fmt::Display for Errors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors: Vec<_> = self.0.iter().map(Error::to_string).collect();
        formatter.write_str(&errors.join("\n\n"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, snippet, marked, message, near } = self;
        write!(formatter, "{file}:{line}:{column}: {message}")?;
        if let Some(near) = near {
            write!(formatter, "; did you mean `{near}`?")?;
        }
        let width = |range: Range<usize>| snippet.get(range).map_or(0, |text| text.chars().count());
        let (indent, marks) =
            (" ".repeat(width(0..marked.start)), "^".repeat(width(marked.clone()).max(1)));
        write!(formatter, "\n    {snippet}\n    {indent}{marks}")
    }
}

/// Some bytes of one of a report's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

/// A file's text, kept for snippets.
struct File {
    name: String,
    text: String,
    /// The first byte of each line.
    line_starts: Vec<usize>,
}

/// Messages by where they point, each with a name that may have been meant. Text that cards share is
/// compiled once for each card, and is reported only once.
type Messages = BTreeMap<(Span, String), Option<String>>;

/// Collects errors and warnings, so that one run finds them all.
#[derive(Default)]
pub(crate) struct Report {
    files: Vec<File>,
    faults: Messages,
    warnings: Messages,
    /// The address, such as `C4`, of each cell of the sheet that a message may name.
    cells: BTreeMap<Span, String>,
}

fn has_any_at(messages: &Messages, at: Span) -> bool {
    messages.range((at, String::new())..).next().is_some_and(|((first, _), _)| *first == at)
}

impl Report {
    /// Keeps a file's text for snippets, and returns the span of its start.
    pub fn add_file(&mut self, name: &str, text: &str) -> Span {
        let later_lines = text.match_indices('\n').map(|(newline, _)| newline + 1);
        let line_starts = [0].into_iter().chain(later_lines).collect();
        self.files.push(File { name: name.to_owned(), text: text.to_owned(), line_starts });
        Span { file: self.files.len() - 1, start: 0, end: 0 }
    }

    pub fn error(&mut self, at: Span, message: impl Into<String>) {
        self.add(at, message.into(), None);
    }

    /// Reports a name that is not among the `known`, with the nearest of them. `known` is read only
    /// if the error is new and there is room for it, so it should be lazy.
    pub fn unknown<'a>(
        &mut self,
        at: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        if self.faults.len() < MAX_ERRORS {
            let name: String = name.chars().take(80).collect();
            let fault = (at, format!("unknown {what} `{name}`"));
            self.faults.entry(fault).or_insert_with(|| nearest(&name, known));
        }
    }

    /// Whether there is room for another error, and none points there yet.
    pub fn takes_error_at(&self, at: Span) -> bool {
        self.faults.len() < MAX_ERRORS && !has_any_at(&self.faults, at)
    }

    pub fn warn(&mut self, at: Span, message: impl Into<String>) {
        self.warn_near(at, message, None);
    }

    /// Warns, with a name that may have been meant.
    pub fn warn_near(&mut self, at: Span, message: impl Into<String>, near: Option<String>) {
        if self.warnings.len() < MAX_ERRORS {
            self.warnings.entry((at, message.into())).or_insert(near);
        }
    }

    pub fn is_warned_of(&self, at: Span) -> bool {
        has_any_at(&self.warnings, at)
    }

    /// The warnings, in order of file and line.
    pub fn warnings(&self) -> Vec<Error> {
        self.locate_all(&self.warnings)
    }

    fn locate_all(&self, messages: &Messages) -> Vec<Error> {
        messages.iter().map(|((at, message), near)| self.locate(*at, message, near)).collect()
    }

    pub fn name_cell(&mut self, at: Span, address: String) {
        self.cells.insert(at, address);
    }

    pub fn add(&mut self, at: Span, message: String, near: Option<String>) {
        if self.faults.len() < MAX_ERRORS {
            self.faults.entry((at, message)).or_insert(near);
        }
    }

    pub fn file_name(&self, at: Span) -> &str {
        &self.files[at.file].name
    }

    /// The number, from 1, of the line on which the span starts.
    pub fn line(&self, at: Span) -> usize {
        self.files[at.file].line_starts.partition_point(|&start| start <= at.start)
    }

    pub fn has_errors(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn fail_if_errors(&mut self) -> Result<(), Errors> {
        if self.faults.is_empty() { Ok(()) } else { Err(self.errors()) }
    }

    pub fn errors(&mut self) -> Errors {
        Errors(self.locate_all(&self.faults))
    }

    pub fn locate(&self, at: Span, message: &str, near: &Option<String>) -> Error {
        const CONTEXT_BYTES: usize = 80;
        let File { name, text, line_starts } = &self.files[at.file];
        let start = text.floor_char_boundary(at.start);
        let line = self.line(Span { start, ..at });
        let line_start = line_starts[line - 1];
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES).max(line_start));
        let ahead = &text[start..text.floor_char_boundary(start + 2 * CONTEXT_BYTES)];
        let to = start + ahead.find(['\r', '\n']).unwrap_or(ahead.len());
        Error {
            file: name.clone(),
            line,
            column: text[line_start..start].chars().count() + 1,
            snippet: text[from..to].replace(|letter: char| letter.is_ascii_control(), " "),
            marked: start - from..text.floor_char_boundary(at.end.clamp(start, to)) - from,
            message: match self.cells.get(&at) {
                Some(address) => format!("cell {address}: {message}"),
                None => message.to_owned(),
            },
            near: near.clone(),
        }
    }
}

/// The known name that is fewest edits away, if it is near enough. A tie goes to the first by name.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let (name, mut most) = (name.to_lowercase(), (name.len() / 3).max(1));
    let (letters, mut best) = (letters_of(&name), None);
    for known in known {
        if known.is_empty() || known.len().abs_diff(name.len()) > most {
            continue;
        }
        // Each letter that only one of the two has takes an edit. This rules most names out cheaply.
        let others = letters_of(known);
        if (letters & !others).count_ones().max((others & !letters).count_ones()) as usize > most {
            continue;
        }
        let found = (strsim::osa_distance(&name, known), known);
        if found.0 <= most && best.is_none_or(|best| found < best) {
            (most, best) = (found.0, Some(found));
        }
    }
    best.map(|(_, near)| near.to_owned())
}

/// A bit for each ASCII character in the text.
fn letters_of(text: &str) -> u128 {
    text.bytes().filter(u8::is_ascii).fold(0, |bits, letter| bits | 1 << letter)
}
