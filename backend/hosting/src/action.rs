//! What hosting asks its driver to do, and what it reports.

use carom_protocol::Bye;
use carom_referee::Referee;
use uuid::Uuid;

use crate::{
    location::{LocateError, Location},
    request::{DatabaseError, Request},
};

/// The driver carries these out in order. `C` is its handle to a caller of `Hosting::locate`.
pub enum Action<C> {
    /// Start the request, and pass its reply to `Hosting::handle_reply` whenever that comes.
    Request(Request),
    /// Run this match from now on, and wake it at once.
    Start {
        match_id: Uuid,
        referee: Box<Referee>,
    },
    /// Pass this to the match's `Referee::handle_outage`.
    SetOutage {
        match_id: Uuid,
        outage: bool,
    },
    /// Close the match's sockets with `bye`, and drop the match from memory.
    Close {
        match_id: Uuid,
        bye: Bye,
    },
    /// Tell a caller of `Hosting::locate` where its match runs.
    Answer {
        caller: C,
        location: Result<Location, LocateError>,
    },
    /// The node's matches are free for other nodes. Stop accepting connections, so that clients who
    /// are sent away do not come straight back, and then call `Hosting::handle_port_closed`.
    ClosePort,
    Report(Event),
}

/// Something for the node's own log and metrics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    DatabaseAway(DatabaseError),
    DatabaseBack,
    /// Other nodes still have the database, so this node gives its players up to them.
    CutOff,
    /// A live match was loaded in mid-play, from this many entries.
    TakenOver {
        match_id: Uuid,
        entries: usize,
    },
    /// Another node has taken a match that was running here.
    Lost(Uuid),
    /// A running match got a strike.
    Broke {
        match_id: Uuid,
        why: &'static str,
    },
    /// A match's log does not replay here. That is a strike, unless the match has ended.
    DoesNotReplay {
        match_id: Uuid,
        why: String,
        is_strike: bool,
    },
    /// A match is left for a node of a later release.
    TooNew {
        match_id: Uuid,
        why: String,
    },
    /// A match that has used up its strikes was loaded only to append an abort.
    Aborted(Uuid),
    /// A match to which not even an abort can be appended was ended with no end entry.
    ForceAborted(Uuid),
    /// A caller was told that the node is full.
    TurnedAway,
    CannotListOwned(DatabaseError),
    CannotListVacant(DatabaseError),
    NotAdopted {
        match_id: Uuid,
        error: LocateError,
    },
    /// The node is stopping with entries that are not stored.
    FlushTimedOut,
    CannotRelease(DatabaseError),
}
