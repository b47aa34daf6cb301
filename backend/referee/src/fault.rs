//! The ways in which a log can fail to replay.

/// Why an entry cannot follow those before it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the entry is missing")]
    Missing,
    #[error("the chain does not match the entry's columns and the entries before it")]
    Chain,
    #[error("the entry belongs to another match")]
    OtherMatch,
    #[error("an entry of kind '{0}' cannot stand here")]
    Misplaced(&'static str),
    #[error("the payload cannot be read: {0}")]
    Payload(String),
    #[error("it needs {what} version {version}, which this release does not know; upgrade Carom")]
    Newer { what: &'static str, version: u32 },
    #[error("the ruleset is not the one that the match pins")]
    OtherRuleset,
    #[error("the match cannot start: {0}")]
    Setup(String),
    #[error("server_timestamp is earlier than that of the entry before")]
    TimeRunsBackwards,
    #[error("the command's {0} is missing or wrong")]
    CommandField(&'static str),
    #[error("the log says that the command was {logged}, but on replay it is {replayed}")]
    Verdict { logged: String, replayed: String },
    #[error("the step names command {sequence_id} of seat {seat}, which is not waiting to run")]
    NotWaiting { seat: u32, sequence_id: u32 },
    #[error("the step's cause does not fit its commands, its seats or the state")]
    Cause,
    #[error("the state hash is {logged:016x} in the log, but {replayed:016x} on replay")]
    StateHash { logged: u64, replayed: u64 },
    #[error("seat {0} cannot arrive here: it is no player's, or it has come already")]
    Arrival(u32),
    #[error(
        "the departure of seat {0} does not follow from the entries before it and the match's on_leave"
    )]
    Departure(u32),
    #[error("the departure of seat {0}, which follows from the entries before, is missing")]
    DepartureMissing(u32),
    #[error(
        "the extension is not for a past span that the clock ran through, or has the wrong deadline"
    )]
    Extension,
    #[error("the end entry does not say what the replay ends with")]
    Ending,
    /// This is no fault of the log. A caller that gives a limited meter tries again with more.
    #[error("the replay has used up the work that it was allowed")]
    OutOfWork,
    /// Nor is this.
    #[error("the results up to here are over {0} bytes")]
    TooLarge(usize),
}
