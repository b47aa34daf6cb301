//! What is wrong with a ruleset, and where.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Range,
};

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

/// Collects errors and warnings, so that one run finds them all.
#[derive(Default)]
pub(crate) struct Report {
    files: Vec<(String, String)>,
    faults: Vec<(Span, String, Option<String>)>,
    warnings: BTreeSet<(Span, String)>,
    /// The address, such as `C4`, of each cell of the sheet that a message may name.
    cells: BTreeMap<Span, String>,
}

impl Report {
    /// Keeps a file's text for snippets, and returns the span of its start.
    pub fn add_file(&mut self, name: &str, text: &str) -> Span {
        self.files.push((name.to_owned(), text.to_owned()));
        Span { file: self.files.len() - 1, start: 0, end: 0 }
    }

    pub fn error(&mut self, at: Span, message: impl Into<String>) {
        self.add(at, message.into(), None);
    }

    /// Reports a name that is not among the `known`, with the nearest of them.
    pub fn unknown<'a>(
        &mut self,
        at: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        if self.faults.len() < MAX_ERRORS {
            let name: String = name.chars().take(80).collect();
            self.add(at, format!("unknown {what} `{name}`"), nearest(&name, known));
        }
    }

    /// Text that cards share is compiled once for each card, and is warned of only once.
    pub fn warn(&mut self, at: Span, message: impl Into<String>) {
        if self.warnings.len() < MAX_ERRORS {
            self.warnings.insert((at, message.into()));
        }
    }

    /// The warnings, in order of file and line.
    pub fn warnings(&self) -> Vec<Error> {
        self.warnings.iter().map(|(at, message)| self.locate(*at, message, &None)).collect()
    }

    pub fn name_cell(&mut self, at: Span, address: String) {
        self.cells.insert(at, address);
    }

    pub fn add(&mut self, at: Span, message: String, near: Option<String>) {
        // Text that cards share is compiled once for each card, so the same fault may be reported
        // again.
        let fault = (at, message, near);
        if self.faults.len() < MAX_ERRORS && !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    pub fn file_name(&self, at: Span) -> &str {
        &self.files[at.file].0
    }

    pub fn has_errors(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn fail_if_errors(&mut self) -> Result<(), Errors> {
        if self.faults.is_empty() { Ok(()) } else { Err(self.errors()) }
    }

    pub fn errors(&mut self) -> Errors {
        self.faults.sort();
        Errors(
            self.faults.iter().map(|(at, message, near)| self.locate(*at, message, near)).collect(),
        )
    }

    pub fn locate(&self, at: Span, message: &str, near: &Option<String>) -> Error {
        const CONTEXT_BYTES: usize = 80;
        let (file, text) = &self.files[at.file];
        let start = text.floor_char_boundary(at.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES).max(line_start));
        let to = text.floor_char_boundary((start + 2 * CONTEXT_BYTES).min(line_end));
        Error {
            file: file.clone(),
            line: text[..start].matches('\n').count() + 1,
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

pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let (name, most) = (name.to_lowercase(), (name.len() / 3).max(1));
    let known = known
        .into_iter()
        .filter(|known| !known.is_empty() && known.len().abs_diff(name.len()) <= most);
    let (distance, near) = known.map(|known| (strsim::osa_distance(&name, known), known)).min()?;
    (distance <= most).then(|| near.to_owned())
}
