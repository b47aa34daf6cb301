//! Sharing a pool's connections among the classes of work.
//!
//! A call needs a slot, which is the right to use one connection. Some slots are reserved for each
//! class, and [`WorkClass::Other`] may hold only a share of them all. A free slot that nobody is owed
//! goes to play first, and else to the class that holds fewer. Within a class, calls go in order.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

use super::{
    WorkClass::{self, Joining, Other, Play},
    class::Terms,
};
use crate::{
    StoreError,
    limits::{
        MAX_LINE_CALLS, OTHER_POOL_PERCENT, POOL_STALL, REQUEST_POOL_WAIT, RESERVED_POOL_PERCENT,
    },
};

/// The mean time for which a slot is held follows about this many of the latest calls.
const CALLS_IN_MEAN: u32 = 32;

/// How the pool for requests is doing.
#[derive(Clone, Copy, Debug)]
pub struct PoolHealth {
    /// Connections that are in use, or being opened.
    pub busy: u32,
    /// Whether play, or joining with every connection that it can get, has had no answer for
    /// [`POOL_STALL`].
    pub is_stalled: bool,
    /// The calls in each class's line.
    pub waiting: [usize; WorkClass::ALL.len()],
    /// The calls and requests of each class that have been refused so far.
    pub shed: [u64; WorkClass::ALL.len()],
}

#[derive(Debug)]
pub(super) struct Lines(Mutex<State>);

#[derive(Debug)]
struct State {
    size: u32,
    next_number: u64,
    lines: [Line; WorkClass::ALL.len()],
}

#[derive(Debug, Default)]
struct Line {
    held: u32,
    /// By the number of each one's [`Slot`], so the first has waited longest.
    waiting: BTreeMap<u64, Waiter>,
    mean_hold: Duration,
    shed: u64,
    /// When the first call since the last answer began.
    unanswered_since: Option<Instant>,
}

#[derive(Debug)]
struct Waiter {
    since: Instant,
    /// Is sent the time at which the slot was granted.
    grant: oneshot::Sender<Instant>,
}

/// A call's place in its line, and then its slot. Dropping it gives up whichever it has.
#[derive(Debug)]
pub(super) struct Slot {
    lines: Arc<Lines>,
    class: WorkClass,
    number: u64,
    granted_at: Option<Instant>,
}

impl Lines {
    pub fn new(size: u32) -> Arc<Self> {
        Arc::new(Self(Mutex::new(State { size, next_number: 0, lines: Default::default() })))
    }

    /// Waits for a slot. It fails at once if the line is full, and else when its patience is over.
    pub async fn take_slot(self: &Arc<Self>, terms: Terms) -> Result<Slot, StoreError> {
        let Terms { class, patience } = terms;
        let (grant, granted) = oneshot::channel();
        let number = self.0.lock().join(class, grant);
        let number = number.ok_or_else(|| self.shed(class))?;
        let mut slot = Slot { lines: Arc::clone(self), class, number, granted_at: None };
        let granted_at = timeout(patience, granted).await.ok().and_then(Result::ok);
        slot.granted_at = Some(granted_at.ok_or_else(|| self.shed(class))?);
        Ok(slot)
    }

    /// How long a call that joined the class's line now would wait, going by the latest calls.
    pub fn expected_wait(&self, class: WorkClass) -> Duration {
        let state = self.0.lock();
        let line = state.line(class);
        let Some((_, first)) = line.waiting.first_key_value() else { return Duration::ZERO };
        let by_pace = line.mean_hold * line.waiting.len() as u32 / line.held.max(1);
        by_pace.max(first.since.elapsed())
    }

    /// Counts a refusal, and gives its error.
    pub fn shed(&self, class: WorkClass) -> StoreError {
        self.0.lock().line_mut(class).shed += 1;
        StoreError::PoolBusy
    }

    pub fn health(&self) -> PoolHealth {
        let state = self.0.lock();
        let is_unanswered = |class| {
            state.line(class).unanswered_since.is_some_and(|since| since.elapsed() >= POOL_STALL)
        };
        PoolHealth {
            busy: state.busy(),
            is_stalled: is_unanswered(Play) || is_unanswered(Joining) && !state.has_slot(Joining),
            waiting: state.lines.each_ref().map(|line| line.waiting.len()),
            shed: state.lines.each_ref().map(|line| line.shed),
        }
    }
}

impl State {
    fn line(&self, class: WorkClass) -> &Line {
        &self.lines[class as usize]
    }

    fn line_mut(&mut self, class: WorkClass) -> &mut Line {
        &mut self.lines[class as usize]
    }

    fn busy(&self) -> u32 {
        self.lines.iter().map(|line| line.held).sum()
    }

    /// Gives the call's number, or `None` if its line is full.
    fn join(&mut self, class: WorkClass, grant: oneshot::Sender<Instant>) -> Option<u64> {
        let (number, since) = (self.next_number, Instant::now());
        let line = self.line_mut(class);
        if line.waiting.len() >= MAX_LINE_CALLS {
            return None;
        }
        line.unanswered_since.get_or_insert(since);
        line.waiting.insert(number, Waiter { since, grant });
        self.next_number += 1;
        self.grant_free_slots();
        Some(number)
    }

    /// Whether a slot is free that this class may take.
    fn has_slot(&self, class: WorkClass) -> bool {
        if class == Other && self.line(Other).held >= self.size * OTHER_POOL_PERCENT / 100 {
            return false;
        }
        // A dedicated connection is a pool of one, and reserves nothing.
        let reserved = (self.size * RESERVED_POOL_PERCENT).div_ceil(100).min(self.size / 3);
        let others = WorkClass::ALL.into_iter().filter(|other| *other != class);
        let owed: u32 = others.map(|other| reserved.saturating_sub(self.line(other).held)).sum();
        self.busy() + owed < self.size
    }

    fn grant_free_slots(&mut self) {
        while let Some(class) = self.next_class() {
            let line = self.line_mut(class);
            let (_, waiter) = line.waiting.pop_first().expect("the next class has a waiter");
            line.held += 1;
            // If the caller is leaving just now, its `Slot` is about to free this again.
            let _ = waiter.grant.send(Instant::now());
        }
    }

    fn next_class(&self) -> Option<WorkClass> {
        WorkClass::ALL
            .into_iter()
            .filter(|&class| !self.line(class).waiting.is_empty() && self.has_slot(class))
            .min_by_key(|&class| (class != Play, self.line(class).held))
    }
}

impl Slot {
    /// Notes that Postgres has answered the call.
    pub fn answered(&self) {
        self.lines.0.lock().line_mut(self.class).unanswered_since = None;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut state = self.lines.0.lock();
        let line = state.line_mut(self.class);
        if line.waiting.remove(&self.number).is_some() {
            return;
        }
        line.held -= 1;
        if let Some(granted_at) = self.granted_at {
            // One call that was stuck must not make the line look slow for long afterwards.
            let hold = granted_at.elapsed().min(REQUEST_POOL_WAIT);
            line.mean_hold = (line.mean_hold * (CALLS_IN_MEAN - 1) + hold) / CALLS_IN_MEAN;
        }
        state.grant_free_slots();
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, future::BoxFuture};

    use super::*;

    type Waiting<'a> = BoxFuture<'a, Result<Slot, StoreError>>;

    /// Every slot that the class can get without waiting.
    fn take_all(lines: &Arc<Lines>, class: WorkClass) -> Vec<Slot> {
        std::iter::from_fn(|| lines.take_slot(class.terms()).now_or_never()?.ok()).collect()
    }

    fn wait(lines: &Arc<Lines>, class: WorkClass) -> Waiting<'_> {
        let mut waiting = lines.take_slot(class.terms_here()).boxed();
        assert!((&mut waiting).now_or_never().is_none());
        waiting
    }

    fn granted(waiting: &mut Waiting) -> Option<Slot> {
        waiting.now_or_never().map(Result::unwrap)
    }

    #[tokio::test]
    async fn a_class_that_takes_all_it_can_leaves_the_others_their_reserves() {
        for (size, order, expected) in [
            (30, [Play, Joining, Other], [24, 3, 3]),
            (30, [Joining, Other, Play], [24, 3, 3]),
            (30, [Other, Joining, Play], [15, 12, 3]),
            (4, [Joining, Other, Play], [2, 1, 1]),
        ] {
            let lines = Lines::new(size);
            let taken = order.map(|class| take_all(&lines, class));
            assert_eq!(taken.each_ref().map(Vec::len), expected, "{order:?}");
        }
    }

    #[tokio::test]
    async fn a_freed_slot_goes_to_play_and_else_to_the_class_that_holds_fewer() {
        let lines = Lines::new(10);
        let [mut joining, _play, _other] = [Joining, Play, Other].map(|it| take_all(&lines, it));
        let [mut first, mut second, mut other, mut play] =
            [Joining, Joining, Other, Play].map(|class| wait(&lines, class));

        joining.pop();
        let _play = granted(&mut play).unwrap();
        joining.pop();
        let _other = granted(&mut other).unwrap();
        joining.pop();
        assert!(granted(&mut second).is_none());
        assert!(granted(&mut first).is_some());
    }

    #[tokio::test]
    async fn a_caller_who_leaves_gives_up_its_place_or_the_slot_that_it_has_not_seen_yet() {
        let lines = Lines::new(4);
        let mut held = take_all(&lines, Joining);
        let [first, second, mut third] = [Joining; 3].map(|class| wait(&lines, class));

        drop(first);
        assert_eq!(lines.health().waiting, [0, 2, 0]);
        held.pop();
        drop(second);
        assert!(granted(&mut third).is_some());
        assert_eq!((lines.health().busy, lines.health().shed), (1, [0; 3]));
    }

    #[tokio::test]
    async fn a_line_is_bounded_in_length_and_a_request_gives_up_before_a_task_does() {
        let lines = Lines::new(4);
        let held = take_all(&lines, Other);
        let mut task = wait(&lines, Other);
        let requests =
            async { (1..MAX_LINE_CALLS).map(|_| wait(&lines, Other)).collect::<Vec<_>>() };
        let requests = Other.request_scope(requests).await;

        assert!(lines.take_slot(Other.terms()).now_or_never().unwrap().is_err());
        for call in requests {
            assert!(call.await.is_err());
        }
        assert_eq!(lines.health().shed, [0, 0, MAX_LINE_CALLS as u64]);
        drop(held);
        assert!(granted(&mut task).is_some());
    }

    #[tokio::test]
    async fn the_expected_wait_follows_the_pace_of_calls_and_shows_a_line_that_stands_still() {
        let (lines, minute) = (Lines::new(4), Duration::from_secs(60));
        let _held = take_all(&lines, Joining);
        lines.0.lock().line_mut(Joining).mean_hold = minute;
        assert_eq!(lines.expected_wait(Joining), Duration::ZERO);

        let _waiting = [Joining; 10].map(|class| wait(&lines, class));
        assert_eq!(lines.expected_wait(Joining), 5 * minute);
        lines.0.lock().line_mut(Joining).mean_hold = Duration::ZERO;
        tokio::time::sleep(Duration::from_millis(7)).await;
        assert!(lines.expected_wait(Joining) >= Duration::from_millis(7));
    }

    #[tokio::test]
    async fn one_slow_join_or_any_number_of_slow_reads_is_no_stall() {
        let lines = Lines::new(8);
        let _reads = take_all(&lines, Other);
        let join = lines.take_slot(Joining.terms()).await.unwrap();
        for class in [Joining, Other] {
            *lines.0.lock().line_mut(class).unanswered_since.as_mut().unwrap() -= POOL_STALL;
        }
        assert!(!lines.health().is_stalled);

        let _joins = take_all(&lines, Joining);
        assert!(lines.health().is_stalled);
        join.answered();
        assert!(!lines.health().is_stalled);
    }
}
