//! Making slow matches.
