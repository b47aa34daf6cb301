//! What viewers may be told: the match as far as it is stored. The ledger runs ahead of this, and
//! no view, result or option reaches a socket without passing through here.

use std::{borrow::Cow, collections::VecDeque};

use carom_protocol as wire;
use carom_rules::{PerSeat, Seat, Viewer, turn_flow::StepOutput};
use prost::Message;

use crate::{
    Frame, Ledger,
    limits::KEPT_RESULTS,
    viewers::{PerViewer, seat_of},
};

/// One viewer's result of the step that has just run, and the view that it leads to from `before`.
/// Every result that anyone gets, live or in a replay, is made here.
pub(crate) fn result_for(
    ledger: &Ledger,
    output: &StepOutput,
    viewer: Viewer,
    before: &wire::View,
) -> (wire::StepResult, wire::View) {
    let view = ledger.state().view(ledger.ruleset(), viewer);
    let (events, paths) = output.step.events_for(viewer);
    let result = wire::StepResult {
        revision: ledger.revision(),
        commands: seat_of(viewer).map(|seat| output.resolved[seat].clone()).unwrap_or_default(),
        events,
        paths,
        delta: Some(before.delta_to(&view)),
        view_hash: view.view_hash(),
        playback_ms: output.step.playback_ms(),
        outcome: ledger.state().outcome(),
    };
    (result, view)
}

/// Every viewer's result of one step, while they wait for its commit.
pub(crate) struct StepResults {
    by_viewer: PerViewer<EncodedResult>,
    outcome: Option<wire::Outcome>,
    pub playback_ms: u32,
}

struct EncodedResult {
    bytes: Box<[u8]>,
    delta: wire::ViewDelta,
}

impl EncodedResult {
    fn new(result: wire::StepResult) -> Self {
        Self { bytes: result.encode_to_vec().into(), delta: result.delta.unwrap_or_default() }
    }

    /// Applies the result's delta to a view, as a client does.
    ///
    /// # Panics
    /// If the result was made for another view.
    fn apply_to(&self, view: &mut wire::View) {
        let delta = &self.delta;
        // Growing by doubling would leave every match with room that it never uses.
        view.entities.reserve_exact(delta.entities.len().saturating_sub(delta.removed.len()));
        view.apply(delta).expect("results are committed in the order in which they were made");
    }
}

/// A seat's options and its part of the status, as of one command or step.
pub(crate) struct SeatSummary {
    /// Kept encoded, since options are sent far more often than they are read.
    options: Box<[u8]>,
    pub turn_ended: bool,
    pub reserve_ms: u32,
}

impl SeatSummary {
    pub fn new(ledger: &Ledger, seat: Seat) -> Self {
        Self {
            options: ledger.flow().options(ledger.ruleset(), seat).encode_to_vec().into(),
            turn_ended: ledger.flow().has_ended_turn(seat),
            reserve_ms: ledger.reserve_ms(seat),
        }
    }

    pub fn of_each_seat(ledger: &Ledger) -> PerSeat<Self> {
        PerSeat::from_fn(|seat| Self::new(ledger, seat))
    }

    pub fn options(&self) -> wire::Options {
        Message::decode(&self.options[..]).expect("the options were encoded here")
    }
}

struct ViewerHistory {
    view: wire::View,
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
}

impl Committed {
    /// All that `ledger` holds must be stored already.
    pub fn new(ledger: &Ledger, with_spectators: bool) -> Self {
        let history = |viewer| ViewerHistory {
            view: ledger.state().view(ledger.ruleset(), viewer),
            recent: VecDeque::new(),
        };
        Self {
            revision: ledger.revision(),
            outcome: ledger.state().outcome(),
            summaries: SeatSummary::of_each_seat(ledger),
            command_counts: ledger.flow().command_counts(),
            histories: PerViewer::from_fn(with_spectators, history),
        }
    }

    /// Takes the seats' summaries and counts from a ledger that holds nothing uncommitted.
    pub fn refresh_seats(&mut self, ledger: &Ledger) {
        self.summaries = SeatSummary::of_each_seat(ledger);
        self.command_counts = ledger.flow().command_counts();
    }

    /// Makes the results of the step that has just run. `uncommitted` has those of the earlier steps
    /// that still wait, since each delta starts from the view that they lead to.
    pub fn results<'a>(
        &self,
        ledger: &Ledger,
        output: &StepOutput,
        uncommitted: impl Iterator<Item = &'a StepResults> + Clone,
    ) -> StepResults {
        let by_viewer = self.histories.map(|viewer, history| {
            let mut before = Cow::Borrowed(&history.view);
            for earlier in uncommitted.clone() {
                earlier.by_viewer[viewer].apply_to(before.to_mut());
            }
            EncodedResult::new(result_for(ledger, output, viewer, &before).0)
        });
        let (outcome, playback_ms) = (ledger.state().outcome(), output.step.playback_ms());
        StepResults { by_viewer, outcome, playback_ms }
    }

    /// Moves every viewer on by a step that is now stored.
    pub fn apply(&mut self, results: StepResults) {
        self.revision += 1;
        self.outcome = results.outcome;
        for (viewer, result) in results.by_viewer.into_entries() {
            let history = &mut self.histories[viewer];
            result.apply_to(&mut history.view);
            if history.recent.len() == KEPT_RESULTS as usize {
                history.recent.pop_front();
            }
            history.recent.push_back(result.bytes);
        }
    }

    /// The Update for the step that was applied last.
    pub fn update(&self, viewer: Viewer, status: &wire::Status) -> Frame {
        let result = self.histories[viewer].recent.back().expect("a step was applied");
        Frame::update(result, self.summary(viewer).map(|it| &it.options[..]), status)
    }

    pub fn view(&self, viewer: Viewer) -> &wire::View {
        &self.histories[viewer].view
    }

    /// The part of a snapshot that follows from the log: the results after revision `since` if they
    /// are all still kept, and the whole view if not.
    pub fn snapshot(&self, viewer: Viewer, since: Option<u32>) -> wire::Snapshot {
        let ViewerHistory { view, recent } = &self.histories[viewer];
        let missed = since.and_then(|since| self.revision.checked_sub(since));
        let skipped = missed.and_then(|missed| recent.len().checked_sub(missed as usize));
        let results: Option<Vec<wire::StepResult>> = skipped.and_then(|skipped| {
            recent.iter().skip(skipped).map(|bytes| Message::decode(&bytes[..]).ok()).collect()
        });
        wire::Snapshot {
            seat: seat_of(viewer).map(Seat::number),
            revision: self.revision,
            view: results.is_none().then(|| view.clone()),
            results: results.unwrap_or_default(),
            view_hash: view.view_hash(),
            options: self.summary(viewer).map(SeatSummary::options),
            outcome: self.outcome,
            ..wire::Snapshot::default()
        }
    }

    fn summary(&self, viewer: Viewer) -> Option<&SeatSummary> {
        seat_of(viewer).map(|seat| &self.summaries[seat])
    }
}
