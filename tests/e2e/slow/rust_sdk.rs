//! The Rust SDK in slow matches.
