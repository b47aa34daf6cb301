//! One pass over a queue of any seating: from the front, each player or party fills a table.

use crate::pairing::{admitted, pair_apart};
use crate::table_pool::TablePool;
use crate::teams::Teams;
use crate::{KeptApart, Pass, Policy, Ticket, parties};

/// A match to make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// The players of each team, as indexes into the pass's tickets. Bots fill a team that is short.
    pub teams: Vec<Vec<usize>>,
}

/// Seats one queue's tickets in teams of these sizes, at the time `now`, in Unix milliseconds. The
/// sizes add up to at most eight. Tickets that are at no table wait on.
///
/// It takes O(n log n), and who is seated does not depend on the order of `tickets`.
pub fn fill_tables(
    policy: &Policy,
    team_sizes: &[usize],
    tickets: &[Ticket],
    now: i64,
) -> Vec<Table> {
    fill_tables_apart(policy, team_sizes, tickets, &KeptApart::default(), now)
}

/// As [`fill_tables`], but no table has two players who are kept `apart`.
pub fn fill_tables_apart(
    policy: &Policy,
    team_sizes: &[usize],
    tickets: &[Ticket],
    apart: &KeptApart,
    now: i64,
) -> Vec<Table> {
    if team_sizes == [1, 1] {
        return pairs(policy, tickets, apart, now);
    }
    let teams = Teams(team_sizes);
    let mut groups = parties::groups(tickets, &admitted(policy, tickets, &mut Pass::default()));
    groups.retain(|group| group.members.len() <= teams.largest());

    let mut pool = TablePool::new(policy, teams, tickets, &groups, apart, now);
    let mut tables: Vec<_> =
        (0..groups.len()).filter_map(|rank| pool.take_full_table(rank)).collect();
    if let Some(bot_after_ms) = policy.bot_after_ms {
        let due = |&rank: &usize| groups[rank].ticket.waited_ms(now) >= bot_after_ms;
        tables.extend((0..groups.len()).filter(due).filter_map(|rank| pool.take_short_table(rank)));
    }
    let seat = |ranks: Vec<usize>| {
        let seated: Vec<_> = ranks.into_iter().map(|rank| &groups[rank]).collect();
        Table { teams: teams.balanced(&seated) }
    };
    tables.into_iter().map(seat).collect()
}

/// One against one, where no party has room.
fn pairs(policy: &Policy, tickets: &[Ticket], apart: &KeptApart, now: i64) -> Vec<Table> {
    let is_alone = |(_, ticket): &(usize, Ticket)| ticket.party.is_none_or(|it| it.size <= 1);
    let (indexes, alone): (Vec<_>, Vec<_>) =
        tickets.iter().copied().enumerate().filter(is_alone).unzip();
    let Pass { pairs, bots, .. } = pair_apart(policy, &alone, apart, now);
    let pairs = pairs.into_iter().map(|pair| pair.map(|at| vec![indexes[at]]));
    let with_bots = bots.into_iter().map(|at| [vec![indexes[at]], Vec::new()]);
    pairs.chain(with_bots).map(|teams| Table { teams: teams.into() }).collect()
}
