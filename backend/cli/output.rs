//! What every command shares: where its words go, its JSON object, its progress and its exit code.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// How often progress gets a line of its own where no bar can be drawn, as in a CI log.
const PROGRESS_LINE_EVERY: Duration = Duration::from_secs(5);

/// The outcome of a command that ran to its end. A command that could not do its work returns an
/// error, and exits with 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Exit 0.
    Passed,
    /// Exit 1: a check failed.
    Failed,
}

impl Verdict {
    pub fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// Where a command prints. A closed pipe, as after `| head`, is not an error.
#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// A line for people: on stdout, or on stderr when stdout is kept for JSON.
    pub fn say(self, line: impl Display) {
        if self.json {
            self.note(line);
        } else {
            let _ = writeln!(io::stdout(), "{line}");
        }
    }

    /// A line that is no part of the answer: always on stderr.
    pub fn note(self, line: impl Display) {
        let _ = writeln!(io::stderr(), "{line}");
    }

    /// The command's one object, printed only with `--json`. Call it once, whatever the verdict.
    pub fn object(self, object: &impl Serialize) {
        if self.json {
            let text = serde_json::to_string(object).expect("reports have text for keys");
            let _ = writeln!(io::stdout(), "{text}");
        }
    }

    /// Shows on stderr how many of `total` things, such as "matches", are done.
    pub fn progress(self, total: u64, things: &'static str) -> Progress {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {elapsed}")
            .expect("the template is valid");
        let bar = ProgressBar::new(total).with_style(style).with_message(things);
        let (alive, dropped) = mpsc::channel();
        if io::stderr().is_terminal() {
            bar.enable_steady_tick(Duration::from_millis(250));
        } else {
            let bar = bar.clone();
            thread::spawn(move || {
                while dropped.recv_timeout(PROGRESS_LINE_EVERY) == Err(RecvTimeoutError::Timeout) {
                    self.note(format_args!("{}/{total} {things}", bar.position()));
                }
            });
        }
        Progress { bar, _alive: alive }
    }

    /// Prints the error, if there is one, and gives the exit code.
    pub fn conclude(self, outcome: anyhow::Result<Verdict>) -> ExitCode {
        match outcome {
            Ok(Verdict::Passed) => ExitCode::SUCCESS,
            Ok(Verdict::Failed) => ExitCode::from(1),
            Err(error) => {
                let error = with_causes(&error);
                self.note(format_args!("error: {error}"));
                self.object(&serde_json::json!({ "error": error }));
                ExitCode::from(2)
            }
        }
    }
}

/// A progress bar, which goes away when dropped.
pub struct Progress {
    bar: ProgressBar,
    _alive: mpsc::Sender<()>,
}

impl Progress {
    /// Counts `done` more.
    pub fn advance(&self, done: u64) {
        self.bar.inc(done);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// What to type to run this program again. `ops/run` sets it when the program was started that way.
pub fn program() -> String {
    std::env::var("CAROM_PROGRAM").unwrap_or_else(|_| "carom".to_owned())
}

/// An error followed by its causes, leaving out any cause that the text already quotes.
fn with_causes(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |said, cause| {
        if said.contains(&cause) { said } else { format!("{said}: {cause}") }
    })
}

#[test]
fn each_cause_of_an_error_is_said_once() {
    let error =
        anyhow::anyhow!("disk full").context("cannot write: disk full").context("no export");
    assert_eq!(with_causes(&error), "no export: cannot write: disk full");
}
