//! Work of the rules that is too long for the thread that serves a match's sockets.
//!
//! How long a piece of work takes is known only by doing it. So the referee tries each piece on a
//! copy, with the little [`WorkCredit`] that the match has. If that runs out, it throws the attempt
//! away and hands the same work to its node as a [`Job`].

use carom_rules::{Meter, Seat};

use crate::{
    Frame,
    limits::{DIRECT_WORK, DIRECT_WORK_PER_MS},
    rules_work::{Judged, Stepped},
};

/// It shares nothing that changes with its referee, so it may run on any thread, and more than once.
pub struct Job {
    kind: JobKind,
    work: Box<Work>,
}

type Work = dyn Fn(&Meter) -> Option<Computed> + Send + Sync;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    /// Judging a command or running a step, with the options that follow. A match has one at a time.
    Step,
    /// A seat has one at a time.
    Preview,
}

impl Job {
    pub(crate) fn new(
        kind: JobKind,
        work: impl Fn(&Meter) -> Option<Computed> + Send + Sync + 'static,
    ) -> Self {
        Self { kind, work: Box::new(work) }
    }

    pub fn kind(&self) -> JobKind {
        self.kind
    }

    /// What to give `Referee::handle_computed`, or `None` if the meter's allowance ran out first.
    pub fn run(&self, meter: &Meter) -> Option<Computed> {
        (self.work)(meter)
    }
}

/// What a [`Job`] has worked out.
pub struct Computed(pub(crate) Product);

pub(crate) enum Product {
    Judged(Judged),
    Stepped(Stepped),
    Preview { seat: Seat, frame: Frame },
}

/// The work that a match may do on its caller's thread. It is earned by time, so a match can neither
/// hold that thread for long nor take much of it by asking often.
pub(crate) struct WorkCredit {
    most: u32,
    left: u32,
    counted_at: i64,
}

impl WorkCredit {
    pub fn new(now: i64) -> Self {
        Self { most: DIRECT_WORK, left: DIRECT_WORK, counted_at: now }
    }

    pub fn limit_to(&mut self, most: u32) {
        self.most = most;
    }

    /// Runs `work` with a meter that allows what is left, and charges for what it spent.
    pub fn attempt<T>(&mut self, now: i64, work: impl FnOnce(&Meter) -> Option<T>) -> Option<T> {
        let elapsed_ms = now.abs_diff(std::mem::replace(&mut self.counted_at, now));
        let earned = elapsed_ms.saturating_mul(DIRECT_WORK_PER_MS.into());
        let allowance = earned.saturating_add(self.left.into()).min(self.most.into());
        let meter = Meter::new(allowance);
        let product = if allowance == 0 { None } else { work(&meter) };
        self.left = allowance.saturating_sub(meter.spent()) as u32;
        product
    }
}

#[test]
fn credit_is_spent_by_work_and_earned_back_by_time_up_to_its_limit() {
    let mut credit = WorkCredit::new(5_000);
    let mut fits = |now, work: u32| {
        credit.attempt(now, |meter| meter.charge(work.into()).then_some(())).is_some()
    };
    assert!(fits(5_000, DIRECT_WORK - 10));
    assert!(!fits(5_000, 11), "a failed attempt uses up the rest");
    assert!(fits(5_003, 3 * DIRECT_WORK_PER_MS - 1));
    assert!(!fits(5_003, 2));
    assert!(!fits(9_000_000, DIRECT_WORK + 1));
}
