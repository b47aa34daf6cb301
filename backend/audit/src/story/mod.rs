//! A match in plain words. Its JSON is what `carom audit show` prints and the console reads.

mod actions;
mod commands;
mod events;
mod header;
mod incidents;
mod order;
mod spans;
mod standing_passes;
mod steps;
mod waits;

use carom_log::{IncidentRow, MatchRecord};
use carom_protocol::EndReason;
use carom_referee::Applied;
use carom_rules::{PerSeat, limits::MAX_SEATS};
pub use commands::{Command, CommandFate};
pub use events::Event;
pub(crate) use events::describe_events;
pub use header::{Header, Occupant};
pub use incidents::Incident;
pub use spans::span;
use standing_passes::StandingPasses;
pub use steps::Step;
use uuid::Uuid;
pub use waits::{Extension, Wait};

use crate::{Failure, Pinned, pinned::start_replay};

#[derive(Clone, Debug)]
pub struct Story {
    pub header: Header,
    pub turns: u32,
    pub clocks: Option<Clocks>,
    /// In the order in which they were logged.
    pub commands: Vec<Command>,
    pub steps: Vec<Step>,
    pub takeovers: Vec<Takeover>,
    /// In a slow match, the first wait and each one that a step began.
    pub waits: Vec<Wait>,
    pub extensions: Vec<Extension>,
    /// What an unfinished slow match waits for at the end of its log.
    pub open_wait: Option<Wait>,
    pub incidents: Vec<Incident>,
    /// The entry at which the replay failed, if it did. The story ends there.
    pub damage: Option<Failure>,
}

#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    pub turn_ms: u32,
    pub reserve_ms: u32,
    pub max_command_delay_ms: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Takeover {
    pub seq: i64,
    pub at: i64,
    pub node_id: Uuid,
}

/// For each seat, where its commands are in [`Story::commands`].
#[derive(Default)]
struct CommandIndexes([Vec<usize>; MAX_SEATS]);

impl CommandIndexes {
    /// The replay has checked that every command which an entry names exists.
    fn of(&self, seat: u32, sequence_id: u32) -> usize {
        self.0[seat as usize][sequence_id as usize - 1]
    }
}

impl Story {
    /// `names` are those of the seats' players, where they are known.
    pub fn tell(
        record: &MatchRecord,
        ruleset: &Pinned,
        names: &[String],
        incidents: &[IncidentRow],
    ) -> Self {
        let start = record.entries.first().filter(|entry| entry.seq == 1);
        let mut story = Self {
            header: Header::new(&record.summary, start.map_or(&[], |entry| &entry.payload), names),
            turns: 0,
            clocks: None,
            commands: Vec::new(),
            steps: Vec::new(),
            takeovers: Vec::new(),
            waits: Vec::new(),
            extensions: Vec::new(),
            open_wait: None,
            incidents: incidents.iter().map(Incident::describe).collect(),
            damage: None,
        };
        let mut indexes = CommandIndexes::default();
        story.damage = story.follow(record, ruleset, &mut indexes).err();
        order::explain(&mut story.commands, &story.steps, &indexes);
        story
    }

    fn follow(
        &mut self,
        record: &MatchRecord,
        ruleset: &Pinned,
        indexes: &mut CommandIndexes,
    ) -> Result<(), Failure> {
        let damaged = |bad| Failure::of(record.summary.match_id, bad);
        let mut replay = start_replay(record, ruleset)?;
        let carom_log::payload::Clocks { turn_ms, reserve_ms, max_command_delay_ms, .. } =
            replay.start_entry().clocks;
        self.clocks = Some(Clocks { turn_ms, reserve_ms, max_command_delay_ms });
        let mut view = replay.ledger().state().view_all(replay.ledger().ruleset());
        self.turns = view.turn;
        self.waits.extend(Wait::after(replay.ledger(), &record.entries[0]));
        let mut standing_passes = StandingPasses::default();

        for entry in &record.entries[1..] {
            let old_deadline = replay.ledger().slow_deadline().map_or(0, |deadline| deadline.at);
            let state = replay.ledger().state();
            let acting = state.seats().iter().filter(|&seat| state.acts(seat)).collect();
            let reserves_ms = &PerSeat::from_fn(replay.ledger().state().seats(), |seat| {
                replay.ledger().reserve_ms(seat)
            });
            let had_only_bots = replay.ledger().has_only_bots_left();
            match replay.apply(entry).map_err(damaged)? {
                Applied::Command { seat, columns, command } => {
                    let context = commands::CommandContext {
                        ledger: replay.ledger(),
                        steps: &self.steps,
                        reserves_ms,
                    };
                    let described = Command::describe(&context, entry, seat, columns, &command);
                    if let Some(sequence_id) = commands::taken_back(&command) {
                        self.commands[indexes.of(seat.number(), sequence_id)]
                            .cancel(columns.sequence_id);
                    }
                    standing_passes.follow_command(seat, &command);
                    indexes.0[seat.index()].push(self.commands.len());
                    self.commands.push(described);
                }
                Applied::Step { entry: logged, output } => {
                    let ledger = replay.ledger();
                    let before =
                        std::mem::replace(&mut view, ledger.state().view_all(ledger.ruleset()));
                    let events = describe_events(ledger.ruleset(), &before, &view, &output.step);
                    let context = steps::StepContext {
                        ledger,
                        before: &before,
                        had_only_bots,
                        reserves_ms,
                        passed_by_standing: standing_passes.passed_in(acting, &logged),
                    };
                    if view.window_id() != before.window_id() {
                        standing_passes.open_window();
                    }
                    let wait = Wait::after(ledger, entry);
                    self.waits.extend(wait.filter(|wait| wait.deadline != old_deadline));
                    self.steps.push(Step::describe(
                        &context,
                        entry,
                        &logged,
                        output.step.ticks(),
                        events,
                    ));
                    for (seat, resolved) in (0..).zip(output.resolved.values()) {
                        for named in resolved {
                            self.commands[indexes.of(seat, named.sequence_id)]
                                .resolve(ledger.revision(), named.fizzled);
                        }
                    }
                    self.turns = view.turn;
                }
                Applied::Departure { seat, entry: departure } => {
                    if departure.reason() == EndReason::Conceded && !departure.bot.is_empty() {
                        let concession =
                            *indexes.0[seat.index()].last().expect("the replay has seen it");
                        self.commands[concession].hand_over();
                    }
                    // Incidents are in order of time.
                    let at = entry.server_timestamp;
                    let place = self.incidents.partition_point(|earlier| earlier.at < at);
                    self.incidents.insert(place, Incident::of_departure(at, &departure));
                }
                Applied::Extension(logged) => {
                    self.extensions.push(Extension::describe(entry, logged, old_deadline));
                }
                Applied::Takeover(takeover) => {
                    let node_id = Uuid::from_slice(&takeover.node_id).unwrap_or_default();
                    self.takeovers.push(Takeover {
                        seq: entry.seq,
                        at: entry.server_timestamp,
                        node_id,
                    });
                }
                Applied::Arrival(_) | Applied::End(_) => {}
            }
        }
        self.open_wait = record.entries.last().and_then(|last| Wait::after(replay.ledger(), last));
        crate::verify::check_whole(record, &replay)
    }
}
