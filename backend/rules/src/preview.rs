//! Previews of a play. They are worked out from one seat's view alone, and so reveal no secret.

use carom_protocol as wire;

use crate::{
    Engine, Input, Meter, Ruleset, Seat, State, Viewer, limits::MAX_PREVIEW_WORK, step_metered,
    work,
};

/// What the play would do after the seat's own plan, if no other seat did anything. The caller
/// fills in the preview's `id`. One that would take more than its budget has only a `why_not`.
pub fn preview(
    rules: &Ruleset,
    engine: Engine,
    seat: Seat,
    view: &wire::View,
    options: &wire::Options,
    play: &wire::Play,
) -> wire::Preview {
    preview_metered(rules, engine, seat, view, options, play, &Meter::unlimited())
}

/// As [`preview`], and charges its work to `meter`.
pub fn preview_metered(
    rules: &Ruleset,
    engine: Engine,
    seat: Seat,
    view: &wire::View,
    options: &wire::Options,
    play: &wire::Play,
    meter: &Meter,
) -> wire::Preview {
    let simulate = |meter: &Meter| simulate(rules, engine, seat, view, options, play, meter);
    meter
        .within(MAX_PREVIEW_WORK, simulate)
        .unwrap_or_else(|| closed(wire::RejectionCode::OverBudget))
}

fn closed(code: wire::RejectionCode) -> wire::Preview {
    wire::Preview { why_not: code.into(), ..Default::default() }
}

fn simulate(
    rules: &Ruleset,
    engine: Engine,
    seat: Seat,
    view: &wire::View,
    options: &wire::Options,
    play: &wire::Play,
    meter: &Meter,
) -> wire::Preview {
    let named = (play.entity, play.ability, play.mode);
    match options.plays.iter().find(|it| (it.entity, it.ability, it.mode) == named) {
        None => return closed(wire::RejectionCode::NotPlayable),
        Some(option) if option.why_not != 0 => return closed(option.why_not()),
        Some(_) => {}
    }
    let mut state = State::from_view_metered(engine, rules, seat, view, [0; 32], meter);
    if !meter.charge(state.view_work(rules) + work::pass(2 * options.plays.len())) {
        return wire::Preview::default();
    }
    state.set_costs_from_options(rules, seat, options);
    if let Err(code) = state.legal(rules, seat, &[], play, meter) {
        return closed(code);
    }
    let step = |state: &mut State, input| step_metered(rules, state, &[input], meter);
    for planned in options.plan.iter().filter_map(|planned| planned.play) {
        step(&mut state, Input::Play { seat, sequence_id: 0, play: planned });
        while let Some(seat) = state.seats().into_iter().find(|&seat| state.choice(seat).is_some())
            && !meter.is_exhausted()
        {
            step(&mut state, Input::DefaultAnswer { seat });
        }
    }
    let played = step(&mut state, Input::Play { seat, sequence_id: 0, play: *play });
    let (events, paths) = played.events_for(Viewer::Seat(seat));
    wire::Preview { events, paths, ..wire::Preview::default() }
}
