//! Auditing slow matches.
