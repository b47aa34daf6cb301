//! What a referee asks its node to do.

use std::collections::VecDeque;

use carom_protocol as wire;
use carom_rules::Seat;

use crate::{Frame, Job};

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
    /// Record an incident, for support and metrics.
    Incident(SeatIncident),
    /// A step's results were sent, after waiting this long for their commit.
    ResultsSent {
        waited_ms: i64,
    },
    /// Every seat wants another match. Make one, and announce it with `Referee::send_to_seat`.
    Rematch,
}

/// Something that happened to a seat and is not in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatIncident {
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

/// The outputs and jobs that the node has yet to fetch, oldest first.
#[derive(Default)]
pub(crate) struct Outbox {
    outputs: VecDeque<Output>,
    jobs: Vec<Job>,
}

impl Outbox {
    pub fn push(&mut self, output: Output) {
        self.outputs.push_back(output);
    }

    pub fn send(&mut self, socket: SocketId, frame: impl Into<Frame>) {
        self.push(Output::Send { socket, frame: frame.into() });
    }

    pub fn pop(&mut self) -> Option<Output> {
        if self.outputs.is_empty() {
            // An idle match then holds no buffer, and the next one comes from memory that is cached.
            self.outputs = VecDeque::new();
        }
        self.outputs.pop_front()
    }

    pub fn push_job(&mut self, job: Job) {
        self.jobs.insert(0, job);
    }

    pub fn pop_job(&mut self) -> Option<Job> {
        self.jobs.pop()
    }
}
