//! How often each match has broken on this node, and whether it may be loaded again yet.
//!
//! A **strike** is a panic, an entry that the database refuses, or a log that does not replay.

use std::collections::BTreeMap;

use uuid::Uuid;

use crate::limits::{MAX_STRUCK_MATCHES, STRIKE_REST_MS};

#[derive(Default)]
pub(crate) struct Strikes(BTreeMap<Uuid, StruckMatch>);

struct StruckMatch {
    count: u32,
    last_struck_at: i64,
    rests_until: i64,
}

impl Strikes {
    pub fn count(&self, match_id: Uuid) -> u32 {
        self.0.get(&match_id).map_or(0, |struck| struck.count)
    }

    /// Whether the match must not be loaded yet. Clients come back four times a second, and with no
    /// rest they would use up the strikes before another node could try, or a brief fault could pass.
    pub fn is_resting(&self, match_id: Uuid, now: i64) -> bool {
        self.0.get(&match_id).is_some_and(|struck| now < struck.rests_until)
    }

    /// `others_worked_at` is when the node last knew that the thing which failed worked for other
    /// matches. If that was before this match's last strike, the fault may be every match's, so the
    /// count stays as it is and no match is ended for it.
    pub fn add(&mut self, match_id: Uuid, others_worked_at: i64, now: i64) {
        if self.0.len() >= MAX_STRUCK_MATCHES {
            self.0.clear();
        }
        self.0
            .entry(match_id)
            .and_modify(|struck| {
                struck.count += u32::from(others_worked_at >= struck.last_struck_at);
                (struck.last_struck_at, struck.rests_until) = (now, now + STRIKE_REST_MS);
            })
            .or_insert(StruckMatch { count: 1, last_struck_at: now, rests_until: now });
    }
}

#[test]
fn a_fault_that_may_be_every_matchs_adds_no_second_strike() {
    let (mut strikes, id) = (Strikes::default(), Uuid::nil());
    strikes.add(id, 0, 10);
    assert_eq!((strikes.count(id), strikes.is_resting(id, 10)), (1, false));

    strikes.add(id, 0, 20);
    assert_eq!((strikes.count(id), strikes.is_resting(id, 20)), (1, true));
    strikes.add(id, 25, 30);
    assert_eq!(strikes.count(id), 2);
}
