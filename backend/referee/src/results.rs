//! What viewers learn from a step, and what a seat may do next. Both are encoded once, where they
//! are made, since they are sent far more often than they are read.

use std::sync::Arc;

use carom_protocol::{self as wire, Level};
use carom_rules::{
    Meter, Ruleset, Seat, Viewer,
    turn_flow::{StepOutput, TurnFlow},
};
use prost::Message;

use crate::{
    replaced::Replaced,
    viewers::{PerViewer, seat_of},
};

/// One viewer's result of the step that has just run, and the view that it leads to from `before`.
/// Every result that anyone gets, live or in a replay, is made here.
pub(crate) fn result_for(
    rules: &Ruleset,
    flow: &TurnFlow,
    output: &StepOutput,
    viewer: Viewer,
    before: &wire::View,
    outcome: Option<wire::Outcome>,
    meter: &Meter,
) -> (wire::StepResult, wire::View) {
    let view = flow.state().live_view(rules, viewer, meter);
    let (events, paths) = output.step.events_for(viewer);
    let result = wire::StepResult {
        revision: flow.revision(),
        commands: seat_of(viewer).map(|seat| output.resolved[seat].clone()).unwrap_or_default(),
        events,
        paths,
        delta: Some(before.delta_to(&view)),
        view_hash: view.view_hash(),
        extended_hash: extended_hash(rules, &view),
        playback_ms: output.step.playback_ms(),
        outcome,
    };
    (result, view)
}

/// A view's second hash, which only a match that needs more than the first level carries.
pub fn extended_hash(rules: &Ruleset, view: &wire::View) -> Option<u32> {
    (Level::needed_for(rules.catalogue()) > Level::FIRST).then(|| view.extended_hash())
}

/// Every viewer's result of one step, while they wait for its commit.
pub(crate) struct StepResults {
    pub by_viewer: PerViewer<ViewerResult>,
    pub outcome: Option<wire::Outcome>,
    pub playback_ms: u32,
}

pub(crate) struct ViewerResult {
    pub bytes: Box<[u8]>,
    /// The view that the result leads to, and its hashes.
    pub view: Arc<wire::View>,
    pub view_hash: u32,
    pub extended_hash: Option<u32>,
}

impl StepResults {
    /// `flow` has just run the step.
    pub fn new(
        rules: &Ruleset,
        flow: &TurnFlow,
        output: &StepOutput,
        before: &PerViewer<Arc<wire::View>>,
        replaced: Replaced,
        meter: &Meter,
    ) -> Self {
        let outcome = replaced.outcome_of(flow.state());
        let by_viewer = before.map(|viewer, before| {
            let (result, view) = result_for(rules, flow, output, viewer, before, outcome, meter);
            let bytes = result.encode_to_vec().into();
            let wire::StepResult { view_hash, extended_hash, .. } = result;
            ViewerResult { bytes, view: Arc::new(view), view_hash, extended_hash }
        });
        Self { by_viewer, outcome, playback_ms: output.step.playback_ms() }
    }

    pub fn views(&self) -> PerViewer<Arc<wire::View>> {
        self.by_viewer.map(|_, result| Arc::clone(&result.view))
    }
}

#[derive(Clone, Default)]
pub(crate) struct EncodedOptions(Arc<[u8]>);

impl EncodedOptions {
    pub fn list(rules: &Ruleset, flow: &TurnFlow, seat: Seat, meter: &Meter) -> Self {
        Self(flow.options_metered(rules, seat, meter).encode_to_vec().into())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn decode(&self) -> wire::Options {
        Message::decode(self.bytes()).expect("the options were encoded here")
    }
}
