//! Warnings for the tools that play a ruleset. Compiling alone gives none of these.

mod limits;
mod lookahead;

pub use limits::limit_warnings;
pub use lookahead::lookahead_warnings;
