//! What a referee asks its node to do.

use carom_protocol as wire;
use carom_rules::Seat;

use crate::Frame;

/// The node's name for a socket. It is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SocketId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Send {
        socket: SocketId,
        frame: Frame,
    },
    /// Send `bye`, then close. The referee has already forgotten the socket.
    Close {
        socket: SocketId,
        bye: wire::Bye,
    },
    Note(Note),
    /// A step was shown this long after it was due.
    Shown {
        waited_ms: i64,
    },
    /// Both seats want another match; tell them of it with `Referee::send_to_seat`.
    Rematch,
}

/// Something that happened to a seat outside the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    pub at: i64,
    pub seat: Seat,
    pub incident: Incident,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incident {
    Joined,
    /// With the server's reason, if it was the server that closed the socket.
    Dropped(Option<wire::ByeReason>),
    Repeated {
        sequence_id: u32,
    },
    Refused {
        sequence_id: u32,
        code: wire::RefusalCode,
    },
    /// The client says that its view had the wrong hash.
    Mismatch {
        revision: u32,
    },
}
