//! Many matches of a ruleset, and what they come to: win rates, each card's worth against a blank, and
//! the differences from another ruleset. The caller brings the threads.

mod comparison;
mod difference;
mod estimate;
mod rows;
mod schedule;
mod tally;
mod twins;
mod worth;

pub use comparison::{Comparison, ComparisonReport, ComparisonTally, Shift};
pub use difference::Difference;
pub use estimate::{Mean, Rate};
pub use rows::Group;
pub use schedule::{Schedule, ScheduleError};
pub use tally::{Report, Tally};
pub use twins::{Twins, TwinsError};
pub use worth::{Twin, TwinCounts, Worth, WorthReport, WorthTally};
