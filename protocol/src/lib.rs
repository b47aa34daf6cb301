//! The messages that Carom's servers and clients exchange, and the few computations that both
//! ends must do alike: applying a delta, hashing a view, reading a path and filling in a text.
//!
//! The .proto files in `carom/v1` are the reference. This crate does no I/O and knows no rules.

mod catalogue;
mod encoding;
mod frames;
mod further_targets;
mod json;
mod level;
mod path;
mod placings;
mod play;
mod seats;
mod text;
mod view;

#[allow(clippy::all, reason = "generated code")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/carom.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/carom.v1.serde.rs"));

    /// For the serializers that build.rs edits.
    fn is_default<T: Default + PartialEq>(value: &T) -> bool {
        *value == T::default()
    }
}

pub use encoding::{DecodeError, Encoding};
pub use further_targets::{FurtherTargets, TooManyTargets};
pub use generated::*;
pub use level::Level;
pub use path::Keyframe;
pub use placings::{Placings, TooManySeats};
pub use text::TextSpan;
pub use view::UnknownEntity;

/// The .proto files as an encoded `FileDescriptorSet`, comments included, for code generators.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

// prost picks a message's derives by its fields, so a new field could take away what programs use.
const _: () = {
    const fn is_hashable<T: Eq + std::hash::Hash>() {}
    const fn is_copy<T: Copy>() {}
    is_hashable::<(Entity, SeatView, PlayOption, Command, Candidate, GameEvent, Outcome)>();
    is_copy::<(Play, PlannedPlay, PreviewRequest, Candidate, GameEvent, Outcome)>();
};
