//! A test case in its compiled form, which `build` makes and `cases` runs. A node here is an index
//! into the nodes of the ruleset that the case was compiled with.

use carom_protocol::{Deck, Point, RejectionCode};
use carom_rules::{
    Seat, Viewer,
    compiled::{EventName, Type},
};

use crate::{errors::Span, source_map::SourceMap};

pub(crate) struct CompiledCases {
    /// In order of file and line.
    pub cases: Vec<Case>,
    /// Of the ruleset, for the cases' traces.
    pub map: SourceMap,
}

pub(crate) struct Case {
    pub name: String,
    pub at: Span,
    pub start: CaseStart,
    /// The items of `do`, then the case's own checks.
    pub actions: Vec<(Span, CaseAction)>,
}

pub(crate) struct CaseStart {
    /// The name of the scenario that sets up the case's board.
    pub scenario: String,
    pub seed: u32,
    /// The deck that each seat brings. Empty unless the case starts from the deal.
    pub decks: Vec<Deck>,
    pub format: Option<String>,
}

pub(crate) enum CaseAction {
    Play(CasePlay),
    /// Passes in each window until the turn is over.
    EndTurn,
    /// Every seat that the open window waits for passes.
    PassAll,
    Pass(CasePass),
    Pick {
        seat: Option<Seat>,
        picks: Vec<Pick>,
    },
    Timeout,
    Concede(Seat),
    Expect(Vec<Expectation>),
    Events(EventCheck),
    Views(Vec<ViewCheck>),
    May(Attempt),
    Winner(Winner),
    /// The rank of each seat.
    Ranks(Vec<u32>),
}

#[derive(Clone, Copy)]
pub(crate) enum Winner {
    /// This seat has won, alone or with its team.
    Seat(Seat),
    Draw,
    /// Every seat has lost.
    Nobody,
}

#[derive(Clone, Copy)]
pub(crate) struct CasePass {
    pub seat: Seat,
    pub rejected: Option<RejectionCode>,
}

/// A command that is judged and not made.
pub(crate) enum Attempt {
    Play(CasePlay),
    Pass(CasePass),
}

pub(crate) struct EventCheck {
    /// In order, with any others between them.
    pub happens: Vec<EventPattern>,
    pub never: Vec<EventPattern>,
    /// Otherwise it is a step, and covers the events since the last such step.
    pub is_of_whole_case: bool,
}

pub(crate) struct EventPattern {
    pub at: Span,
    pub name: EventName,
    /// As a trigger's.
    pub about: Option<u32>,
    pub amount: Option<i32>,
    /// The node of its `of`, `by` and `if` together, or 0.
    pub condition: u32,
}

/// That a viewer is shown the face of each member of a set, or of none.
pub(crate) struct ViewCheck {
    pub at: Span,
    pub viewer: Viewer,
    pub node: u32,
    pub is_shown: bool,
}

#[derive(Default)]
pub(crate) struct CasePlay {
    pub seat: Option<Seat>,
    /// The node of a set of printed cards or entities.
    pub card: u32,
    /// Empty to play the card itself.
    pub ability: String,
    /// Empty for the first that is open.
    pub mode: String,
    /// For each target, the node of a set.
    pub targets: Vec<u32>,
    pub lane: u32,
    pub aim: Option<Point>,
    /// `None` pays the least.
    pub paid: Option<u32>,
    pub slot: u32,
    pub cell: u32,
    pub place: Option<Point>,
    pub rejected: Option<RejectionCode>,
    pub fizzles: bool,
}

/// One pick of an answer to a choice.
pub(crate) enum Pick {
    /// The candidate at this position, counted from 1.
    Position(u32),
    /// The first candidate in a set, given by its node.
    Among(u32),
    Number(i32),
    Cell(u32),
}

pub(crate) struct Expectation {
    pub at: Span,
    pub text: String,
    pub node: u32,
    /// What the condition compares or joins. A failure shows the value of each.
    pub operands: Vec<Operand>,
}

pub(crate) struct Operand {
    pub text: String,
    pub node: u32,
    pub value_type: Type,
}

/// A rejection code as a case names it.
pub(crate) fn rejection_name(code: RejectionCode) -> String {
    code.as_str_name().trim_start_matches("REJECTION_CODE_").to_lowercase()
}
