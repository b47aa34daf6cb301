//! A queue on a virtual clock, and how good its matches were.

use carom_matchmaker::{Policy, Ticket};
use serde::Serialize;

pub const PASS_EVERY_MS: i64 = 250;
/// A player who waits for twice the policy's patience, while others wait too, has starved.
pub const STARVED_AFTER_MS: u32 = 60_000;

/// Gaps are means over matches, and waits are over players.
#[derive(Debug, Serialize)]
pub struct Quality {
    pub matches: usize,
    pub over_the_ceiling: usize,
    pub starved: usize,
    pub wait_ms_mean: f64,
    pub wait_ms_p99: u32,
    pub wait_ms_longest: u32,
    pub rating_gap: f64,
    pub latency_gap_ms: f64,
    pub opponent_rtt_ms: f64,
    pub newcomers_opponent_rtt_ms: f64,
}

/// The baseline: the two who have waited longest play each other.
pub fn first_come_first_served(waiting: &[Ticket], _now: i64) -> Vec<[usize; 2]> {
    (0..waiting.len() / 2).map(|pair| [2 * pair, 2 * pair + 1]).collect()
}

pub fn by_default_policy(waiting: &[Ticket], now: i64) -> Vec<[usize; 2]> {
    carom_matchmaker::pair(&Policy::default(), waiting, now).pairs
}

/// Runs a way of pairing over those arrivals that are under the default ceiling.
pub fn simulate(arrivals: &[Ticket], pair: impl Fn(&[Ticket], i64) -> Vec<[usize; 2]>) -> Quality {
    let admitted = |ticket: &&Ticket| Policy::default().admit(ticket.rtt_ms).is_ok();
    let mut coming = arrivals.iter().filter(admitted).peekable();
    let end = arrivals.last().map_or(0, |last| last.queued_at) + i64::from(STARVED_AFTER_MS);
    let (mut waiting, mut matches, mut waits) = (Vec::new(), Vec::new(), Vec::new());
    for now in (0..=end).step_by(PASS_EVERY_MS as usize) {
        while let Some(&ticket) = coming.next_if(|ticket| ticket.queued_at <= now) {
            waiting.push(ticket);
        }
        let pairs = pair(&waiting, now);
        matches.extend(pairs.iter().map(|pair| pair.map(|index| waiting[index])));
        let mut gone = pairs.concat();
        gone.sort_unstable();
        waits.extend(gone.iter().rev().map(|&index| waiting.remove(index).waited_ms(now)));
    }
    waits.sort_unstable();

    // The last of an odd number has nobody to play.
    let never_paired = if waiting.len() == 1 { 0 } else { waiting.len() };
    let seats = || matches.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let opponent_rtt_ms = |(_, opponent): (Ticket, Ticket)| f64::from(opponent.rtt_ms);
    let newcomers = seats().filter(|(player, _)| player.history.past_rtt_ms.is_none());
    Quality {
        matches: matches.len(),
        over_the_ceiling: arrivals.len() - arrivals.iter().filter(admitted).count(),
        starved: never_paired + waits.iter().filter(|&&wait| wait > STARVED_AFTER_MS).count(),
        wait_ms_mean: mean(waits.iter().copied().map(f64::from)),
        wait_ms_p99: waits.get(waits.len() * 99 / 100).copied().unwrap_or(0),
        wait_ms_longest: waits.last().copied().unwrap_or(0),
        rating_gap: mean(seats().map(|(a, b)| (a.history.rating - b.history.rating).abs())),
        latency_gap_ms: mean(seats().map(|(a, b)| f64::from(a.rtt_ms.abs_diff(b.rtt_ms)))),
        opponent_rtt_ms: mean(seats().map(opponent_rtt_ms)),
        newcomers_opponent_rtt_ms: mean(newcomers.map(opponent_rtt_ms)),
    }
}

/// To one decimal place.
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (sum / count * 10.0).round() / 10.0
}
