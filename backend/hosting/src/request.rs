//! The slow work that hosting asks for, nearly all of it in the database, and the replies.

use uuid::Uuid;

use crate::{
    load::{Load, LoadError, LoadedMatch},
    location::Owner,
};

/// Each request must get exactly one [`Reply`], and each names the reply that it expects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Extend this node's lease. See [`Reply::Renewed`].
    RenewLease,
    /// Ask the nodes at these URLs whether they are ready. See [`Reply::AnyPeerReady`].
    ProbePeers(Vec<String>),
    /// Become a live match's owner, unless another node has a right to it. See [`Reply::Claimed`].
    Claim { match_id: Uuid, claimant: Claimant },
    /// See [`Reply::Whereabouts`].
    Whereabouts(Uuid),
    /// Read a match's log and its ruleset, and replay them with [`Load::open`]. See [`Reply::Loaded`].
    Load(Load),
    /// Give up one match, so that any node may claim it. See [`Reply::Disowned`].
    Disown(Uuid),
    /// End one of this node's matches as aborted, with no end entry. See [`Reply::ForceAborted`].
    ForceAbort(Uuid),
    /// List the live matches that the database gives to this node. See [`Reply::Owned`].
    ListOwned,
    /// List unfinished matches that no node runs, but of the parked ones only those that are due. See [`Reply::Vacant`].
    ListVacant { engine_version: u32, limit: u32 },
    /// Wait until `WriterQueue::is_flushed`. See [`Reply::Flushed`].
    Flush,
    /// Give up all of this node's matches and its lease. See [`Reply::Released`].
    Release,
}

pub enum Reply {
    Renewed(Result<RenewedLease, DatabaseError>),
    AnyPeerReady(bool),
    /// Whether this node is now the owner.
    Claimed(Uuid, Result<bool, DatabaseError>),
    Whereabouts(Uuid, Result<Whereabouts, DatabaseError>),
    Loaded(Uuid, Result<LoadedMatch, LoadError>),
    Disowned(Uuid, Result<(), DatabaseError>),
    /// Whether the match was still this node's to end.
    ForceAborted(Uuid, Result<bool, DatabaseError>),
    Owned(Result<Vec<Uuid>, DatabaseError>),
    Vacant(Result<Vec<Uuid>, DatabaseError>),
    Flushed,
    Released(Result<(), DatabaseError>),
}

/// Why a statement gave no result. The statement may have run all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DatabaseError(pub String);

/// Tells one run of one database server from every other, so it changes at a failover or a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrimaryId(pub i64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenewedLease {
    /// The server that stored the renewal.
    pub primary: PrimaryId,
    /// The URLs of some other nodes, live or lately so, to be asked once the database cannot be.
    pub peers: Vec<String>,
}

/// A node that asks to own a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claimant {
    pub node_id: Uuid,
    /// The newest engine version that the node can replay.
    pub engine_version: u32,
    /// The primary, if any, on which the node may take a match whose owner's lease has expired. On
    /// a newer one, a lease may look expired only because its last renewals were lost.
    pub may_claim_expired_on: Option<PrimaryId>,
}

/// Who runs a match, according to the database.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    /// The match is live, and its owner's lease holds.
    Owned(Owner),
    /// The match is live, and has no owner or one whose lease has expired.
    Vacant {
        engine_version: u32,
    },
    Ended,
    NoSuchMatch,
}
