//! Challenges to a slow match.
