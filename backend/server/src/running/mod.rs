//! The matches that this node runs: finding them, loading them, and driving their referees.

mod alarms;
mod driver;
mod load;
mod locate;
mod registry;
mod strikes;
mod sweep;

pub(crate) use alarms::{Alarms, keep_time};
pub(crate) use driver::Running;
pub(crate) use load::unreplayable;
pub(crate) use locate::{Located, Owner, locate};
pub(crate) use registry::Registry;
pub(crate) use strikes::Strikes;
pub(crate) use sweep::sweep;
