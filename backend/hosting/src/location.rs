//! The answer to "where does this match run?".

use uuid::Uuid;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// The match is in this node's memory, and no other node can have played on.
    Here(Uuid),
    There(Owner),
}

/// The node that runs a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    pub node_id: Uuid,
    pub url: String,
}

/// Each message is written for a player's client, apart from the cause in `Database`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LocateError {
    #[error("There is no match {0}.")]
    NoSuchMatch(Uuid),
    #[error("Match {0} was aborted, because its log is damaged.")]
    ForceAborted(Uuid),
    #[error("The log of match {0} does not replay on this node.")]
    DoesNotReplay(Uuid),
    #[error("Match {0} needs a later release than this node's; try again.")]
    TooNew(Uuid),
    #[error("The match broke, and will be loaded again soon.")]
    Resting,
    #[error("The match is moving to another node; try again.")]
    Moving,
    #[error("The match has moved to another node; try again.")]
    Moved,
    #[error("This node is full; try again.")]
    Full,
    #[error("The node is stopping; try again.")]
    Stopping,
    /// This node cannot tell which matches are still its own.
    #[error("The database is away; the match is paused. Try again.")]
    NoLease,
    #[error("{0}")]
    Database(String),
}
