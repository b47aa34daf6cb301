//! A test case in its compiled form, which `build` makes and `cases` runs. A node here is an index
//! into the nodes of the ruleset that the case was compiled with.

use carom_protocol::{Point, RejectionCode};
use carom_rules::{Seat, compiled::Type};

use crate::errors::Span;

pub(crate) struct Case {
    pub name: String,
    pub at: Span,
    /// The name of the scenario that sets up the case's board.
    pub scenario: String,
    pub seed: u32,
    /// The items of `do`, then the case's own `expect`, `winner` and `ranks`.
    pub actions: Vec<(Span, CaseAction)>,
}

pub(crate) enum CaseAction {
    Play(CasePlay),
    /// Passes in each window until the turn is over.
    EndTurn,
    /// Every seat that the open window waits for passes.
    PassAll,
    Pass {
        seat: Seat,
        rejected: Option<RejectionCode>,
    },
    Pick {
        seat: Option<Seat>,
        picks: Vec<Pick>,
    },
    Timeout,
    Concede(Seat),
    Expect(Vec<Expectation>),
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
