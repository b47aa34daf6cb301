//! Compiles a ruleset, and shows what is wrong with it: drawn for people, and listed for programs.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use carom_compiler::{
    Compilation, Error, Errors, LanguageStatus, Sources, compile_fully, limit_warnings,
    limits::MAX_ERRORS, lookahead_warnings,
};
use carom_rules::{LimitsReached, Ruleset};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, Severity, SourceCode, SourceSpan, SpanContents,
};
use serde_json::{Value, json};

use crate::output::Output;

/// The `--deny-warnings` flag.
#[derive(Clone, Copy, clap::Args)]
pub struct WarningArgs {
    /// Exit 1 if there is any warning
    #[arg(long)]
    deny_warnings: bool,
}

impl WarningArgs {
    /// Whether the command may pass with these findings' warnings. If it may not, this says so.
    pub fn allow(self, findings: &Findings, output: Output) -> bool {
        let is_denied = self.deny_warnings && !findings.warnings.is_empty();
        if is_denied {
            let warnings = counted(findings.warnings.len(), "warning");
            output.note(format_args!("{warnings}, and --deny-warnings allows none."));
        }
        !is_denied
    }
}

/// What came of compiling. There is a ruleset unless the ruleset itself has errors.
pub struct Findings {
    pub ruleset: Option<Ruleset>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    pub languages: Vec<LanguageStatus>,
}

impl Findings {
    pub fn of(sources: &Sources) -> Self {
        match compile_fully(sources) {
            Ok(Compilation { ruleset, warnings, languages }) => {
                Self { ruleset: Some(ruleset), errors: Vec::new(), warnings, languages }
            }
            Err(errors) => Self::failed(errors),
        }
    }

    pub fn failed(errors: Errors) -> Self {
        Self { ruleset: None, errors: errors.0, warnings: Vec::new(), languages: Vec::new() }
    }

    pub fn show(&self, dir: &Path, output: Output) {
        self.warnings.iter().for_each(|it| output.note(drawn(it, Severity::Warning, dir)));
        if self.warnings.len() == MAX_ERRORS {
            output.note(format_args!("There may be more than those {MAX_ERRORS} warnings."));
        }
        self.errors.iter().for_each(|it| output.note(drawn(it, Severity::Error, dir)));
        match self.errors.len() {
            0 => {}
            MAX_ERRORS => output.note(format_args!("Those are the first {MAX_ERRORS} errors.")),
            count => output.note(format_args!("{}.", counted(count, "error"))),
        }
    }

    /// Shows a warning for each limit that playing the ruleset reached, and adds it to the others.
    pub fn warn_of_limits(
        &mut self,
        sources: &Sources,
        reached: &LimitsReached,
        dir: &Path,
        output: Output,
    ) {
        let Some(ruleset) = &self.ruleset else { return };
        self.add_warnings(limit_warnings(sources, ruleset, reached), dir, output);
    }

    /// Likewise for what misleads `lookahead`. It is for a command in which that bot plays.
    pub fn warn_of_lookahead(&mut self, sources: &Sources, dir: &Path, output: Output) {
        let Some(ruleset) = &self.ruleset else { return };
        self.add_warnings(lookahead_warnings(sources, ruleset), dir, output);
    }

    fn add_warnings(&mut self, warnings: Vec<Error>, dir: &Path, output: Output) {
        for warning in warnings {
            output.note(drawn(&warning, Severity::Warning, dir));
            self.warnings.push(warning);
        }
    }

    /// The keys that every `carom ruleset` command's object has.
    pub fn object(&self) -> Value {
        json!({
            "name": self.ruleset.as_ref().map(Ruleset::name),
            "hash": self.ruleset.as_ref().map(|ruleset| hex::encode(ruleset.hash())),
            "needs_engine_version": self.ruleset.as_ref().map(Ruleset::engine_version),
            "errors": listed(&self.errors),
            "warnings": listed(&self.warnings),
        })
    }
}

/// Such as "1 card" or "3 cards".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub fn listed(errors: &[Error]) -> Value {
    let one = |Error { file, line, column, snippet, message, near, .. }: &Error| {
        json!({
            "file": file, "line": line, "column": column,
            "message": message, "snippet": snippet, "near": near,
        })
    };
    errors.iter().map(one).collect()
}

pub fn drawn(error: &Error, severity: Severity, dir: &Path) -> String {
    // Control characters are replaced, so that a file's text cannot control the terminal.
    let plain = |text: &str| text.replace(char::is_control, " ");
    let hint = error.near.as_ref().map(|near| format!("did you mean `{}`?", plain(near)));
    let diagnostic = MietteDiagnostic::new(plain(&error.message))
        .with_severity(severity)
        .with_label(LabeledSpan::new_with_span(hint, error.marked.clone()));
    let path = plain(&dir.join(&error.file).to_string_lossy());
    let report = miette::Report::new(diagnostic).with_source_code(Snippet(path, error.clone()));

    let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let theme =
        if in_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let mut text = String::new();
    match handler.render_report(&mut text, report.as_ref()) {
        Ok(()) => text,
        Err(_) => error.to_string(),
    }
}

/// A path, and the one line of it that an error keeps.
struct Snippet(String, Error);

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Self(path, Error { snippet, line, column, .. }) = self;
        let (bytes, whole) = (snippet.as_bytes(), (0..snippet.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(
            path.clone(),
            bytes,
            whole,
            line - 1,
            column - 1,
            1,
        )))
    }
}
