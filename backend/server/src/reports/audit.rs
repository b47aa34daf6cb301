//! What an audit finds in a match's log.

use carom_audit::{Command, Failure, Fate, Incident, Moment, Step, Story, Takeover, Verified};
use carom_log::{Record, payload::Clocks};
use carom_protocol as wire;
use carom_referee::read_start;
use carom_store::MatchCard;

use super::{Reader, match_info};

/// `story` is that of `record`, or a part of it.
pub fn story(record: &Record, story: Story) -> wire::MatchStory {
    let start = record.entries.first().filter(|entry| entry.seq == 1);
    let card = MatchCard {
        summary: record.summary.clone(),
        start: start.map(|entry| entry.payload.clone()).unwrap_or_default(),
        names: story.header.seats.map(|seat| seat.name).into(),
    };
    wire::MatchStory {
        info: Some(match_info(card, Reader::Studio)),
        turns: story.turns,
        clocks: read_start(&record.entries).ok().map(|start| clocks(start.clocks)),
        commands: story.commands.into_iter().map(command).collect(),
        steps: story.steps.into_iter().map(step).collect(),
        takeovers: story.takeovers.into_iter().map(takeover).collect(),
        incidents: story.incidents.into_iter().map(incident).collect(),
        damage: story.damage.as_ref().map(damage),
    }
}

pub fn dump(Moment { revision, tick, lines }: Moment) -> wire::StateDump {
    let lines = lines.into_iter().map(|line| wire::DumpLine {
        entity: line.entity,
        field: line.field,
        value: line.value,
    });
    wire::StateDump { revision, tick, lines: lines.collect() }
}

pub fn damage(failure: &Failure) -> wire::Damage {
    wire::Damage { seq: narrow(failure.seq), reason: failure.flaw.to_string() }
}

pub(crate) fn verdict(record: &Record, found: Result<Verified, Failure>) -> wire::Verdict {
    wire::Verdict {
        verified: found.is_ok(),
        signed: found.as_ref().is_ok_and(|verified| verified.signed),
        entries: record.entries.len() as u32,
        damage: found.as_ref().err().map(damage),
    }
}

/// The clocks that a match was made with, as they would be asked for.
pub(crate) fn clocks(logged: Clocks) -> wire::Clocks {
    wire::Clocks {
        turn_ms: Some(logged.turn_ms),
        reserve_ms: Some(logged.reserve_ms),
        ready_ms: Some(logged.ready_ms),
        grace_ms: Some(logged.grace_ms),
    }
}

fn command(told: Command) -> wire::StoryCommand {
    let fate = match told.fate {
        Fate::Waiting => "waiting",
        Fate::Ran => "ran",
        Fate::Fizzled => "fizzled",
        Fate::Rejected => "rejected",
        Fate::Cancelled => "cancelled",
    };
    wire::StoryCommand {
        seq: narrow(told.seq),
        seat: told.seat,
        sequence_id: told.sequence_id,
        command_id: told.command_id.to_string(),
        turn: told.turn,
        action: told.action.into(),
        text: told.text,
        client_timestamp: told.client_timestamp,
        sent: told.sent,
        server_timestamp: told.arrived,
        predicted_execution_time: told.predicted,
        allowances_ms: told.allowances_ms,
        deadline: told.deadline.unwrap_or(0),
        fate: fate.into(),
        revision: told.revision,
        why: told.why,
    }
}

fn step(told: Step) -> wire::StoryStep {
    let commands = (told.commands.iter())
        .map(|named| wire::CommandRef { seat: named.seat, sequence_id: named.sequence_id });
    let events = told
        .events
        .into_iter()
        .map(|event| wire::StoryEvent { tick: event.tick, text: event.text });
    wire::StoryStep {
        seq: narrow(told.seq),
        revision: told.revision,
        at: told.at,
        turn: told.turn,
        cause: told.cause.into(),
        text: told.text,
        commands: commands.collect(),
        at_fault: told.at_fault,
        deadline: told.deadline.unwrap_or(0),
        ticks: told.ticks,
        state_hash: told.state_hash,
        events: events.collect(),
    }
}

fn takeover(Takeover { seq, at, node_id }: Takeover) -> wire::StoryTakeover {
    wire::StoryTakeover { seq: narrow(seq), at, node_id: node_id.to_string() }
}

fn incident(Incident { at, seat, kind, text }: Incident) -> wire::StoryIncident {
    wire::StoryIncident { at, seat: narrow(seat.into()), kind, text }
}

/// Only a forged row holds a number that does not fit.
fn narrow(number: i64) -> u32 {
    number.clamp(0, u32::MAX.into()) as u32
}
