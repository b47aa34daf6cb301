//! The frame of a game: phases, the stack, zones and places, and the words that came with them.
//!
//! Each folder in `frames` is a ruleset with its cases, which `carom ruleset test FOLDER` also runs.
//! The modules try what a case cannot see: options, views, secrets and sizes.

mod frames {
    mod cases;
    mod draft;
    pub mod folder;
    mod geometry;
    mod limits;
    mod open_spiel;
    mod random_play;
    mod secrecy;
    mod table;
    mod visibility;
    mod windows;
}
