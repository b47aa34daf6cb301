//! The report of a run of bots.

use std::{collections::BTreeMap, time::Duration};

use carom_protocol::EndReason;
use carom_sdk::Fate;
use serde::Serialize;

use super::SeatRecord;

/// A run's figures, and all that its bots saw.
#[derive(Clone, Debug)]
pub struct Report {
    pub summary: Summary,
    pub matches: Vec<PlayedMatch>,
    /// Why some matches were never made.
    pub stopped: Option<String>,
}

/// One match, as its bots saw it.
#[derive(Clone, Debug)]
pub struct PlayedMatch {
    pub match_id: String,
    /// The bots' records, in order of seat. A seat that a queue gave to a player from outside this
    /// run has none.
    pub seats: Vec<SeatRecord>,
    /// Absent if it was played to its end.
    pub failure: Option<String>,
}

/// The object that `carom bots --json` prints. docs/rust-sdk.md defines each figure.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub finished: u32,
    pub failed: u32,
    pub turns: u32,
    pub commands: usize,
    pub timeouts: u32,
    pub view_mismatches: u32,
    pub reconnects: u32,
    pub reconnect_bytes_mean: f64,
    pub catch_ups: usize,
    pub catch_up_bytes_mean: f64,
    pub within_3_retries: f64,
    pub longest_wait_ms: f64,
    pub ack_ms: Percentiles,
    pub result_ms: Percentiles,
}

/// In milliseconds, by nearest rank; 0 when there were none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
}

impl Report {
    pub(super) fn gather(
        wanted: u32,
        seats: impl Iterator<Item = SeatRecord>,
        stopped: Option<String>,
    ) -> Self {
        let mut by_match: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for seat in seats {
            by_match.entry(seat.match_id.clone()).or_default().push(seat);
        }
        let matches: Vec<_> = by_match.into_iter().map(PlayedMatch::new).collect();
        Self { summary: Summary::of(wanted, &matches), matches, stopped }
    }
}

impl PlayedMatch {
    fn new((match_id, mut seats): (String, Vec<SeatRecord>)) -> Self {
        seats.sort_by_key(|record| record.seat);
        let failure = seats.iter().find_map(|record| match (&record.failure, record.outcome) {
            (Some(failure), _) => Some(format!("seat {}: {failure}", record.seat)),
            (None, outcome) if outcome != seats[0].outcome => {
                Some("the seats were told different outcomes".to_owned())
            }
            (None, outcome) => match outcome.unwrap_or_default().reason() {
                EndReason::Rules | EndReason::Conceded => None,
                reason => Some(format!("it ended as {reason:?}")),
            },
        });
        Self { match_id, seats, failure }
    }

    /// From the first send of the last command that a result names, be it any seat's, to the
    /// result reaching each seat that was connected.
    fn result_waits(&self) -> Vec<Duration> {
        let mut caused_at = BTreeMap::new();
        for command in self.seats.iter().flat_map(|seat| &seat.commands) {
            if let Some(Fate::Ran { revision } | Fate::Fizzled { revision }) = command.fate {
                let latest = caused_at.entry(revision).or_insert(command.submitted_at);
                *latest = command.submitted_at.max(*latest);
            }
        }
        let arrivals = self.seats.iter().flat_map(|seat| &seat.results_at);
        arrivals.filter_map(|(revision, at)| Some(*at - *caused_at.get(revision)?)).collect()
    }
}

impl Summary {
    fn of(wanted: u32, matches: &[PlayedMatch]) -> Self {
        let seats = || matches.iter().flat_map(|played| &played.seats);
        let commands = || seats().flat_map(|seat| &seat.commands);
        let catch_ups = || seats().flat_map(|seat| &seat.catch_up_bytes).copied();
        let finished = matches.iter().filter(|played| played.failure.is_none()).count() as u32;
        // A command is owed no answer if its match ended before the server got to it.
        let owed = commands().filter(|command| {
            command.acked_after.is_some() || !matches!(command.fate, Some(Fate::Failed(_)))
        });
        let in_time = owed.map(|command| command.acked_after.is_some_and(|(sends, _)| sends <= 4));
        Self {
            finished,
            failed: wanted.max(matches.len() as u32) - finished,
            turns: matches.iter().map(|played| played.seats[0].turns).sum(),
            commands: commands().count(),
            timeouts: seats().map(|seat| seat.timeouts).sum(),
            view_mismatches: seats().map(|seat| seat.view_mismatches).sum(),
            reconnects: seats().map(|seat| seat.reconnects).sum(),
            reconnect_bytes_mean: mean(seats().flat_map(|seat| &seat.reconnect_bytes).copied()),
            catch_ups: catch_ups().count(),
            catch_up_bytes_mean: mean(catch_ups()),
            within_3_retries: mean(in_time.map(usize::from)),
            longest_wait_ms: millis(
                seats().map(|seat| seat.longest_wait).max().unwrap_or_default(),
            ),
            ack_ms: Percentiles::of(commands().filter_map(|command| Some(command.acked_after?.1))),
            result_ms: Percentiles::of(matches.iter().flat_map(PlayedMatch::result_waits)),
        }
    }
}

impl Percentiles {
    fn of(waits: impl Iterator<Item = Duration>) -> Self {
        let mut waits: Vec<_> = waits.collect();
        waits.sort_unstable();
        let at = |percent: usize| {
            let rank = (waits.len() * percent).div_ceil(100);
            waits.get(rank.saturating_sub(1)).copied().map_or(0.0, millis)
        };
        Self { p50: at(50), p99: at(99) }
    }
}

fn millis(wait: Duration) -> f64 {
    wait.as_micros() as f64 / 1_000.0
}

fn mean(values: impl Iterator<Item = usize>) -> f64 {
    let (count, sum) = values.fold((0_usize, 0), |(count, sum), value| (count + 1, sum + value));
    sum as f64 / count.max(1) as f64
}

#[cfg(test)]
mod tests {
    use carom_protocol::Outcome;

    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let waits = (1..=200).rev().map(Duration::from_millis);
        assert_eq!(Percentiles::of(waits), Percentiles { p50: 100.0, p99: 198.0 });
    }

    #[test]
    fn a_forfeit_a_disagreement_and_a_match_never_made_all_count_as_failed() {
        let seat = |match_id: &str, winner, reason: EndReason| SeatRecord {
            match_id: match_id.into(),
            outcome: Some(Outcome { winner: Some(winner), reason: reason.into(), placings: None }),
            ..SeatRecord::default()
        };
        let seats = [
            seat("played", 0, EndReason::Rules),
            seat("played", 0, EndReason::Rules),
            seat("forfeited", 0, EndReason::Forfeited),
            seat("disputed", 0, EndReason::Rules),
            seat("disputed", 1, EndReason::Rules),
        ];
        let Summary { finished, failed, .. } = Report::gather(4, seats.into_iter(), None).summary;
        assert_eq!((finished, failed), (1, 3));
    }
}
