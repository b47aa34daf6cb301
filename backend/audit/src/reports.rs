//! What an audit finds, as the messages that the admin routes and `carom audit --json` give.

use carom_log::{InfoAudience, MatchListing, MatchRecord, SlowWait};
use carom_protocol as wire;
use carom_referee::read_start;
use uuid::Uuid;

use crate::{
    Command, CommandFate, Extension, Failure, Incident, Moment, Step, Story, Takeover, Verified,
};

/// One page of what a search found.
pub fn match_page(listings: Vec<MatchListing>, next_cursor: Option<Uuid>) -> wire::MatchPage {
    wire::MatchPage {
        matches: listings.into_iter().map(|it| it.into_info(InfoAudience::Studio)).collect(),
        next_cursor: next_cursor.map(|id| id.to_string()).unwrap_or_default(),
    }
}

/// `story` is the story of `record`, or a part of that story.
pub fn story(record: &MatchRecord, story: Story) -> wire::MatchStory {
    let start = record.entries.first().filter(|entry| entry.seq == 1);
    let has_clock = story.clocks.is_some_and(|clocks| clocks.turn_ms > 0);
    let on_clock = |deadline: i64| if has_clock { deadline } else { 0 };
    let next_deadline = |seq: i64| {
        let found = story.waits.binary_search_by_key(&seq, |wait| wait.seq);
        found.map_or(0, |index| on_clock(story.waits[index].deadline))
    };
    let listing = MatchListing {
        wait: (story.open_wait)
            .map(|wait| SlowWait { awaited: wait.seats, deadline: on_clock(wait.deadline) }),
        summary: record.summary.clone(),
        start: start.map(|entry| entry.payload.clone()).unwrap_or_default(),
        names: story.header.seats.into_iter().map(|seat| seat.name).collect(),
    };
    wire::MatchStory {
        info: Some(listing.into_info(InfoAudience::Studio)),
        turns: story.turns,
        clocks: read_start(&record.entries).ok().map(|start| start.clocks.into()),
        commands: story.commands.into_iter().map(command).collect(),
        steps: story.steps.into_iter().map(|it| step(next_deadline(it.seq), it)).collect(),
        extensions: story.extensions.into_iter().map(extension).collect(),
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

pub fn verdict(record: &MatchRecord, found: Result<Verified, Failure>) -> wire::Verdict {
    wire::Verdict {
        verified: found.is_ok(),
        signed: found.as_ref().is_ok_and(|verified| verified.signed),
        entries: record.entries.len() as u32,
        damage: found.as_ref().err().map(damage),
    }
}

fn command(source: Command) -> wire::StoryCommand {
    let fate = match source.fate {
        CommandFate::Waiting => "waiting",
        CommandFate::Ran => "ran",
        CommandFate::Fizzled => "fizzled",
        CommandFate::Rejected => "rejected",
        CommandFate::Cancelled => "cancelled",
    };
    wire::StoryCommand {
        seq: narrow(source.seq),
        seat: source.seat,
        sequence_id: source.sequence_id,
        command_id: source.command_id.to_string(),
        turn: source.turn,
        window: source.window,
        action: source.action.into(),
        text: source.text,
        client_timestamp: source.client_timestamp,
        sent: source.sent,
        server_timestamp: source.arrived,
        predicted_execution_time: source.predicted,
        allowances_ms: source.allowances_ms,
        deadline: source.deadline.unwrap_or(0),
        fate: fate.into(),
        revision: source.revision,
        why: source.why,
    }
}

fn step(next_deadline: i64, source: Step) -> wire::StoryStep {
    let commands = (source.commands.iter())
        .map(|named| wire::CommandRef { seat: named.seat, sequence_id: named.sequence_id });
    let events = source
        .events
        .into_iter()
        .map(|event| wire::StoryEvent { tick: event.tick, text: event.text });
    wire::StoryStep {
        seq: narrow(source.seq),
        revision: source.revision,
        at: source.at,
        turn: source.turn,
        window: source.window,
        cause: source.cause.into(),
        text: source.text,
        commands: commands.collect(),
        at_fault: source.at_fault,
        deadline: source.deadline.unwrap_or(0),
        next_deadline,
        ticks: source.ticks,
        state_hash: source.state_hash,
        events: events.collect(),
    }
}

fn extension(Extension { seq, at, from, until, deadline, .. }: Extension) -> wire::StoryExtension {
    wire::StoryExtension { seq: narrow(seq), at, from, until, deadline }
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
