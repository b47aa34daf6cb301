//! The tickets that are still free during a pass for pairs, and the three filters that choose among them.

use crate::ladder::Ladder;
use crate::seeker::Seeker;
use crate::{KeptApart, Place, Policy, Ticket};

/// A queue's tickets, known to the caller by rank and within by rung, their order by rating.
pub(crate) struct Pool<'a> {
    policy: &'a Policy,
    queue: &'a [&'a Ticket],
    apart: &'a KeptApart,
    seekers: Vec<Seeker>,
    rung_of_rank: Vec<u32>,
    /// One for each scope of place, narrowest first.
    ladders: [Ladder; Place::SCOPES],
}

impl<'a> Pool<'a> {
    /// Takes the tickets from the front of the queue to the back.
    pub(crate) fn new(
        policy: &'a Policy,
        queue: &'a [&'a Ticket],
        apart: &'a KeptApart,
        now: i64,
    ) -> Self {
        let mut by_rating: Vec<(i32, u32)> = (0..)
            .zip(queue)
            .map(|(rank, ticket)| ((ticket.history.rating * 100.0) as i32, rank))
            .collect();
        by_rating.sort_unstable_by_key(|&(rating, rank)| i64::from(rating) << 32 | i64::from(rank));
        let mut rung_of_rank = vec![0; queue.len()];
        for (rung, (_, rank)) in (0..).zip(by_rating) {
            rung_of_rank[rank as usize] = rung;
        }
        // Tickets are large, so they are read in order and it is the writes that jump about.
        let mut seekers = vec![Seeker::default(); queue.len()];
        let mut places = vec![Place::default(); queue.len()];
        for ((rank, ticket), &rung) in (0..).zip(queue).zip(&rung_of_rank) {
            seekers[rung as usize] = Seeker::new(policy, ticket, rank, now);
            places[rung as usize] = ticket.place;
        }
        let ladders = std::array::from_fn(|scope| {
            Ladder::new(places.iter().map(|place| place.keys()[scope]))
        });
        Self { policy, queue, apart, seekers, rung_of_rank, ladders }
    }

    pub(crate) fn is_paired(&self, rank: usize) -> bool {
        self.seekers[self.rung_of_rank[rank] as usize].paired
    }

    /// Takes a free ticket and its best opponent out of the pool, and gives the opponent's rank.
    pub(crate) fn take_pair(&mut self, rank: usize) -> Option<usize> {
        let rung = self.rung_of_rank[rank] as usize;
        let opponent = self.opponent_for(rung)?;
        for rung in [rung, opponent] {
            self.seekers[rung].paired = true;
            for ladder in &mut self.ladders {
                ladder.remove(rung);
            }
        }
        Some(self.seekers[opponent].rank as usize)
    }

    fn opponent_for(&self, rung: usize) -> Option<usize> {
        let seeker = &self.seekers[rung];
        if seeker.paired || seeker.rtt_ms > seeker.latency_limit_ms {
            return None;
        }
        let gap_limit = self.policy.gap_limit(seeker.waited_ms) as f32;
        let acceptable =
            |other: &Seeker, gap| (gap <= gap_limit) & seeker.shares_a_link_with(other);
        let accepted = (self.ladders.iter().zip(seeker.known_scopes))
            .filter(|&(_, known)| known)
            .take(self.policy.place_steps(seeker.waited_ms).saturating_add(1))
            .find_map(|(ladder, _)| self.closest(ladder, rung, acceptable));
        if accepted.is_some() || seeker.waited_ms < self.policy.patience_ms {
            return accepted;
        }
        // Someone must now put up with this link, and a first match is the worst time for that.
        let spared = |other: &Seeker| other.newcomer && seeker.rtt_ms > other.latency_limit_ms;
        let world = &self.ladders[Place::SCOPES - 1];
        self.closest(world, rung, |other, _| !spared(other))
            .or_else(|| self.closest(world, rung, |_, _| true))
    }

    /// The acceptable neighbour with the least gap, and of those the one nearest the front.
    fn closest(
        &self,
        ladder: &Ladder,
        rung: usize,
        acceptable: impl Fn(&Seeker, f32) -> bool,
    ) -> Option<usize> {
        const REFUSED: u64 = u64::MAX;
        let merit = |other: usize| {
            let (other, seeker) = (&self.seekers[other], &self.seekers[rung]);
            let gap = seeker.gap_to(other);
            // A gap is never negative, so its bits sort as it does.
            let merit = u64::from(gap.to_bits()) << 32 | u64::from(other.rank);
            if acceptable(other, gap) { merit } else { REFUSED }
        };
        let player = |rung: usize| self.queue[self.seekers[rung].rank as usize].player;
        let may_meet = |&other: &usize| {
            self.apart.is_empty() || !self.apart.contains(player(rung), player(other))
        };
        let merits = ladder.neighbours(rung, may_meet).map(merit);
        let best = merits.min().filter(|&best| best != REFUSED)?;
        Some(self.rung_of_rank[best as u32 as usize] as usize)
    }
}
