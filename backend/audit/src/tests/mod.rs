//! Matches are played through a real referee, and then damaged, forged, told and compared.

mod diffs;
mod forgery;
mod seats;
mod slow;
mod stories;
mod table;
mod tampering;
mod windows;
