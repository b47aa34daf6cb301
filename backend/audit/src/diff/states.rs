//! Replaying two logs side by side, to the first tick at which their states differ.

use std::collections::BTreeSet;

use carom_referee::BadEntry;
use carom_rules::{Ruleset, State};

use super::{
    Divergence, Side, line,
    rerun::{Rerun, Revision},
};
use crate::{
    Event, Line,
    moment::{each_tick, lines_at_tick, lines_of},
    story::describe_events,
};

/// Which fields of the state are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FieldScope {
    Everything,
    /// All but what is merely printed on a card. Otherwise any change to a card in a deck would
    /// show at revision 0, and not where it first mattered.
    Play,
}

pub(super) fn first_divergence(a: Side, b: Side, scope: FieldScope) -> Option<Divergence> {
    let rules: [&Ruleset; 2] = [a.ruleset, b.ruleset];
    let mut runs = match [a, b].map(Rerun::start) {
        [Ok(a), Ok(b)] => [a, b],
        starts => return stopped(0, starts.map(|start| start.map(|_| Some(1)))),
    };
    let [first_a, first_b] = [0, 1].map(|side| scope.lines(rules[side], runs[side].state()));
    if let Some(parting) = Divergence::of(0, None, Some(1), &first_a, &first_b) {
        return Some(parting);
    }
    for revision in 1.. {
        match runs.each_mut().map(Rerun::next_revision) {
            [Ok(Some(a)), Ok(Some(b))] => {
                if let Some(parting) = compare_steps(revision, rules, [&a, &b], scope) {
                    return Some(parting);
                }
            }
            nexts => {
                return stopped(
                    revision,
                    nexts.map(|next| next.map(|step| step.map(|step| step.seq))),
                );
            }
        }
    }
    None
}

/// The divergence when one side's replay, or both, cannot go on. A side that can go on is given as
/// the entry that it has reached.
fn stopped(revision: u32, sides: [Result<Option<i64>, BadEntry>; 2]) -> Option<Divergence> {
    let bad = sides.iter().filter_map(|side| Some(side.as_ref().err()?.seq)).min();
    let seq = bad.or(sides.iter().find_map(|side| *side.as_ref().ok()?))?;
    let [a, b] = sides.map(|side| {
        let value = match side {
            Err(bad) if bad.seq == seq => bad.fault.to_string(),
            Ok(None) => "the log has no more steps".into(),
            _ => "it goes on".into(),
        };
        [line(&format!("entry {seq}"), "replay", value)]
    });
    Divergence::of(revision, None, Some(seq), &a, &b)
}

fn compare_steps(
    revision: u32,
    rules: [&Ruleset; 2],
    steps: [&Revision; 2],
    scope: FieldScope,
) -> Option<Divergence> {
    let parting =
        |tick, [a, b]: [Vec<Line>; 2]| Divergence::of(revision, tick, Some(steps[0].seq), &a, &b);
    let order = steps.map(|step| {
        let named =
            step.queue.iter().map(|it| format!("command {} of seat {}", it.sequence_id, it.seat));
        vec![line("match", "order", named.collect::<Vec<_>>().join(", "))]
    });
    if let Some(parting) = parting(None, order) {
        return Some(parting);
    }

    let results = [0, 1].map(|side| scope.lines(rules[side], &steps[side].after));
    let events = [0, 1].map(|side| events(rules[side], steps[side]));
    let paths = steps.map(|step| step.output.step.all_events().1);
    if results[0] == results[1] && events[0] == events[1] && paths[0] == paths[1] {
        return None;
    }

    // A dump for every tick would not fit in memory, so only the tick that differs is dumped twice.
    let digests = [0, 1].map(|side| digests(rules[side], steps[side], scope));
    let shared = digests[0].len().min(digests[1].len());
    let tick =
        (0..shared).find(|&tick| digests[0][tick] != digests[1][tick]).map(|tick| tick as u32);
    let by_state = tick.and_then(|tick| {
        let at_tick = |side: usize| {
            lines_at_tick(rules[side], &steps[side].before, &steps[side].output.inputs, tick)
        };
        parting(Some(tick), [0, 1].map(|side| scope.keep(at_tick(side).unwrap_or_default())))
    });
    // A change that is undone within one tick, such as a wound that is healed, shows only in the
    // events.
    let by_event = (0..events[0].len().max(events[1].len())).find_map(|index| {
        let pair = events.each_ref().map(|events| events.get(index));
        let tick = pair.iter().flatten().map(|event| event.tick).min();
        let told = |event: &Event| {
            line("step", "event", format_args!("tick {}: {}", event.tick, event.text))
        };
        parting(tick, pair.map(|event| event.map(told).into_iter().collect()))
    });
    match (by_state, by_event) {
        (Some(state), Some(event)) if event.tick < state.tick => Some(event),
        (Some(mut state), Some(event)) => {
            state.others.insert(0, event.first);
            Some(state)
        }
        (state, event) => state.or(event).or_else(|| parting(None, results)),
    }
}

fn events(rules: &Ruleset, step: &Revision) -> Vec<Event> {
    describe_events(
        rules,
        &step.before.view_all(rules),
        &step.after.view_all(rules),
        &step.output.step,
    )
}

fn digests(rules: &Ruleset, step: &Revision, scope: FieldScope) -> Vec<blake3::Hash> {
    let mut digests = Vec::new();
    each_tick(rules, &step.before, &step.output.inputs, |_, state| {
        let lines = scope.lines(rules, state).into_iter();
        let text: String = lines
            .map(|line| format!("{} {} = {}\n", line.entity, line.field, line.value))
            .collect();
        digests.push(blake3::hash(text.as_bytes()));
    });
    digests
}

impl FieldScope {
    fn lines(self, rules: &Ruleset, state: &State) -> Vec<Line> {
        self.keep(lines_of(rules, state))
    }

    fn keep(self, mut lines: Vec<Line>) -> Vec<Line> {
        if self == Self::Everything {
            return lines;
        }
        let on_board = lines.iter().filter(|line| line.field == "zone" && line.value == "board");
        let on_board: BTreeSet<String> = on_board.map(|line| line.entity.clone()).collect();
        lines.retain(|line| match line.field.split('.').next().unwrap_or_default() {
            "stat" | "tags" => on_board.contains(&line.entity),
            // The last three hold indexes that any edit may shift. Their effects show elsewhere.
            "cost" | "used" | "modifier" | "aura" => false,
            _ => true,
        });
        lines
    }
}
