//! The inputs that wait for the ledger, because a job has its command or its step.
//!
//! Each keeps the time at which it came, and gets its entry under that time. So the log is what it
//! would have been if the job had taken no time.

use std::collections::VecDeque;

use carom_log::{CommandColumns, Outage, payload};
use carom_rules::{PerSeat, Seat, SeatSet};

/// A command that has been acknowledged, and not yet judged.
pub(crate) struct StampedCommand {
    pub seat: Seat,
    pub arrival: i64,
    pub columns: CommandColumns,
    /// Its entry, without the deadline and the verdict.
    pub entry: payload::Command,
}

pub(crate) enum Input {
    Command(StampedCommand),
    /// A seat was first shown its hand.
    Arrival {
        seat: Seat,
        at: i64,
    },
    Abort {
        at: i64,
    },
    /// A slow match is owed this span.
    Outage {
        outage: Outage,
        at: i64,
    },
}

/// What the ledger's job is for.
pub(crate) enum Running {
    Command(StampedCommand),
    /// `deadline` is the clock's as the step began. The clock may be reset before the job is back.
    Step {
        at: i64,
        deadline: i64,
    },
}

/// Its length is bounded by the limit on a seat's uncommitted commands.
#[derive(Default)]
pub(crate) struct Backlog {
    running: Option<Box<Running>>,
    waiting: VecDeque<Input>,
}

impl Backlog {
    /// Whether the ledger has had every input, and no job is out.
    pub fn is_clear(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_stepping(&self) -> bool {
        matches!(self.running.as_deref(), Some(Running::Step { .. }))
    }

    pub fn start(&mut self, running: Running) {
        self.running = Some(Box::new(running));
    }

    pub fn finish(&mut self) -> Option<Running> {
        self.running.take().map(|running| *running)
    }

    pub fn push(&mut self, input: Input) {
        let is_abort = |input: &Input| matches!(input, Input::Abort { .. });
        if !(is_abort(&input) && self.waiting.iter().any(is_abort)) {
            self.waiting.push_back(input);
        }
    }

    /// When the next input came.
    pub fn next_at(&self) -> Option<i64> {
        self.waiting.front().map(|input| match *input {
            Input::Command(StampedCommand { arrival: at, .. })
            | Input::Arrival { at, .. }
            | Input::Abort { at }
            | Input::Outage { at, .. } => at,
        })
    }

    pub fn is_outage_next(&self) -> bool {
        matches!(self.waiting.front(), Some(Input::Outage { .. }))
    }

    pub fn pop(&mut self) -> Option<Input> {
        let input = self.waiting.pop_front();
        if self.waiting.is_empty() {
            self.waiting = VecDeque::new();
        }
        input
    }

    pub fn drop_commands_of(&mut self, seat: Seat) {
        self.waiting.retain(|input| !matches!(input, Input::Command(it) if it.seat == seat));
    }

    /// The seat's commands that the ledger has yet to take, oldest first.
    pub fn commands_of(&self, seat: Seat) -> impl Iterator<Item = &StampedCommand> {
        self.commands().filter(move |command| command.seat == seat)
    }

    /// The allowances that the waiting commands were stamped with. They all have the same, so they
    /// agree with each other whichever window they come to belong to.
    pub fn allowances_ms(&self, seats: SeatSet) -> Option<PerSeat<u32>> {
        PerSeat::from_values(seats, self.commands().next()?.entry.allowances_ms.iter().copied())
    }

    fn commands(&self) -> impl Iterator<Item = &StampedCommand> {
        let running = match self.running.as_deref() {
            Some(Running::Command(command)) => Some(command),
            _ => None,
        };
        let waiting = self.waiting.iter().filter_map(|input| match input {
            Input::Command(command) => Some(command),
            _ => None,
        });
        running.into_iter().chain(waiting)
    }
}
