//! Every command that one seat has sent, kept so that a repeat gets the same answers again.

use carom_protocol as wire;
use carom_rules::Rejection;

/// What has become of a command.
#[derive(Debug)]
pub(crate) enum CommandStatus {
    /// It waits in the queue, or behind a choice inside the rules.
    Pending,
    /// A cancel, or the play that it took back.
    Withdrawn,
    Rejected(Box<Rejection>),
    Resolved {
        revision: u32,
        fizzled: bool,
    },
}

#[derive(Debug)]
pub(crate) struct LoggedCommand {
    pub turn: u32,
    pub action: wire::CommandAction,
    pub arrival: i64,
    pub predicted: i64,
    pub status: CommandStatus,
}

#[derive(Debug, Default)]
pub(crate) struct SeatCommands {
    /// Command `n` is at index `n - 1`.
    commands: Vec<LoggedCommand>,
    pub sent_this_turn: u32,
}

impl SeatCommands {
    pub fn get(&self, sequence_id: u32) -> Option<&LoggedCommand> {
        self.commands.get(sequence_id.checked_sub(1)? as usize)
    }

    pub fn last_predicted(&self) -> i64 {
        self.commands.last().map_or(i64::MIN, |command| command.predicted)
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
        self.sent_this_turn += 1;
    }
}
