//! Why each play ran before or after other seats'.

use super::{Command, CommandIndexes, Step};

/// Gives each play a sentence that explains its order relative to other seats' nearest plays in
/// the same turn or window, before and after it.
pub(super) fn explain(commands: &mut [Command], steps: &[Step], indexes: &CommandIndexes) {
    for window in steps.chunk_by(|a, b| (a.turn, a.window) == (b.turn, b.window)) {
        let named = window
            .iter()
            .flat_map(|step| step.commands.iter().map(move |named| (named, step.revision)));
        let plays: Vec<(usize, u32)> = named
            .map(|(named, revision)| (indexes.of(named.seat, named.sequence_id), revision))
            .filter(|&(place, _)| commands[place].rank.is_some())
            .collect();
        for (index, &(place, revision)) in plays.iter().enumerate() {
            let this = &commands[place];
            let rival = |&(other, its_revision): &(usize, u32)| {
                let other = &commands[other];
                (other.seat != this.seat).then_some((other, its_revision == revision))
            };
            let after = plays[..index].iter().rev().find_map(rival).map(|(other, together)| {
                format!(
                    "It ran after {}, because {}.",
                    name(other),
                    reason("that one", other, this, together)
                )
            });
            let before = plays[index..].iter().find_map(rival).map(|(other, together)| {
                format!(
                    "It ran before {}, because {}.",
                    name(other),
                    reason("it", this, other, together)
                )
            });
            commands[place].why.extend(after.into_iter().chain(before));
        }
    }
}

fn name(command: &Command) -> String {
    format!("command {} of seat {}", command.sequence_id, command.seat)
}

/// Why `first`, which the sentence calls `it`, ran ahead of `second`.
fn reason(it: &str, first: &Command, second: &Command, in_one_step: bool) -> String {
    let by_sending = first.sent.abs_diff(second.sent);
    let by_due = first.predicted.abs_diff(second.predicted);
    if first.rank != second.rank {
        format!("the ruleset ranks {it} higher, whatever their times")
    } else if by_due == 0 && in_one_step {
        format!(
            "both were due in the same millisecond, and seat {} wins the ties of turn {}",
            first.seat, first.turn
        )
    } else if by_due == 0 || first.predicted > second.predicted {
        format!("{it} had run before the other arrived")
    } else if first.sent >= second.sent {
        format!("{it} was due {by_due} ms earlier, the other being held back")
    } else if first.arrived > second.arrived {
        let by_arrival = first.arrived.abs_diff(second.arrived);
        format!("{it} was sent {by_sending} ms earlier, although it arrived {by_arrival} ms later")
    } else {
        format!("{it} was sent {by_sending} ms earlier")
    }
}
