//! Bounds on a ruleset's files. Those on what they describe are in `carom_rules::limits`.

pub const MAX_FILES: usize = 1_000;
/// The size of all of a ruleset's files together, with its language sheets.
pub const MAX_SOURCE_BYTES: usize = 96 << 20;
pub const MAX_NAME_BYTES: usize = 64;
/// The size of a title, a card's text, an art key or an attribute.
pub const MAX_TEXT_BYTES: usize = 2_000;
pub const MAX_EXPRESSION_BYTES: usize = 1_000;
/// Words that may be compiled in all, with each definition counted wherever it is used.
pub const MAX_WORDS: usize = 2_000_000;
/// A ruleset's own collision layers.
pub const MAX_LAYERS: usize = 24;
/// Errors that one run reports.
pub const MAX_ERRORS: usize = 200;
/// Attributes of one card or kind.
pub const MAX_ATTRIBUTES: usize = 32;
/// Test cases of one ruleset.
pub const MAX_CASES: usize = 5_000;
pub const MAX_CASE_STEPS: usize = 200;
pub const MAX_TRACE_LINES: usize = 10_000;
/// Lines of its trace that a failed case shows.
pub const MAX_FAILURE_TRACE_LINES: usize = 60;
