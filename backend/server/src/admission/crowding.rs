//! Noticing that one address holds most of a line in which others want a place too.

use std::{collections::HashMap, sync::Arc, time::Instant};

use parking_lot::Mutex;

use super::addresses::Slot;
use crate::limits::CONTESTED_FOR;

/// The requests of one class that are in progress, by address.
#[derive(Clone, Default)]
pub(super) struct InProgress(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    all: u32,
    by_slot: HashMap<Slot, u32>,
    last_asker: Option<Slot>,
    /// Until when the line counts as wanted by more than one address.
    contested_until: Option<Instant>,
}

/// One request's place in the counts, given up when it is dropped.
pub(super) struct Place {
    counts: InProgress,
    slot: Slot,
    /// Whether its address had over half of the places while another address was asking too. Behind a
    /// balancer that is not trusted, all players are one address, which crowds nobody out.
    pub crowds_others: bool,
}

impl InProgress {
    pub fn enter(&self, slot: Slot, now: Instant) -> Place {
        let counts = &mut *self.0.lock();
        if counts.last_asker.replace(slot).is_some_and(|last| last != slot) {
            counts.contested_until = Some(now + CONTESTED_FOR);
        }
        let own = counts.by_slot.entry(slot).or_default();
        let crowds_others = 2 * *own > counts.all && counts.contested_until > Some(now);
        (*own, counts.all) = (*own + 1, counts.all + 1);
        Place { counts: self.clone(), slot, crowds_others }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let counts = &mut *self.counts.0.lock();
        counts.all -= 1;
        counts.by_slot.entry(self.slot).and_modify(|own| *own -= 1);
    }
}

#[test]
fn an_address_crowds_others_only_while_it_has_most_places_and_another_has_lately_asked() {
    let (line, now) = (InProgress::default(), Instant::now());
    let crowd: Vec<_> = (0..9).map(|_| line.enter(7, now)).collect();
    assert!(crowd.iter().all(|place| !place.crowds_others));

    assert!(!line.enter(8, now).crowds_others);
    assert!(line.enter(7, now).crowds_others);
    assert!(!line.enter(7, now + CONTESTED_FOR).crowds_others);
    drop(crowd);
    assert!(!line.enter(7, now).crowds_others);
}
