//! What a game is told.

use carom_protocol::*;

/// One of this client's commands. They count from 1, in the order submitted.
///
/// It is not the wire's `sequence_id`, which a command gets when first sent, and which passes to
/// the next command if this one fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CommandHandle(pub u32);

/// How a command ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fate {
    /// It ran in the result of this revision.
    Ran { revision: u32 },
    /// Its time came in the result of this revision, but it had no effect: what it needed was gone.
    Fizzled { revision: u32 },
    /// It is stored, and was against the rules or too late.
    Rejected { code: RejectionCode, message: String },
    /// It was a planned play, and a `Cancel` took it back.
    Cancelled,
    /// It was a `Cancel`, and took its play back.
    TookBack,
    /// It was a `StandingPass`, which now holds.
    Applied,
    /// It will never run. After `SequenceConflict`, another client has played this seat or the
    /// server has [gone back](Event::Rewound), and only the options say what stands.
    Failed(RefusalCode),
    /// It may have run: the client was turned away, or the match ended while it was too far behind.
    Unknown,
}

/// Something that happened in a match. [`Scene`](crate::Scene) adds these up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would break the programs that match on it")]
pub enum Event {
    /// The first event: what is needed to load the scene.
    Config(PreSyncConfig),
    /// A whole view to draw from scratch. It is the first view, or the results that led to it
    /// cannot be fetched, or it follows `Rewound`. A spectator has no seat. In a slow match, a seat's
    /// first view is the one that its player last saw, and every result since then follows.
    View { seat: Option<u32>, revision: u32, view: View },
    /// A result to animate, which follows the last one reported, and the view after it.
    Result { result: StepResult, view: View },
    /// The server has lost results or commands that it had reported, as when its database fails
    /// over to a replica that was behind. The game had reached revision `from`, and the server is at
    /// `to`, which is no lower if it lost only commands or has since played on.
    ///
    /// Each open command that the server lacks now fails, and a `View` follows. A fate that was
    /// told earlier is not told again, even if it no longer stands.
    Rewound { from: u32, to: u32 },
    /// What the seat may do now.
    Options(Options),
    /// The clocks, and which seats are connected.
    Status(Status),
    /// A socket is open and the events so far are up to date. It took `bytes` of config and
    /// snapshot.
    Joined { bytes: usize },
    /// The link is lost, and the client is reconnecting. Commands may still be submitted.
    Disconnected,
    /// The server has the command, after this many `sends`. There is no `ack` if a later answer
    /// came first.
    Acked { command: CommandHandle, sequence_id: u32, sends: u32, ack: Option<Ack> },
    /// The command is stored, and waits for its time.
    Planned { command: CommandHandle },
    /// The last event of a command. Each has exactly one.
    Settled { command: CommandHandle, fate: Fate },
    /// The view did not have the server's hash. A whole one follows.
    Mismatch { revision: u32 },
    /// An emote or a rematch offer from another seat.
    Signal(Signal),
    /// The answer to a request for a preview.
    Preview(Preview),
    /// The server turned away a frame that was not a command.
    Refused(Refused),
    /// The match is over, and every command is settled. Signals may still pass.
    Ended(Outcome),
    /// Every player asked for a rematch: join it.
    Paired(Paired),
    /// The last event: the client will not connect again.
    Closed(Bye),
}

/// Something that happened in a queue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum QueueEvent {
    /// The player is still waiting. It comes about once a second.
    Waiting(Waiting),
    /// The last event when there is a match: join it.
    Paired(Paired),
    /// The last event when there is none.
    Closed(Bye),
}
