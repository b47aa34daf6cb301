//! Every command that one seat has sent, kept so that a repeat gets the same answers again.

use std::hash::{DefaultHasher, Hash, Hasher};

use carom_log::payload;
use carom_protocol as wire;
use carom_rules::Rejection;

/// What has become of a command.
#[derive(Debug)]
pub(crate) enum CommandStatus {
    /// It waits in the queue, or behind a choice inside the rules.
    Pending,
    /// It will be in no step: a standing pass, a cancel, or the play that the cancel took back.
    NeedsNoStep,
    Rejected(Box<Rejection>),
    Resolved {
        revision: u32,
        fizzled: bool,
    },
}

/// A hash of what a command asks for, by which a repeat is told from another command with the same
/// id. A match keeps this for each command, and not the action, which is ten times as large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CommandDigest(u64);

impl CommandDigest {
    pub fn new(turn: u32, window: u32, action: &wire::CommandAction) -> Self {
        let mut hasher = DefaultHasher::new();
        (turn, window, action).hash(&mut hasher);
        Self(hasher.finish())
    }

    pub fn of(command: &payload::Command) -> Self {
        Self::new(command.turn, command.window, &command.action)
    }
}

#[derive(Debug)]
pub(crate) struct LoggedCommand {
    pub digest: CommandDigest,
    pub arrival: i64,
    pub predicted: i64,
    pub status: CommandStatus,
}

#[derive(Debug, Default)]
pub(crate) struct SeatCommands {
    /// Command `n` is at index `n - 1`.
    commands: Vec<LoggedCommand>,
    /// In a game with no phases, the window is the turn.
    pub sent_this_window: u32,
    /// Those that count towards the limit of commands in a match.
    pub counted: u32,
}

impl SeatCommands {
    pub fn get(&self, sequence_id: u32) -> Option<&LoggedCommand> {
        self.commands.get(sequence_id.checked_sub(1)? as usize)
    }

    pub fn last(&self) -> Option<&LoggedCommand> {
        self.commands.last()
    }

    pub fn last_predicted(&self) -> i64 {
        self.last().map_or(i64::MIN, |command| command.predicted)
    }

    /// # Panics
    /// If the seat has sent no such command.
    pub(super) fn get_mut(&mut self, sequence_id: u32) -> &mut LoggedCommand {
        &mut self.commands[sequence_id as usize - 1]
    }

    pub(super) fn push(&mut self, command: LoggedCommand) {
        if self.commands.len() == self.commands.capacity() {
            // Growing by doubling would waste a kibibyte or two in every match.
            self.commands.reserve_exact(4 + self.commands.len() / 8);
        }
        self.commands.push(command);
        self.sent_this_window += 1;
    }
}
