//! Events and names in plain English, for the audit's stories and for the traces of test cases.

mod events;
mod names;

pub use events::describe_event;
pub use names::*;
