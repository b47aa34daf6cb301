//! An address's share of a node that is nearly full.
//!
//! A match counts against the address whose request made it on this node, or first loaded it here.
//! It counts only while it is **unattended**, which means that it has no socket open. A match that
//! was made here and is not in memory counts until a sweep has had time to load it. If a socket or a
//! request finds it on another node before then, it is that node's to count.
//!
//! A slow match is made parked, and no sweep loads it until it is due. So it counts only while it is in
//! memory. Since reads keep it there, one that a sweep has woken counts against the first address to ask.

use std::{
    collections::HashMap,
    future::{Ready, ready},
    time::Instant,
};

use actix_web::{FromRequest, HttpRequest, dev::Payload, web::Data};
use carom_hosting::LocateError;
use carom_system::random;
use parking_lot::Mutex;
use uuid::Uuid;

use super::{Admission, addresses::Slot};
use crate::{
    hosting::{HostingDriver, Located},
    http::{part, was_relayed},
    limits::{NEARLY_FULL_PERCENT, RECOUNT_MATCHES_EVERY, UNLOADED_MATCH_COUNTED},
    metrics::Limit,
    problem::Problem,
};

pub(super) struct MatchShares {
    /// With 0 there is no limit.
    share: u32,
    nearly_full_at: usize,
    tally: Mutex<Tally>,
}

struct Tally {
    matches: HashMap<Uuid, Counted>,
    /// For each address.
    unattended: HashMap<Slot, u32>,
    /// The matches that were made here and have not been loaded yet. The sweep would fill a node with them.
    unloaded: usize,
    recounted_at: Instant,
}

#[derive(Clone, Copy, Default)]
struct Counted {
    address: Option<Slot>,
    sockets: u32,
    /// When it was made here, until it is seen in memory.
    unloaded_since: Option<Instant>,
    /// It was made parked, and has not been seen in memory. Its address is kept in case it soon is.
    is_parked: bool,
}

impl MatchShares {
    pub fn new(share: u32, max_matches: u32) -> Self {
        let tally = Tally {
            matches: HashMap::new(),
            unattended: HashMap::new(),
            unloaded: 0,
            recounted_at: Instant::now(),
        };
        let nearly_full_at = max_matches as usize * NEARLY_FULL_PERCENT / 100;
        Self { share, nearly_full_at, tally: Mutex::new(tally) }
    }
}

impl Tally {
    /// Every change to a match goes through here, which keeps the totals true.
    fn change(&mut self, match_id: Uuid, change: impl FnOnce(&mut Counted)) {
        let before = self.matches.remove(&match_id).unwrap_or_default();
        let mut after = before;
        change(&mut after);
        if let Some(address) = before.unattended_for() {
            self.unattended.entry(address).and_modify(|count| *count -= 1);
        }
        if let Some(address) = after.unattended_for() {
            *self.unattended.entry(address).or_default() += 1;
        }
        self.unloaded += usize::from(after.awaits_sweep());
        self.unloaded -= usize::from(before.awaits_sweep());
        if after.address.is_some() || after.sockets > 0 {
            self.matches.insert(match_id, after);
        }
    }

    /// Catches up with the matches that have left memory, or that a sweep has loaded.
    fn recount(&mut self, now: Instant, is_in_memory: impl Fn(Uuid) -> bool) {
        if now < self.recounted_at + RECOUNT_MATCHES_EVERY {
            return;
        }
        self.recounted_at = now;
        let changes = self.matches.iter().filter_map(|(&id, counted)| {
            let change: fn(&mut Counted) = match (is_in_memory(id), counted.unloaded_since) {
                (true, Some(_)) => Counted::note_loaded,
                (true, None) => return None,
                (false, Some(since)) if now < since + UNLOADED_MATCH_COUNTED => return None,
                (false, _) => Counted::forget,
            };
            Some((id, change))
        });
        for (id, change) in changes.collect::<Vec<_>>() {
            self.change(id, change);
        }
    }
}

impl Counted {
    fn unattended_for(&self) -> Option<Slot> {
        if self.sockets == 0 && !self.is_parked { self.address } else { None }
    }

    fn awaits_sweep(&self) -> bool {
        self.unloaded_since.is_some() && !self.is_parked
    }

    fn note_loaded(&mut self) {
        (self.unloaded_since, self.is_parked) = (None, false);
    }

    fn forget(&mut self) {
        *self = Self { sockets: self.sockets, ..Self::default() };
    }
}

/// The share of one request's or socket's address.
#[derive(Clone)]
pub(crate) struct MatchShare {
    admission: Data<Admission>,
    hosting: Data<HostingDriver>,
    /// `None` if another node relayed the request.
    address: Option<Slot>,
}

/// Keeps a match from counting as unattended, until it is dropped.
pub(crate) struct Attendance(Data<Admission>, Uuid);

impl FromRequest for MatchShare {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(was_relayed(request).map(|_| Self::of(request)))
    }
}

impl MatchShare {
    pub(super) fn of(request: &HttpRequest) -> Self {
        let admission = part::<Admission>(request).clone();
        let is_relayed = was_relayed(request).is_ok_and(|relayed| relayed);
        let address = (!is_relayed).then(|| admission.slots.of(request));
        Self { admission, hosting: part::<HostingDriver>(request).clone(), address }
    }

    /// Fails if the node is nearly full, and the address has its share of unattended matches.
    pub(super) fn check(&self) -> Result<(), Problem> {
        let MatchShares { share, nearly_full_at, .. } = self.admission.matches;
        let (unattended, unloaded) = {
            let tally = self.tally();
            (
                self.address.and_then(|address| tally.unattended.get(&address).copied()),
                tally.unloaded,
            )
        };
        let has_share = share > 0 && unattended.is_some_and(|count| count >= share);
        if has_share && self.hosting.match_count() + unloaded >= nearly_full_at {
            let detail = format!(
                "This node is nearly full, and the limit is then {share} matches with no socket open from one address."
            );
            return Err(self.admission.turn_away(Limit::UnattendedMatches, detail));
        }
        Ok(())
    }

    /// Like [`Self::check`], for a request that would load this match, or keep it in memory, and
    /// open no socket.
    pub fn check_load(&self, match_id: Uuid) -> Result<(), Problem> {
        let is_counted = self.tally().matches.get(&match_id).is_some_and(|it| !it.is_parked);
        let stays_anyway = self.hosting.in_memory(match_id).is_some_and(|hosted| !hosted.is_slow);
        if is_counted || stays_anyway { Ok(()) } else { self.check() }
    }

    /// Checks the share, and counts the match that `making` makes, if `match_id` finds one in its answer.
    pub async fn make<T, E: Into<Problem>>(
        &self,
        making: impl Future<Output = Result<T, E>>,
        match_id: impl FnOnce(&T) -> &str,
    ) -> Result<T, Problem> {
        self.check()?;
        // If the caller hangs up, the match may be stored all the same, and this counts in its place.
        let stand_in = random::id();
        self.count_made(stand_in);
        let made = making.await;
        self.tally().change(stand_in, Counted::forget);
        let started = made.map_err(Into::into)?;
        if let Ok(match_id) = match_id(&started).parse() {
            self.count_made(match_id);
        }
        Ok(started)
    }

    /// Counts a new match, unless it is counted already.
    pub fn count_made(&self, match_id: Uuid) {
        let Some(address) = self.address else { return };
        self.tally().change(match_id, |counted| {
            if counted.address.is_none() {
                (counted.address, counted.unloaded_since) = (Some(address), Some(Instant::now()));
            }
        });
    }

    /// The match that [`Self::make`] has just counted is slow, and so is parked. An empty id does nothing.
    pub fn note_parked(&self, match_id: &str) {
        if let Ok(match_id) = match_id.parse() {
            let unless_loaded = |it: &mut Counted| it.is_parked = it.unloaded_since.is_some();
            self.tally().change(match_id, unless_loaded);
        }
    }

    /// [`HostingDriver::locate`], and then counts the match if that has loaded it, or if it is slow.
    pub async fn locate(&self, match_id: Uuid) -> Result<Located, LocateError> {
        let was_in_memory = self.hosting.in_memory(match_id).is_some();
        let located = self.hosting.locate(match_id, self.address.is_none()).await?;
        self.tally().change(match_id, |counted| match &located {
            Located::There(_) => counted.forget(),
            Located::Here(hosted) if was_in_memory && !hosted.is_slow => {}
            Located::Here(_) => {
                counted.address = counted.address.or(self.address);
                counted.note_loaded();
            }
        });
        Ok(located)
    }

    pub fn attend(&self, match_id: Uuid) -> Attendance {
        self.tally().change(match_id, |counted| counted.sockets += 1);
        Attendance(self.admission.clone(), match_id)
    }

    fn tally(&self) -> parking_lot::MutexGuard<'_, Tally> {
        let mut tally = self.admission.matches.tally.lock();
        tally.recount(Instant::now(), |id| self.hosting.in_memory(id).is_some());
        tally
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.matches.tally.lock().change(self.1, |counted| counted.sockets -= 1);
    }
}

#[test]
fn a_match_counts_while_it_is_in_memory_or_a_sweep_may_still_load_it() {
    let mut tally = MatchShares::new(1, 10).tally.into_inner();
    let (made_at, [swept, elsewhere]) = (tally.recounted_at, [1, 2].map(Uuid::from_u128));
    for id in [swept, elsewhere] {
        let made =
            Counted { address: Some(7), unloaded_since: Some(made_at), ..Counted::default() };
        tally.change(id, |counted| *counted = made);
    }
    let mut after = |wait, in_memory: &[Uuid]| {
        tally.recount(made_at + wait, |id| in_memory.contains(&id));
        (tally.unattended[&7], tally.unloaded, tally.matches.len())
    };

    assert_eq!(after(RECOUNT_MATCHES_EVERY, &[]), (2, 2, 2));
    assert_eq!(after(2 * RECOUNT_MATCHES_EVERY, &[swept]), (2, 1, 2));
    assert_eq!(after(UNLOADED_MATCH_COUNTED, &[swept]), (1, 0, 1));
    assert_eq!(after(2 * UNLOADED_MATCH_COUNTED, &[]), (0, 0, 0));
}

#[test]
fn a_match_that_was_made_parked_counts_only_while_it_is_in_memory() {
    let mut tally = MatchShares::new(1, 10).tally.into_inner();
    let (made_at, [woken, parked]) = (tally.recounted_at, [1, 2].map(Uuid::from_u128));
    for id in [woken, parked] {
        let made = Counted {
            address: Some(7),
            sockets: 0,
            unloaded_since: Some(made_at),
            is_parked: true,
        };
        tally.change(id, |counted| *counted = made);
    }
    let mut after = |wait, in_memory: &[Uuid]| {
        tally.recount(made_at + wait, |id| in_memory.contains(&id));
        (tally.unattended.get(&7).copied().unwrap_or(0), tally.unloaded, tally.matches.len())
    };

    assert_eq!(after(RECOUNT_MATCHES_EVERY, &[]), (0, 0, 2));
    assert_eq!(after(2 * RECOUNT_MATCHES_EVERY, &[woken]), (1, 0, 2));
    assert_eq!(after(3 * RECOUNT_MATCHES_EVERY, &[]), (0, 0, 1));
    assert_eq!(after(UNLOADED_MATCH_COUNTED, &[]), (0, 0, 0));
}
