//! The client's copy of its view, options and status, and whether it has fallen behind.

use std::{cmp::Ordering, collections::VecDeque};

use carom_protocol::{Options, Outcome, Resolved, Resync, Snapshot, Status, StepResult, View};

use crate::Event;

type Events = VecDeque<Event>;

/// What the view's progress means for the outbox.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) resolved: Vec<Resolved>,
    pub(super) skipped_results: bool,
}

/// What the server says that a view's hashes are.
#[derive(Clone, Copy, PartialEq)]
struct Hashes {
    view: u32,
    extended: Option<u32>,
}

impl Hashes {
    fn of_result(result: &StepResult) -> Self {
        Self { view: result.view_hash, extended: result.extended_hash }
    }

    fn of_snapshot(snapshot: &Snapshot) -> Self {
        Self { view: snapshot.view_hash, extended: snapshot.extended_hash }
    }

    fn fit(self, view: &View) -> bool {
        view.view_hash() == self.view
            && self.extended.is_none_or(|extended| view.extended_hash() == extended)
    }
}

#[derive(Default)]
pub(super) struct Replica {
    /// Absent at first, and from a wrong hash until a whole view has come.
    view: Option<View>,
    mismatch_revision: u32,
    pub(super) revision: u32,
    /// The hashes that the server gave for the view at `revision`, once there has been a view.
    server_hashes: Option<Hashes>,
    pub(super) seat: Option<u32>,
    pub(super) options: Option<Options>,
    pub(super) status: Status,
    pub(super) outcome: Option<Outcome>,
    /// The highest revision that any frame on this socket has shown the server to have reached.
    server_revision: u32,
    heard_serial: u32,
}

impl Replica {
    pub(super) fn since(&self) -> Option<u32> {
        self.view.as_ref().map(|_| self.revision)
    }

    pub(super) fn note_server_position(&mut self, revision: u32, status_serial: u32) {
        self.server_revision = self.server_revision.max(revision);
        self.heard_serial = self.heard_serial.max(status_serial);
    }

    pub(super) fn forget_socket(&mut self) {
        (self.server_revision, self.heard_serial) = (0, 0);
    }

    pub(super) fn is_behind(&self) -> bool {
        self.view.is_none()
            || self.revision < self.server_revision
            || self.status.serial < self.heard_serial
    }

    pub(super) fn resync(&self) -> Resync {
        Resync { since: self.since(), mismatch_revision: self.mismatch_revision }
    }

    /// Whether a new socket's first snapshot is from a history that does not lead through the view
    /// that the game was last given. A whole view of a later revision shows nothing either way.
    pub(super) fn is_contradicted_by(&self, snapshot: &Snapshot) -> bool {
        let Some(server_hashes) = self.server_hashes else { return false };
        match snapshot.revision.cmp(&self.revision) {
            Ordering::Less => server_revision(snapshot) < self.revision,
            Ordering::Equal => Hashes::of_snapshot(snapshot) != server_hashes,
            Ordering::Greater => match (self.view.clone(), snapshot.results.first()) {
                (Some(mut view), Some(next)) if self.is_next(next) => !apply(next, &mut view),
                _ => false,
            },
        }
    }

    /// Forgets the view, so that a whole one of any revision is taken next.
    pub(super) fn rewind(&mut self, to: u32, events: &mut Events) {
        events.push_back(Event::Rewound { from: self.revision, to });
        (self.view, self.server_hashes, self.options) = (None, None, None);
        (self.revision, self.mismatch_revision) = (0, 0);
    }

    /// Moves on by this result if it is the next one.
    pub(super) fn step(
        &mut self,
        result: StepResult,
        progress: &mut Progress,
        events: &mut Events,
    ) {
        let revision = result.revision;
        self.note_server_position(revision, 0);
        if !self.is_next(&result) {
            return;
        }
        let Some(view) = &mut self.view else { return };
        if !apply(&result, view) {
            return self.mismatch(revision, events);
        }
        (self.revision, self.options) = (revision, None);
        self.server_hashes = Some(Hashes::of_result(&result));
        self.outcome = self.outcome.or(result.outcome);
        progress.resolved.extend(result.commands.iter().map(|ran| Resolved { revision, ..*ran }));
        events.push_back(Event::Result { result, view: view.clone() });
    }

    /// Takes a snapshot's view, its results, or both. Returns whether the view is now the snapshot's.
    pub(super) fn catch_up(
        &mut self,
        snapshot: &mut Snapshot,
        progress: &mut Progress,
        events: &mut Events,
    ) -> bool {
        let Snapshot { seat, revision, .. } = *snapshot;
        let hashes = Hashes::of_snapshot(snapshot);
        if revision < self.revision {
            return false;
        }
        self.note_server_position(server_revision(snapshot), 0);
        if let Some(first) = snapshot.results.first()
            && let Some(view) = snapshot.view.take()
        {
            // The view is the one before the results. Going back to it would report results twice.
            let before = first.revision.saturating_sub(1);
            if before >= self.revision && self.since() != Some(before) {
                let extended = hashes.extended.map(|_| view.extended_hash());
                self.server_hashes = Some(Hashes { view: view.view_hash(), extended });
                self.replace_view(seat, before, view, progress, events);
            }
        }
        for result in snapshot.results.drain(..) {
            self.step(result, progress, events);
        }
        let held = if self.revision == revision { self.view.as_ref() } else { None };
        if held.is_some_and(|view| !hashes.fit(view)) {
            self.mismatch(revision, events);
        }
        if self.since() != Some(revision) {
            let Some(view) = snapshot.view.take() else { return false };
            // Asking again would bring the same view, so it is reported and kept.
            if !hashes.fit(&view) {
                events.push_back(Event::Mismatch { revision });
            }
            self.server_hashes = Some(hashes);
            self.replace_view(seat, revision, view, progress, events);
        }
        self.outcome = self.outcome.or(snapshot.outcome);
        true
    }

    /// Keeps the newest options that belong to the view. The `first` options on a socket always
    /// count as the newest.
    pub(super) fn offer_options(&mut self, options: Options, first: bool, events: &mut Events) {
        self.note_server_position(options.revision, 0);
        let is_news = self.options.as_ref().is_none_or(|held| {
            options.sequence_id > held.sequence_id || (first && options != *held)
        });
        if is_news && self.since() == Some(options.revision) {
            self.options = Some(options.clone());
            events.push_back(Event::Options(options));
        }
    }

    /// Keeps the newest status. The `first` status on a socket always counts as the newest, since
    /// serials may start again.
    pub(super) fn offer_status(&mut self, status: Status, first: bool, events: &mut Events) {
        if status.serial > self.status.serial || (first && status != self.status) {
            self.status = status.clone();
            events.push_back(Event::Status(status));
        }
    }

    fn replace_view(
        &mut self,
        seat: Option<u32>,
        revision: u32,
        view: View,
        progress: &mut Progress,
        events: &mut Events,
    ) {
        progress.skipped_results = revision > self.revision;
        (self.seat, self.revision, self.options) = (seat, revision, None);
        (self.view, self.mismatch_revision) = (Some(view.clone()), 0);
        events.push_back(Event::View { seat, revision, view });
    }

    fn is_next(&self, result: &StepResult) -> bool {
        result.revision.checked_sub(1) == Some(self.revision)
    }

    fn mismatch(&mut self, revision: u32, events: &mut Events) {
        (self.view, self.mismatch_revision) = (None, revision);
        events.push_back(Event::Mismatch { revision });
    }
}

/// How far the server had got when it sent the snapshot, which may be only one page of what was missed.
pub(super) fn server_revision(snapshot: &Snapshot) -> u32 {
    snapshot.revision.saturating_add(snapshot.results_left)
}

/// Applies a result's delta, and returns whether the view then has the result's hashes.
fn apply(result: &StepResult, view: &mut View) -> bool {
    let applied = result.delta.as_ref().map_or(Ok(()), |delta| view.apply(delta));
    applied.is_ok() && Hashes::of_result(result).fit(view)
}
