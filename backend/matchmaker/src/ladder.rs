//! Tickets in rating order within each place, so that a pass looks only at near neighbours.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::iter;

use crate::limits::NEIGHBOURS;

/// The usual hasher draws on ambient randomness. Tables with this one are never iterated.
pub(crate) type UnseededHasher = BuildHasherDefault<DefaultHasher>;

const NOBODY: u32 = u32::MAX;

/// One linked list for each place, over rungs numbered from 0. Leaving it takes constant time.
pub(crate) struct Ladder {
    /// Each rung's neighbour below, and above.
    links: Vec<[u32; 2]>,
}

impl Ladder {
    /// Takes each rung's place, from the bottom up. One with no place has no neighbours.
    pub(crate) fn new(places: impl ExactSizeIterator<Item = Option<u64>>) -> Self {
        let mut links = vec![[NOBODY; 2]; places.len()];
        let mut highest = HashMap::with_hasher(UnseededHasher::new());
        for (rung, place) in (0..).zip(places) {
            if let Some(below) = place.and_then(|place| highest.insert(place, rung)) {
                links[below as usize][1] = rung;
                links[rung as usize][0] = below;
            }
        }
        Self { links }
    }

    /// The nearest rungs in the same place that `counts` accepts, on both sides.
    pub(crate) fn neighbours(
        &self,
        rung: usize,
        counts: impl Fn(&usize) -> bool + Copy,
    ) -> impl Iterator<Item = usize> {
        let walk = move |side: usize| {
            let next = move |&at: &usize| {
                let link = self.links[at][side];
                (link != NOBODY).then_some(link as usize)
            };
            iter::successors(next(&rung), next).filter(counts).take(NEIGHBOURS)
        };
        walk(0).chain(walk(1))
    }

    pub(crate) fn remove(&mut self, rung: usize) {
        let [below, above] = std::mem::replace(&mut self.links[rung], [NOBODY; 2]);
        if below != NOBODY {
            self.links[below as usize][1] = above;
        }
        if above != NOBODY {
            self.links[above as usize][0] = below;
        }
    }
}
