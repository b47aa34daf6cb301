//! The trace of a case: each event under its cause, and each trigger that did not fire, with why.

mod auras;
mod effects;
mod events;
mod happenings;
mod lines;
mod owners;
mod readings;
mod recorder;
mod rejections;
mod triggers;

pub(super) use happenings::with_keys;
pub(super) use lines::abridged;
pub use lines::{TraceKind, TraceLine};
pub(super) use recorder::Recorder;
