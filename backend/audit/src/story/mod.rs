//! A match in plain words. Its JSON is what `carom audit show` prints and the console reads.

mod actions;
mod commands;
mod events;
mod header;
mod incidents;
mod names;
mod order;
mod steps;

use carom_log::{IncidentRow, MatchRecord};
use carom_protocol::EndReason;
use carom_referee::Applied;
use carom_rules::{PerSeat, limits::MAX_SEATS};
pub use commands::{Command, CommandFate};
pub use events::Event;
pub(crate) use events::describe_events;
pub use header::{Header, Occupant};
pub use incidents::Incident;
pub use steps::Step;
use uuid::Uuid;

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

        for entry in &record.entries[1..] {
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
                    indexes.0[seat.index()].push(self.commands.len());
                    self.commands.push(described);
                }
                Applied::Step { entry: logged, output } => {
                    let ledger = replay.ledger();
                    let before =
                        std::mem::replace(&mut view, ledger.state().view_all(ledger.ruleset()));
                    let events = describe_events(ledger.ruleset(), &before, &view, &output.step);
                    let context =
                        steps::StepContext { ledger, before: &before, had_only_bots, reserves_ms };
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
                Applied::Extension(_) => {}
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
        crate::verify::check_whole(record, &replay)
    }
}
