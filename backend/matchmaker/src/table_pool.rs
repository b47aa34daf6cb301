//! The groups that are still free during a pass for tables, and the three filters that choose among them.

use std::collections::BTreeSet;

use crate::limits::TABLE_NEIGHBOURS;
use crate::parties::Group;
use crate::seeker::Seeker;
use crate::teams::Teams;
use crate::{KeptApart, Place, Policy, Ticket};

/// A place, a group's size, its rating in hundredths, and its rank in the queue.
type Key = (u64, usize, i32, usize);

/// A group that the chooser may sit with.
#[derive(Clone, Copy)]
struct Candidate {
    rank: usize,
    size: usize,
    gap: f32,
}

/// Groups are known by rank, their distance from the front of the queue.
pub(crate) struct TablePool<'a> {
    policy: &'a Policy,
    teams: Teams<'a>,
    fillings: Vec<Vec<usize>>,
    tickets: &'a [Ticket],
    groups: &'a [Group],
    apart: &'a KeptApart,
    seekers: Vec<Seeker>,
    /// The free groups, for each scope of place, narrowest first. Those of each size are in a run
    /// of their own, so a party finds the players who complete its team however rare they are.
    free: [BTreeSet<Key>; Place::SCOPES],
}

impl<'a> TablePool<'a> {
    pub fn new(
        policy: &'a Policy,
        teams: Teams<'a>,
        tickets: &'a [Ticket],
        groups: &'a [Group],
        apart: &'a KeptApart,
        now: i64,
    ) -> Self {
        let seeker = |(rank, group): (u32, &Group)| Seeker::new(policy, &group.ticket, rank, now);
        let seekers = (0..).zip(groups).map(seeker).collect();
        let free = std::array::from_fn(|scope| {
            (0..groups.len()).filter_map(|rank| key(groups, rank, scope)).collect()
        });
        Self { policy, teams, fillings: teams.fillings(), tickets, groups, apart, seekers, free }
    }

    /// Takes a free group and the best company that fills its table out of the pool.
    pub fn take_full_table(&mut self, rank: usize) -> Option<Vec<usize>> {
        let seeker = &self.seekers[rank];
        if seeker.paired || seeker.rtt_ms > seeker.latency_limit_ms {
            return None;
        }
        let mut table = (self.open_scopes(rank))
            .find_map(|scope| self.closest_table(rank, &self.acceptable(rank, scope), true));
        if table.is_none() && self.is_overdue(rank) {
            // Someone must now put up with this link, and a first match is the worst time for that.
            let anyone = self.neighbours(rank, Place::SCOPES - 1);
            let mut veterans = anyone.clone();
            veterans.retain(|it| {
                let other = &self.seekers[it.rank];
                !other.newcomer || seeker.rtt_ms <= other.latency_limit_ms
            });
            table = (self.closest_table(rank, &veterans, false))
                .or_else(|| self.closest_table(rank, &anyone, false));
        }
        Some(self.take(table?))
    }

    /// Takes a free group out of the pool, with whoever it accepts and has room for. Bots get the rest.
    pub fn take_short_table(&mut self, rank: usize) -> Option<Vec<usize>> {
        if self.seekers[rank].paired {
            return None;
        }
        let (mut table, mut sizes) = (vec![rank], vec![self.groups[rank].members.len()]);
        for other in self.open_scopes(rank).flat_map(|scope| self.acceptable(rank, scope)) {
            if !table.contains(&other.rank)
                && self.may_meet(&table, other.rank)
                && self.suits(&table, other.rank)
                && self.teams.have_room_for(&[&sizes[..], &[other.size]].concat())
            {
                table.push(other.rank);
                sizes.push(other.size);
            }
        }
        Some(self.take(table))
    }

    fn take(&mut self, table: Vec<usize>) -> Vec<usize> {
        for &rank in &table {
            self.seekers[rank].paired = true;
            for (scope, free) in self.free.iter_mut().enumerate() {
                if let Some(key) = key(self.groups, rank, scope) {
                    free.remove(&key);
                }
            }
        }
        table
    }

    fn is_overdue(&self, rank: usize) -> bool {
        self.seekers[rank].waited_ms >= self.policy.patience_ms
    }

    /// The scopes of place to which the group has widened, narrowest first.
    fn open_scopes(&self, rank: usize) -> impl Iterator<Item = usize> {
        let seeker = &self.seekers[rank];
        (0..Place::SCOPES)
            .filter(|&scope| seeker.known_scopes[scope])
            .take(self.policy.place_steps(seeker.waited_ms).saturating_add(1))
    }

    /// Whether a group gets through the filters with everyone at the table, whose first is the
    /// chooser. Every seat waits for the slowest link, so all must have come to accept that.
    fn suits(&self, table: &[usize], other: usize) -> bool {
        let gap_limit = self.policy.gap_limit(self.seekers[table[0]].waited_ms) as f32;
        let other = &self.seekers[other];
        (table.iter().map(|&rank| &self.seekers[rank]))
            .all(|seated| seated.gap_to(other) <= gap_limit && seated.shares_a_link_with(other))
    }

    /// Whether none of a group's players is kept apart from anyone at the table.
    fn may_meet(&self, table: &[usize], other: usize) -> bool {
        let players =
            |rank: usize| self.groups[rank].members.iter().map(|&it| self.tickets[it].player);
        let mut seated = table.iter().flat_map(|&rank| players(rank));
        self.apart.is_empty()
            || !seated.any(|one| players(other).any(|other| self.apart.contains(one, other)))
    }

    /// The neighbours that are within the group's limits of history and latency.
    fn acceptable(&self, rank: usize, scope: usize) -> Vec<Candidate> {
        let mut found = self.neighbours(rank, scope);
        found.retain(|other| self.suits(&[rank], other.rank));
        found
    }

    /// The free groups of each size that are nearest by rating in the same place, least gap first.
    fn neighbours(&self, rank: usize, scope: usize) -> Vec<Candidate> {
        let Some((place, _, rating, _)) = key(self.groups, rank, scope) else { return Vec::new() };
        let (free, mut found) = (&self.free[scope], Vec::new());
        let may_meet = |&&(.., other): &&Key| self.may_meet(&[rank], other);
        for size in 1..=self.teams.largest() {
            let below = free.range((place, size, i32::MIN, 0)..(place, size, rating, rank)).rev();
            let above =
                free.range((place, size, rating, rank + 1)..=(place, size, i32::MAX, usize::MAX));
            let (below, above) = (below.filter(may_meet), above.filter(may_meet));
            for &(.., other) in below.take(TABLE_NEIGHBOURS).chain(above.take(TABLE_NEIGHBOURS)) {
                let gap = self.seekers[rank].gap_to(&self.seekers[other]);
                found.push(Candidate { rank: other, size, gap });
            }
        }
        found.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.rank.cmp(&b.rank)));
        found
    }

    /// Of the ways to fill the table around the chooser, the one whose players' gaps add up to least.
    fn closest_table(
        &self,
        chooser: usize,
        candidates: &[Candidate],
        is_filtered: bool,
    ) -> Option<Vec<usize>> {
        let own_size = self.groups[chooser].members.len();
        if own_size + candidates.iter().map(|it| it.size).sum::<usize>() < self.teams.seats() {
            return None;
        }
        let fill = |filling: &Vec<usize>| {
            let mut wanted = filling.clone();
            wanted.swap_remove(wanted.iter().position(|&size| size == own_size)?);
            let (mut table, mut total_gap) = (vec![chooser], 0.0);
            for other in candidates {
                if let Some(slot) = wanted.iter().position(|&size| size == other.size)
                    && self.may_meet(&table, other.rank)
                    && (!is_filtered || self.suits(&table, other.rank))
                {
                    wanted.swap_remove(slot);
                    table.push(other.rank);
                    total_gap += other.gap * other.size as f32;
                }
            }
            wanted.is_empty().then_some((total_gap, table))
        };
        let tables = self.fillings.iter().filter_map(fill);
        tables.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, table)| table)
    }
}

/// `None` if the group's place is unknown in this scope.
fn key(groups: &[Group], rank: usize, scope: usize) -> Option<Key> {
    let Group { members, ticket } = &groups[rank];
    Some((ticket.place.keys()[scope]?, members.len(), (ticket.history.rating * 100.0) as i32, rank))
}
