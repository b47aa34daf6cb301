//! Matches whose rules take long to run.
