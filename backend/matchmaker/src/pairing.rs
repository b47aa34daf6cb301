//! One pass over a queue: from the front, each ticket takes the best opponent that it accepts.

use std::collections::HashSet;

use crate::ladder::UnseededHasher;
use crate::pool::Pool;
use crate::{KeptApart, Policy, Ticket, TooSlow};

/// What a pass decided, as indexes into its tickets. Each appears at most once; the rest wait on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pass {
    /// Matches to make, each with the ticket that chose first.
    pub pairs: Vec<[usize; 2]>,
    /// Tickets that found nobody, and have waited long enough for a bot.
    pub bots: Vec<usize>,
    /// Tickets over the ceiling, to be told so and dropped.
    pub too_slow: Vec<(usize, TooSlow)>,
    /// Tickets of players who have another one nearer the front, to be dropped.
    pub duplicates: Vec<usize>,
}

/// Pairs one queue's tickets at the time `now`, in Unix milliseconds. It does not look at parties.
///
/// It takes O(n log n), and who is paired does not depend on the order of `tickets`.
pub fn pair(policy: &Policy, tickets: &[Ticket], now: i64) -> Pass {
    pair_apart(policy, tickets, &KeptApart::default(), now)
}

pub(crate) fn pair_apart(policy: &Policy, tickets: &[Ticket], apart: &KeptApart, now: i64) -> Pass {
    let mut pass = Pass::default();
    let order = admitted(policy, tickets, &mut pass);
    let queue: Vec<&Ticket> = order.iter().map(|&index| &tickets[index]).collect();
    let mut pool = Pool::new(policy, &queue, apart, now);
    for (rank, &index) in order.iter().enumerate() {
        pass.pairs.extend(pool.take_pair(rank).map(|opponent| [index, order[opponent]]));
    }
    if let Some(bot_after_ms) = policy.bot_after_ms {
        let left = (0..order.len()).filter(|&rank| !pool.is_paired(rank)).map(|rank| order[rank]);
        pass.bots = left.filter(|&index| tickets[index].waited_ms(now) >= bot_after_ms).collect();
    }
    pass
}

/// The tickets that may be seated, from the front of the queue. The others are noted in `pass`.
pub(crate) fn admitted(policy: &Policy, tickets: &[Ticket], pass: &mut Pass) -> Vec<usize> {
    let mut order: Vec<usize> = (0..tickets.len()).collect();
    order.sort_by_key(|&index| tickets[index].queue_order());

    let mut players = HashSet::with_capacity_and_hasher(tickets.len(), UnseededHasher::new());
    order.retain(|&index| {
        match policy.admit(tickets[index].rtt_ms) {
            Ok(()) if players.insert(tickets[index].player) => return true,
            Ok(()) => pass.duplicates.push(index),
            Err(too_slow) => pass.too_slow.push((index, too_slow)),
        }
        false
    });
    order
}
