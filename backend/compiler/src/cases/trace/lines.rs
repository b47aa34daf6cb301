//! A trace's lines: a tree while it is recorded, and then a list in which depth shows the cause.

use std::fmt;

use crate::{
    errors::{Report, Span},
    limits::{MAX_FAILURE_TRACE_LINES, MAX_TRACE_LINES},
};

/// Deeper lines are printed at this depth, so that a loop of triggers stays on the screen.
const MAX_INDENT: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceLine {
    /// 0 for a step. Any other line was set off by the nearest one above it that is less deep.
    pub depth: usize,
    pub kind: TraceKind,
    /// An event's place in time, from 1. A trigger runs later than it fires, so lines are not in
    /// that order.
    pub number: Option<u32>,
    pub text: String,
    /// The file and the line of what this tells of.
    pub place: Option<(String, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceKind {
    /// The set-up, or one of the case's steps.
    Step,
    Event,
    /// A trigger, an ability, an aura or another text of the ruleset that runs.
    Ran,
    /// A trigger that does not fire, an effect that does nothing, or a play that is rejected.
    Skipped,
    Note,
}

impl TraceKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Event => "event",
            Self::Ran => "ran",
            Self::Skipped => "skipped",
            Self::Note => "note",
        }
    }
}

impl TraceLine {
    fn note(text: String) -> Self {
        Self { depth: 0, kind: TraceKind::Note, number: None, text, place: None }
    }
}

impl fmt::Display for TraceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:1$}", "", 2 * self.depth.min(MAX_INDENT))?;
        match (self.number, self.kind) {
            (Some(number), _) => write!(formatter, "{number}. ")?,
            (None, TraceKind::Ran) => formatter.write_str("+ ")?,
            (None, TraceKind::Skipped) => formatter.write_str("- ")?,
            (None, _) => {}
        }
        formatter.write_str(&self.text)?;
        match &self.place {
            Some((file, line)) => write!(formatter, "  ({file}:{line})"),
            None => Ok(()),
        }
    }
}

/// The start and the end of a long trace, which is what a failure shows.
pub(in crate::cases) fn abridged(mut lines: Vec<TraceLine>) -> Vec<TraceLine> {
    if lines.len() > MAX_FAILURE_TRACE_LINES {
        let (start, count) =
            (MAX_FAILURE_TRACE_LINES / 3, lines.len() + 1 - MAX_FAILURE_TRACE_LINES);
        let gap = TraceLine::note(format!("… {count} lines are left out; `--trace` shows them"));
        lines.splice(start..start + count, [gap]);
    }
    lines
}

/// An index into a [`Tree`]. A later line has a higher one.
pub(super) type LineId = usize;

struct Node {
    kind: TraceKind,
    number: Option<u32>,
    text: String,
    at: Option<Span>,
    children: Vec<LineId>,
    is_hidden: bool,
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    steps: Vec<LineId>,
    events: u32,
}

impl Tree {
    /// Whether the tree takes no more lines.
    pub fn is_full(&self) -> bool {
        self.nodes.len() >= MAX_TRACE_LINES
    }

    /// The line of the step that is running.
    pub fn step(&self) -> LineId {
        self.steps.last().copied().unwrap_or(0)
    }

    pub fn begin_step(&mut self, text: String, at: Option<Span>) {
        if !self.is_full() {
            let line = self.push(TraceKind::Step, text, at);
            self.steps.push(line);
        }
    }

    /// Returns the new line, or its parent if the tree is full.
    pub fn add(
        &mut self,
        parent: LineId,
        kind: TraceKind,
        text: String,
        at: Option<Span>,
    ) -> LineId {
        if self.is_full() {
            return parent;
        }
        let line = self.push(kind, text, at);
        self.nodes[parent].children.push(line);
        line
    }

    pub fn hide(&mut self, line: LineId) {
        self.nodes[line].is_hidden = true;
    }

    fn push(&mut self, kind: TraceKind, text: String, at: Option<Span>) -> LineId {
        let is_event = kind == TraceKind::Event;
        self.events += u32::from(is_event);
        let number = is_event.then_some(self.events);
        self.nodes.push(Node { kind, number, text, at, children: Vec::new(), is_hidden: false });
        self.nodes.len() - 1
    }

    pub fn into_lines(mut self, report: &Report) -> Vec<TraceLine> {
        let mut lines = Vec::new();
        let mut waiting: Vec<_> = self.steps.iter().rev().map(|&step| (step, 0)).collect();
        while let Some((line, depth)) = waiting.pop() {
            let mut children = std::mem::take(&mut self.nodes[line].children);
            children.retain(|&child| !self.nodes[child].is_hidden);
            // What did not fire stands next to its event, ahead of all that followed from what did.
            if self.nodes[line].kind == TraceKind::Event {
                children.sort_by_key(|&child| self.nodes[child].kind != TraceKind::Skipped);
            }
            waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            let Node { kind, number, ref mut text, at, .. } = self.nodes[line];
            let place = at.map(|at| report.locate(at, "", &None)).map(|it| (it.file, it.line));
            lines.push(TraceLine { depth, kind, number, text: std::mem::take(text), place });
        }
        if self.is_full() {
            lines.push(TraceLine::note(format!("… a trace stops after {MAX_TRACE_LINES} lines")));
        }
        lines
    }
}
