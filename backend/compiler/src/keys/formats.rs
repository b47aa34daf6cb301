//! The keys of a format.

use super::{NAMES, Section, Shape::Text, key, section};

#[rustfmt::skip]
pub const FORMAT: Section = section("format", &[&[
    key("title", Text, "The name that players see."),
    key("sets", NAMES, "The sets whose cards it allows. Without this key, it has every set."),
    key("banned", NAMES, "The cards and heroes that it forbids all the same."),
]]);
