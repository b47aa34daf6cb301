//! What a live match asks of the rules. Each function works on a copy of the turn flow, and gives
//! `None` if its meter runs out, so it can be tried in one place and done again in another.

use std::sync::Arc;

use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{
    Engine, Meter, PerSeat, Rejection, Ruleset, Seat, SeatSet,
    turn_flow::{Admission, StepCause, StepOutput, StepRequest, Submission, TurnFlow},
};

use crate::{
    match_limits::counts_towards_limit,
    replaced::Replaced,
    results::{EncodedOptions, StepResults},
    viewers::PerViewer,
};

pub(crate) struct Judged {
    /// The flow that has taken the command.
    pub flow: TurnFlow,
    pub verdict: Result<Admission, Rejection>,
    /// `None` if they were not asked for, or if a step follows at once.
    pub options: Option<EncodedOptions>,
    /// The step of an answer, a concession or one command too many. It is part of the same work so
    /// that both entries are stored together, which a node of release 0.1.0 relies on.
    pub step: Option<Box<Stepped>>,
    /// The command was one too many, and a bot is to take the seat.
    pub forfeits_to_bot: bool,
}

/// What a step's results are made from, besides the step.
pub(crate) struct ResultBasis {
    /// The views that the deltas start from.
    pub views: PerViewer<Arc<wire::View>>,
    pub replaced: Replaced,
}

/// What the ledger knows of a command's seat, and the flow does not.
#[derive(Clone, Copy)]
pub(crate) struct Sender {
    /// The seat forfeits if this command counts towards its limit for the match.
    pub is_at_limit: bool,
    /// A bot takes the seat if its player leaves.
    pub leaves_to_bot: bool,
}

pub(crate) struct Stepped {
    /// The flow after the step.
    pub flow: TurnFlow,
    /// The request, with the commands of a turn's end filled in.
    pub request: StepRequest,
    pub resolved: PerSeat<Vec<wire::Resolved>>,
    pub state_hash: u64,
    pub results: Box<StepResults>,
    pub options: PerSeat<EncodedOptions>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ListOptions {
    No,
    IfAdmitted,
    Always,
}

/// Judges a command. A concession that hands the seat to a bot is no concern of the rules, so the
/// flow is shown an empty command in its place, which only takes the sequence id.
pub(crate) fn admit(
    rules: &Ruleset,
    flow: &mut TurnFlow,
    submission: Submission,
    leaves_to_bot: bool,
    meter: &Meter,
) -> Result<Admission, Rejection> {
    if leaves_to_bot && matches!(submission.action.kind, Some(Kind::Concede(_))) {
        let empty = Submission { action: &wire::CommandAction::default(), ..submission };
        return flow.admit_metered(rules, empty, meter).or(Ok(Admission::Concede));
    }
    flow.admit_metered(rules, submission, meter)
}

pub(crate) fn judge(
    rules: &Ruleset,
    flow: &TurnFlow,
    submission: Submission,
    Sender { is_at_limit, leaves_to_bot }: Sender,
    list: ListOptions,
    basis: &ResultBasis,
    meter: &Meter,
) -> Option<Judged> {
    let (mut flow, seat, action) = (flow.clone(), submission.seat, submission.action);
    let verdict = within(meter, admit(rules, &mut flow, submission, leaves_to_bot, meter))?;
    let immediate = flow.immediate_step();
    let concedes = matches!(verdict, Ok(Admission::Concede));
    let forfeits = is_at_limit
        && counts_towards_limit(flow.state(), action, verdict.is_ok())
        && immediate.is_none()
        && !concedes;
    // A bot needs the options of the seat that it takes.
    let is_wanted = list == ListOptions::Always
        || (list == ListOptions::IfAdmitted && verdict.is_ok())
        || (leaves_to_bot && (concedes || forfeits));
    let options =
        (is_wanted && immediate.is_none()).then(|| EncodedOptions::list(rules, &flow, seat, meter));
    let forfeit = (forfeits && !leaves_to_bot)
        .then(|| StepRequest::new(StepCause::Forfeit, SeatSet::only(seat)));
    let step = match immediate.or(forfeit) {
        Some(request) => Some(Box::new(step(rules, &flow, &request, basis, meter)?)),
        None => None,
    };
    within(
        meter,
        Judged { flow, verdict, options, step, forfeits_to_bot: forfeits && leaves_to_bot },
    )
}

/// Runs a step, and makes each viewer's result from `basis`. A request for a
/// turn's end needs no commands: ordering them evaluates their ranks, so it is done here.
///
/// # Panics
/// If the step does not fit the flow. That stops this match and no other.
pub(crate) fn step(
    rules: &Ruleset,
    flow: &TurnFlow,
    request: &StepRequest,
    basis: &ResultBasis,
    meter: &Meter,
) -> Option<Stepped> {
    let request = match request.cause {
        StepCause::TurnEnd => flow.timeout_step_metered(rules, meter).expect("the turn is open"),
        _ => request.clone(),
    };
    let mut flow = within(meter, flow)?.clone();
    let output = flow.run_metered(rules, &request, meter);
    let output = within(meter, output)?.expect("a referee runs only steps that fit");

    // The state's copy and its hash cost about as much as one more view.
    meter.charge(flow.state().view_work(rules) * (basis.views.count() as u64 + 1));
    let options =
        PerSeat::from_fn(flow.seats(), |seat| EncodedOptions::list(rules, &flow, seat, meter));
    let options = within(meter, options)?;
    let results = StepResults::new(rules, &flow, &output, &basis.views, basis.replaced, meter);
    let results = Box::new(within(meter, results)?);
    let StepOutput { resolved, .. } = output;
    Some(Stepped { state_hash: flow.state().hash(), flow, request, resolved, results, options })
}

/// All that a seat may know of a match. It is cheap to make, and a preview or a bot needs no more.
#[derive(Clone)]
pub struct SeatPrompt {
    pub seat: Seat,
    pub view: Arc<wire::View>,
    pub(crate) options: EncodedOptions,
}

impl SeatPrompt {
    pub fn options(&self) -> wire::Options {
        self.options.decode()
    }
}

pub(crate) fn preview(
    rules: &Ruleset,
    engine: Engine,
    prompt: &SeatPrompt,
    request: &wire::PreviewRequest,
    meter: &Meter,
) -> Option<wire::Preview> {
    // Decoding a byte of the options is about one unit of work.
    meter.charge(prompt.options.bytes().len() as u64);
    let options = within(meter, prompt)?.options();
    let play = request.play.unwrap_or_default();
    let preview = carom_rules::preview_metered(
        rules,
        engine,
        prompt.seat,
        &prompt.view,
        &options,
        &play,
        meter,
    );
    within(meter, wire::Preview { id: request.id, ..preview })
}

/// Whatever was worked out after a meter ran out has no meaning.
fn within<T>(meter: &Meter, value: T) -> Option<T> {
    (!meter.is_exhausted()).then_some(value)
}
