//! What viewers may be told: the match as far as it is stored. The ledger runs ahead of this, and
//! no view, result or option reaches a socket without passing through here.

use std::{collections::VecDeque, sync::Arc};

use carom_protocol as wire;
use carom_rules::{Meter, PerSeat, Seat, SeatSet, Viewer};

use crate::{
    Frame, Ledger, SeatPrompt,
    frame::SnapshotParts,
    limits::KEPT_RESULTS,
    missed::{KeptResult, MissedResults, ViewAt},
    results::{EncodedOptions, StepResults, ViewerResult, extended_hash},
    viewers::{PerViewer, seat_of},
};

/// A seat's options and its part of the status, as of one command or step.
#[derive(Default)]
pub(crate) struct SeatSummary {
    pub options: EncodedOptions,
    pub turn_ended: bool,
    pub reserve_ms: u32,
}

impl SeatSummary {
    /// `options` must have been listed from the ledger's present flow.
    pub fn new(ledger: &Ledger, seat: Seat, options: EncodedOptions) -> Self {
        Self {
            options,
            turn_ended: ledger.flow().has_ended_turn(seat),
            reserve_ms: ledger.reserve_ms(seat),
        }
    }
}

struct ViewerHistory {
    view: Arc<wire::View>,
    view_hash: u32,
    extended_hash: Option<u32>,
    /// The last results, for a client that has missed them. Encoded, they take a fifth of the memory.
    recent: VecDeque<Box<[u8]>>,
}

pub(crate) struct Committed {
    pub revision: u32,
    pub outcome: Option<wire::Outcome>,
    pub summaries: PerSeat<SeatSummary>,
    /// How many of each seat's commands are stored.
    pub command_counts: PerSeat<u32>,
    histories: PerViewer<ViewerHistory>,
    /// Only a slow match has these, and only for the seats that began with a player.
    missed: Option<Box<PerSeat<Option<MissedResults>>>>,
}

/// What a snapshot is to start from.
#[derive(Clone, Copy)]
pub(crate) struct SnapshotAsked {
    /// The revision of the view that the client holds.
    pub since: Option<u32>,
    /// The client is opening the match, and wants whatever its player has missed.
    pub is_opening: bool,
}

impl Committed {
    /// All that `ledger` holds must be stored already. The seats have no options until
    /// [`Self::refresh_seats`].
    pub fn new(ledger: &Ledger, with_spectators: bool) -> Self {
        let history = |viewer| {
            let view =
                Arc::new(ledger.state().live_view(ledger.ruleset(), viewer, &Meter::unlimited()));
            ViewerHistory {
                view_hash: view.view_hash(),
                extended_hash: extended_hash(ledger.ruleset(), &view),
                view,
                recent: VecDeque::new(),
            }
        };
        Self {
            revision: ledger.revision(),
            outcome: ledger.outcome(),
            summaries: PerSeat::defaults(ledger.flow().seats()),
            command_counts: ledger.flow().command_counts().clone(),
            histories: PerViewer::from_fn(ledger.flow().seats(), with_spectators, history),
            missed: None,
        }
    }

    /// From here on, every result of these seats is kept until their players have seen it.
    pub fn keep_missed_results(&mut self, players: SeatSet) {
        let missed = PerSeat::from_fn(self.summaries.seats(), |seat| {
            players.contains(seat).then(|| MissedResults::new(self.view_at(seat)))
        });
        self.missed = Some(Box::new(missed));
    }

    pub fn missed(&self, seat: Seat) -> Option<&MissedResults> {
        self.missed.as_ref()?[seat].as_ref()
    }

    pub fn missed_mut(&mut self, seat: Seat) -> Option<&mut MissedResults> {
        self.missed.as_mut()?[seat].as_mut()
    }

    /// A ping is being sent to the seat, behind all that is committed.
    pub fn handle_ping(&mut self, seat: Seat, nonce: u64) {
        let (revision, view) = (self.revision, &self.histories[Viewer::Seat(seat)].view);
        if let Some(missed) = self.missed.as_mut().and_then(|missed| missed[seat].as_mut()) {
            missed.handle_ping(nonce, ViewAt { revision, view: Arc::clone(view) });
        }
    }

    pub fn view_at(&self, seat: Seat) -> ViewAt {
        ViewAt {
            revision: self.revision,
            view: Arc::clone(&self.histories[Viewer::Seat(seat)].view),
        }
    }

    /// Takes the seats' summaries and counts from a ledger that holds nothing uncommitted.
    pub fn refresh_seats(&mut self, ledger: &Ledger, meter: &Meter) {
        self.summaries = PerSeat::from_fn(ledger.flow().seats(), |seat| {
            let options = EncodedOptions::list(ledger.ruleset(), ledger.flow(), seat, meter);
            SeatSummary::new(ledger, seat, options)
        });
        self.command_counts = ledger.flow().command_counts().clone();
    }

    /// Moves every viewer on by a step that is now stored.
    pub fn apply(&mut self, results: StepResults) {
        self.revision += 1;
        self.outcome = results.outcome;
        for (viewer, result) in results.by_viewer.into_entries() {
            if let Some(missed) = seat_of(viewer).and_then(|seat| self.missed_mut(seat)) {
                let ViewerResult { ref bytes, view_hash, extended_hash, .. } = result;
                missed.push(KeptResult { bytes: bytes.clone(), view_hash, extended_hash });
            }
            let history = &mut self.histories[viewer];
            (history.view, history.view_hash) = (result.view, result.view_hash);
            history.extended_hash = result.extended_hash;
            if history.recent.len() == KEPT_RESULTS as usize {
                history.recent.pop_front();
            }
            history.recent.push_back(result.bytes);
        }
    }

    /// The Update for the step that was applied last.
    pub fn update(&self, viewer: Viewer, status: &wire::Status) -> Frame {
        let result = self.histories[viewer].recent.back().expect("a step was applied");
        Frame::update(result, self.options(viewer), status)
    }

    pub fn views(&self) -> PerViewer<Arc<wire::View>> {
        self.histories.map(|_, history| Arc::clone(&history.view))
    }

    pub fn prompt(&self, seat: Seat) -> SeatPrompt {
        let view = Arc::clone(&self.histories[Viewer::Seat(seat)].view);
        SeatPrompt { seat, view, options: self.summaries[seat].options.clone() }
    }

    /// Adds to `rest` the part of a snapshot that follows from the log: the results after revision
    /// `since` if they are all still kept, and the whole view if not. Also says whether it leaves results over.
    pub fn snapshot(
        &self,
        viewer: Viewer,
        asked: SnapshotAsked,
        rest: wire::Snapshot,
    ) -> (Frame, bool) {
        let rest = wire::Snapshot { seat: seat_of(viewer).map(Seat::number), ..rest };
        seat_of(viewer)
            .and_then(|seat| self.snapshot_of_missed(seat, asked, &rest))
            .unwrap_or_else(|| (self.snapshot_of_recent(viewer, asked.since, rest), false))
    }

    fn snapshot_of_missed(
        &self,
        seat: Seat,
        asked: SnapshotAsked,
        rest: &wire::Snapshot,
    ) -> Option<(Frame, bool)> {
        let missed = self.missed(seat)?;
        let start = missed.start();
        let holds_later_view =
            asked.since.is_some_and(|since| (start.revision..=self.revision).contains(&since));
        let (from, view, page) =
            match asked.since.and_then(|since| Some((since, missed.page_after(since)?))) {
                Some((since, page)) => (since, None, page),
                None if asked.is_opening && !holds_later_view => {
                    (start.revision, Some(&*start.view), missed.page_after(start.revision)?)
                }
                None => return None,
            };
        let (last, revision) = (page.last()?, from + page.len() as u32);
        let results_left = self.revision - revision;
        let is_last_page = results_left == 0;
        let rest = wire::Snapshot {
            revision,
            view_hash: last.view_hash,
            extended_hash: last.extended_hash,
            outcome: if is_last_page { self.outcome } else { None },
            results_left,
            ..rest.clone()
        };
        let parts = SnapshotParts {
            view,
            results: page.iter().map(|result| &result.bytes[..]).collect(),
            options: is_last_page.then(|| self.summaries[seat].options.bytes()),
        };
        Some((Frame::snapshot(&rest, parts), !is_last_page))
    }

    fn snapshot_of_recent(
        &self,
        viewer: Viewer,
        since: Option<u32>,
        rest: wire::Snapshot,
    ) -> Frame {
        let ViewerHistory { view, view_hash, extended_hash, recent } = &self.histories[viewer];
        let missed = since.and_then(|since| self.revision.checked_sub(since));
        let skipped = missed.and_then(|missed| recent.len().checked_sub(missed as usize));
        let results = recent.iter().skip(skipped.unwrap_or(recent.len()));
        let parts = SnapshotParts {
            view: skipped.is_none().then_some(&**view),
            results: results.map(|bytes| &bytes[..]).collect(),
            options: self.options(viewer),
        };
        let rest = wire::Snapshot {
            revision: self.revision,
            view_hash: *view_hash,
            extended_hash: *extended_hash,
            outcome: self.outcome,
            ..rest
        };
        Frame::snapshot(&rest, parts)
    }

    fn options(&self, viewer: Viewer) -> Option<&[u8]> {
        seat_of(viewer).map(|seat| self.summaries[seat].options.bytes())
    }
}
