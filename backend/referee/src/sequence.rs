//! The checks that a command passes before it takes its place in its seat's sequence.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, RefusalCode, command_action::Kind};
use prost::Message;

use crate::{
    limits::{MAX_COMMAND_BYTES, MAX_SKEW_MS, MAX_UNCOMMITTED_COMMANDS},
    refusal::Refusal,
};

/// Commands that arrived ahead of their place in the sequence. They belong to a socket and not to
/// a seat, since the next client in the seat may give the same ids to other actions.
#[derive(Debug, Default)]
pub(crate) struct EarlyCommands {
    commands: BTreeMap<u32, wire::Command>,
    /// The last command in sequence was refused. Its client has failed those that it sent behind
    /// that one, so none of them may run.
    is_blocked: bool,
}

impl EarlyCommands {
    pub fn hold(&mut self, command: wire::Command) {
        if !self.is_blocked && !is_too_large(&command) {
            self.commands.insert(command.sequence_id, command);
        }
    }

    /// The command with this id has passed. Returns the next one, if that is held.
    pub fn take_after(&mut self, sequence_id: u32) -> Option<wire::Command> {
        self.is_blocked = false;
        self.commands.remove(&(sequence_id + 1))
    }

    /// A command in sequence was refused. Nothing is held until another has passed.
    pub fn block(&mut self) {
        self.is_blocked = true;
        self.commands.clear();
    }
}

/// Refuses a seat's command whose stamp is far from server time, but only once. A second refusal
/// could lock out a client whose link alone is slower than the limit.
#[derive(Debug, Default)]
pub(crate) struct SkewCheck {
    refused_once: Vec<u32>,
}

impl SkewCheck {
    pub fn check(&mut self, command: &wire::Command, now: i64) -> Result<(), Refusal> {
        let skew_ms = command.client_timestamp.abs_diff(now);
        if skew_ms <= u64::from(MAX_SKEW_MS) || self.refused_once.contains(&command.sequence_id) {
            return Ok(());
        }
        self.refused_once.push(command.sequence_id);
        let message =
            format!("client_timestamp is {skew_ms} ms from server time; set the clock and resend.");
        Err(Refusal::new(RefusalCode::ClockSkew, MAX_SKEW_MS, message))
    }

    /// The seat's commands up to this id are in the log, and will not be checked again.
    pub fn forget_through(&mut self, sequence_id: u32) {
        self.refused_once.retain(|&id| id > sequence_id);
    }
}

/// Checks a seat's next command against the limits on its size and on how many came before it.
pub(crate) fn check_limits(
    command: &wire::Command,
    sent_this_window: u32,
    most_in_window: u32,
    uncommitted: u32,
) -> Result<(), Refusal> {
    let kind = command.action.as_ref().and_then(|action| action.kind.as_ref());
    let is_exempt = matches!(kind, Some(Kind::EndTurn(_) | Kind::Answer(_) | Kind::Concede(_)));
    let (code, limit, what) = if is_too_large(command) {
        (RefusalCode::TooLarge, MAX_COMMAND_BYTES, "bytes in a command")
    } else if sent_this_window >= most_in_window && !is_exempt {
        (RefusalCode::TooManyCommands, most_in_window, "commands in a turn or a window")
    } else if uncommitted >= MAX_UNCOMMITTED_COMMANDS {
        (RefusalCode::RateLimited, MAX_UNCOMMITTED_COMMANDS, "commands waiting to be stored")
    } else {
        return Ok(());
    };
    Err(Refusal::new(code, limit, format!("The limit is {limit} {what}.")))
}

fn is_too_large(command: &wire::Command) -> bool {
    command.encoded_len() > MAX_COMMAND_BYTES as usize
}
