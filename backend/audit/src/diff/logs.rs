//! The first stored value in which two records differ, by the name of its column or payload field.

use carom_log::{Entry, Kind, MatchRecord, payload};
use prost::Message;
use serde_json::{Value, json};

use super::{Field, Side, differing, line};
use crate::{Line, verify::placings};

pub(super) fn first_difference(a: Side, b: Side) -> Option<Field> {
    let first = |name: &str, values: [Value; 2]| {
        let [a, b] = values.map(|value| {
            let mut lines = Vec::new();
            flatten(name, String::new(), &value, &mut lines);
            lines
        });
        differing(&a, &b, 1).pop()
    };
    let longest = a.record.entries.len().max(b.record.entries.len());
    let in_entries = (0..longest).find_map(|index| {
        let entries = [a, b].map(|side| side.record.entries.get(index));
        // The most informative aspect comes first: a changed field also changes the payload's
        // bytes, and then the chain.
        let aspects: [fn(&Entry) -> Value; 4] = [columns, payload_fields, payload_bytes, chain];
        let name = format!("entry {}", index + 1);
        if entries[0] == entries[1] {
            return None;
        }
        aspects
            .into_iter()
            .find_map(|aspect| first(&name, entries.map(|entry| entry.map_or(Value::Null, aspect))))
    });
    in_entries
        .or_else(|| {
            first("ruleset", [a, b].map(|side| json!({ "hash": hex::encode(side.ruleset.hash()) })))
        })
        .or_else(|| first("matches", [a, b].map(|side| row(side.record))))
}

fn flatten(entity: &str, path: String, value: &Value, lines: &mut Vec<Line>) {
    let within = |key: &dyn std::fmt::Display| {
        if path.is_empty() { key.to_string() } else { format!("{path}.{key}") }
    };
    match value {
        Value::Null => {}
        Value::Object(fields) if !fields.is_empty() => {
            for (key, value) in fields {
                flatten(entity, within(key), value, lines);
            }
        }
        Value::Array(items) => {
            for (index, value) in items.iter().enumerate() {
                flatten(entity, within(&index), value, lines);
            }
        }
        Value::String(text) => lines.push(line(entity, path, text)),
        other => lines.push(line(entity, path, other)),
    }
}

fn columns(entry: &Entry) -> Value {
    json!({
        "match_id": entry.match_id, "seq": entry.seq, "kind": entry.kind.name(), "seat": entry.seat,
        "command_id": entry.command_id, "sequence_id": entry.sequence_id,
        "client_timestamp": entry.client_timestamp, "server_timestamp": entry.server_timestamp,
        "predicted_execution_time": entry.predicted_execution_time,
    })
}

fn payload_fields(entry: &Entry) -> Value {
    let bytes = &entry.payload[..];
    let fields = match entry.kind {
        Kind::Start => payload::Start::decode(bytes).ok().map(start_fields),
        Kind::Command => payload::Command::decode(bytes).ok().map(|command| {
            json!({
                "turn": command.turn, "window": command.window, "action": command.action,
                "sent": command.sent, "allowances_ms": command.allowances_ms,
                "deadline": command.deadline, "rejection": command.rejection,
            })
        }),
        Kind::Step => payload::Step::decode(bytes).ok().map(|step| {
            let named = |named: &payload::CommandRef| json!({ "seat": named.seat, "sequence_id": named.sequence_id });
            json!({
                "cause": step.cause, "commands": Value::from_iter(step.commands.iter().map(named)),
                "at_fault": step.at_fault, "deadline": step.deadline,
                "state_hash": format!("{:016x}", step.state_hash),
            })
        }),
        Kind::End => entry.end().map(|end| {
            let counter = |it: &payload::Counter| json!({ "seat": it.seat, "name": it.name, "value": it.value });
            json!({
                "outcome": { "winner": end.outcome.winner, "reason": end.outcome.reason, "placings": placings(Some(end.outcome)) },
                "departures": Value::from_iter(end.departures.iter().map(departure_fields)),
                "turns": end.turns, "at_fault": end.at_fault,
                "counters": Value::from_iter(end.counters.iter().map(counter)),
            })
        }),
        Kind::Arrival => payload::Arrival::decode(bytes).ok().map(|it| json!({ "seat": it.seat })),
        Kind::Departure => payload::Departure::decode(bytes).ok().as_ref().map(departure_fields),
        Kind::Extension => payload::Extension::decode(bytes)
            .ok()
            .map(|it| json!({ "from": it.from, "until": it.until, "deadline": it.deadline })),
        Kind::Takeover | Kind::Unknown => None,
    };
    fields.unwrap_or_default()
}

fn departure_fields(it: &payload::Departure) -> Value {
    json!({ "seat": it.seat, "reason": it.reason, "bot": it.bot, "deadline": it.deadline })
}

fn start_fields(start: payload::Start) -> Value {
    let number = |it: &payload::Number| json!({ "name": it.name, "value": it.value });
    let seat = |seat: &payload::Occupant| {
        json!({
            "player_id": hex::encode(&seat.player_id), "bot": seat.bot, "deck": seat.deck,
            "metadata": seat.metadata, "numbers": Value::from_iter(seat.numbers.iter().map(number)),
        })
    };
    let payload::Clocks { turn_ms, reserve_ms, ready_ms, grace_ms, max_command_delay_ms } =
        start.clocks;
    let limits = start.limits.map(|it| {
        json!({
            "timeouts_to_forfeit": it.timeouts_to_forfeit, "min_resumed_turn_ms": it.min_resumed_turn_ms,
            "max_commands_per_match": it.max_commands_per_match, "max_match_ms": it.max_match_ms,
            "max_commands_per_window": it.max_commands_per_window,
            "window_timeouts_to_forfeit": it.window_timeouts_to_forfeit, "bots_alone_ms": it.bots_alone_ms,
        })
    });
    json!({
        "format": start.format, "engine_version": start.engine_version, "ruleset": start.ruleset,
        "ruleset_hash": hex::encode(start.ruleset_hash), "seed": hex::encode(start.seed),
        "physics_seed": start.physics_seed, "seats": Value::from_iter(start.seats.iter().map(seat)),
        "clocks": {
            "turn_ms": turn_ms, "reserve_ms": reserve_ms, "ready_ms": ready_ms, "grace_ms": grace_ms,
            "max_command_delay_ms": max_command_delay_ms,
        },
        "allow_spectators": start.allow_spectators, "scenario": start.scenario, "queue": start.queue,
        "metadata": start.metadata, "limits": limits, "teams": start.teams, "on_leave": start.on_leave,
        "pace": start.pace, "card_format": start.card_format,
    })
}

fn payload_bytes(entry: &Entry) -> Value {
    json!({ "payload": hex::encode(&entry.payload) })
}

fn chain(entry: &Entry) -> Value {
    json!({ "chain": hex::encode(entry.chain) })
}

fn row(MatchRecord { summary, seats, .. }: &MatchRecord) -> Value {
    let seats: Vec<_> = seats.iter().map(|row| (row.seat, row.player_id)).collect();
    json!({
        "id": summary.match_id, "head": summary.head.seq, "chain": hex::encode(summary.head.chain),
        "ruleset": summary.ruleset, "ruleset_hash": hex::encode(&summary.ruleset_hash),
        "engine_version": summary.engine_version, "queue": summary.queue, "started_at": summary.started_at,
        "ended_at": summary.ended_at, "winner": summary.outcome.and_then(|outcome| outcome.winner),
        "end_reason": summary.outcome.map(|outcome| outcome.reason), "seats": seats,
        "placings": placings(summary.outcome),
    })
}
