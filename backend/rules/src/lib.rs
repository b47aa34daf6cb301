//! The rules of play: a compiled [`Ruleset`], the [`State`] of a match, the [`step()`] that
//! changes it, and what each [`Viewer`] is told.
//!
//! No card or game is named here. The crate has no I/O, clock, float or ambient randomness, so the
//! same ruleset, setup and inputs give the same states on any CPU.
//!
//! The modules lie in layers, and none uses one above it. From the bottom: the stored form
//! (`compiled`), typed `nodes`, the `ruleset`, the `state`, the `evaluator` of expressions, the
//! checks of decks and plays, the `step`, and what is built on steps, such as `setup` and
//! `preview`.

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

mod arena;
mod blanks;
pub mod compiled;
mod deck;
mod dice;
mod engine;
mod evaluator;
mod format;
mod format_lookup;
mod from_view;
mod grid;
pub mod imagine;
mod languages;
pub mod limits;
mod limits_reached;
mod live_values;
mod load;
mod nodes;
mod options;
mod preview;
mod probe;
mod ruleset;
mod scenario;
mod script;
mod seat;
mod seating;
mod setup;
mod state;
mod step;
mod tags;
pub mod trace;
pub mod turn_flow;
mod usage;
mod viewer;
pub mod wording;
mod work;

pub use blanks::BLANK;
pub use carom_physics::Meter;
pub use deck::DeckError;
pub use engine::{ENGINE_VERSION, Engine, knows_engine};
pub use format::Format;
pub use format_lookup::UnknownFormat;
pub use languages::broader_tags;
pub use limits_reached::{Limit, LimitReached, LimitsReached};
pub use load::LoadError;
pub use options::{Rejection, first_play};
pub use preview::{preview, preview_metered};
pub use probe::Member;
pub use ruleset::Ruleset;
pub use scenario::ScenarioInfo;
pub use script::scripted_play;
pub use seat::{PerSeat, Seat, SeatSet, SeatSetIter};
pub use seating::{SeatingError, dealt_round, team_sizes};
pub use setup::{GivenNumber, Setup, SetupError};
pub use state::{Dump, DumpLine, State};
pub use step::{CommandFate, Input, Step, step, step_metered, step_watched};
pub use usage::Usage;
pub use viewer::Viewer;
