//! The bounds on a node's calls to the outside.

use std::time::Duration;

/// For fetching a key set, and for a webhook's answer.
pub const OUTBOUND_TIMEOUT: Duration = Duration::from_secs(10);
