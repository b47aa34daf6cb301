//! Measures pairs and teams beside first come, first served on 10,000 seeded players, and how the
//! cost of a pass grows. It prints one JSON object, and exits 1 if a target is missed.

mod population;
mod queue;
mod teams;

use std::hint::black_box;
use std::process::ExitCode;

use carom_matchmaker::Ticket;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde::Serialize;
use serde_json::json;

use queue::{Quality, by_default_policy, first_come_first_served, simulate};
use teams::TeamComparison;

const PLAYERS: usize = 10_000;
/// A quiet game, a lively one and a hit.
const ARRIVALS_PER_SECOND: [f64; 3] = [2.0, 20.0, 200.0];
const SEATINGS: [&[usize]; 4] = [&[2, 2], &[3, 3], &[4, 4], &[1, 1, 1, 1]];
const MOST_GAP_RATIO: f64 = 0.5;
const MOST_COST_RATIO: f64 = 15.0;
const ROUNDS: u64 = 31;

#[derive(Debug, Serialize)]
struct Comparison {
    arrivals_per_second: f64,
    rating_gap_ratio: f64,
    latency_gap_ratio: f64,
    carom: Quality,
    first_come_first_served: Quality,
}

impl Comparison {
    fn at(arrivals_per_second: f64) -> Self {
        let arrivals = population::arrivals(PLAYERS, arrivals_per_second, 1);
        let carom = simulate(&arrivals, by_default_policy);
        let baseline = simulate(&arrivals, first_come_first_served);
        Self {
            arrivals_per_second,
            rating_gap_ratio: carom.rating_gap / baseline.rating_gap,
            latency_gap_ratio: carom.latency_gap_ms / baseline.latency_gap_ms,
            carom,
            first_come_first_served: baseline,
        }
    }

    fn meets_the_targets(&self) -> bool {
        self.rating_gap_ratio <= MOST_GAP_RATIO
            && self.latency_gap_ratio <= MOST_GAP_RATIO
            && self.carom.starved == 0
    }
}

/// Each seating in a quiet game and a lively one.
fn team_queues(players: usize) -> Vec<TeamComparison> {
    let at_both_rates = |teams| [2.0, 20.0].map(|rate| TeamComparison::of(teams, players, rate));
    SEATINGS.into_iter().flat_map(at_both_rates).collect()
}

fn teams_meet_the_targets(comparison: &TeamComparison) -> bool {
    comparison.team_gap_ratio <= MOST_GAP_RATIO && comparison.carom.starved == 0
}

fn main() -> ExitCode {
    let team_queues = team_queues(PLAYERS);
    let queues = ARRIVALS_PER_SECOND.map(Comparison::at);

    // The same 10,000 tickets, as ten queues and as one. Fresh ones in each round keep the branch
    // predictor from learning the small passes by heart.
    let mut rounds: Vec<(f64, f64)> = (0..ROUNDS)
        .map(|seed| {
            let tickets = population::arrivals(PLAYERS, 1_000.0, seed);
            let tenth = |first| tickets.iter().skip(first).step_by(10).copied().collect();
            let tenths: Vec<Vec<Ticket>> = (0..10).map(tenth).collect();
            (pass_ms(&tenths), pass_ms(&[tickets]))
        })
        .collect();
    rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
    let (small_ms, large_ms) = rounds[rounds.len() / 2];

    let report = json!({
        "queues": queues,
        "team_queues": team_queues,
        "pass_over_1000_ms": small_ms,
        "pass_over_10000_ms": large_ms,
        "pass_cost_ratio": large_ms / small_ms,
    });
    println!("{report:#}");
    let met = queues.iter().all(Comparison::meets_the_targets)
        && team_queues.iter().all(teams_meet_the_targets);
    if met && large_ms / small_ms <= MOST_COST_RATIO {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// The mean CPU time of a pass over these queues, whose tickets have waited up to ten seconds.
fn pass_ms(queues: &[Vec<Ticket>]) -> f64 {
    let cpu_us = || {
        let usage = getrusage(UsageWho::RUSAGE_SELF).expect("a process may ask about itself");
        (usage.user_time() + usage.system_time()).num_microseconds()
    };
    let start = cpu_us();
    for tickets in queues {
        black_box(by_default_policy(black_box(tickets), 10_000));
    }
    (cpu_us() - start) as f64 / 1_000.0 / queues.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_at_most_half_of_the_baselines_and_nobody_starves() {
        for rate in ARRIVALS_PER_SECOND {
            let comparison = Comparison::at(rate);
            assert!(comparison.meets_the_targets(), "{comparison:#?}");
            let Quality { opponent_rtt_ms, newcomers_opponent_rtt_ms, .. } = comparison.carom;
            assert!(newcomers_opponent_rtt_ms < opponent_rtt_ms * 1.05, "{comparison:#?}");
        }
    }

    #[test]
    fn with_parties_teams_are_at_most_half_as_far_apart_as_the_baselines_and_nobody_starves() {
        for comparison in team_queues(1_000) {
            assert!(teams_meet_the_targets(&comparison), "{comparison:#?}");
        }
    }

    #[test]
    fn a_queue_that_passes_over_parties_is_seen_to_starve_them() {
        let arrivals = population::with_parties(population::arrivals(100, 20.0, 1), 2, 2);
        let snob = |waiting: &[Ticket], now| {
            let policy = carom_matchmaker::Policy::default();
            let mut tables = carom_matchmaker::fill_tables(&policy, &[2, 2], waiting, now);
            tables.retain(|it| it.teams.concat().iter().all(|&at| waiting[at].party.is_none()));
            tables
        };
        assert!(teams::simulate(&arrivals, &[2, 2], snob).starved > 0);
    }

    #[test]
    fn a_queue_that_passes_over_slow_links_is_seen_to_starve_them() {
        let snob = |waiting: &[Ticket], now| {
            let mut pairs = by_default_policy(waiting, now);
            pairs.retain(|pair| pair.iter().all(|&index| waiting[index].rtt_ms < 200));
            pairs
        };
        assert!(simulate(&population::arrivals(500, 20.0, 1), snob).starved > 0);
    }
}
