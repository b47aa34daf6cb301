//! Previews of a play. They are worked out from one seat's view alone, and so reveal no secret.

use carom_protocol as wire;

use crate::{Engine, Input, Ruleset, Seat, State, Viewer, step};

/// What the play would do after the seat's own plan, if no other seat did anything. The caller
/// fills in the preview's `id`.
pub fn preview(
    rules: &Ruleset,
    engine: Engine,
    seat: Seat,
    view: &wire::View,
    options: &wire::Options,
    play: &wire::Play,
) -> wire::Preview {
    let closed =
        |code: wire::RejectionCode| wire::Preview { why_not: code.into(), ..Default::default() };
    let mut listed = options.plays.iter();
    match listed.find(|option| (option.entity, option.ability) == (play.entity, play.ability)) {
        None => return closed(wire::RejectionCode::NotPlayable),
        Some(option) if option.why_not != 0 => return closed(option.why_not()),
        Some(_) => {}
    }
    let mut state = State::from_view_under(engine, rules, seat, view, [0; 32]);
    state.set_costs_from_options(rules, seat, options);
    if let Err(rejection) = state.check_play(rules, seat, &[], play) {
        return closed(rejection.code);
    }
    for planned in options.plan.iter().filter_map(|planned| planned.play) {
        step(rules, &mut state, &[Input::Play { seat, sequence_id: 0, play: planned }]);
        while let Some(seat) = state.seats().into_iter().find(|&seat| state.choice(seat).is_some())
        {
            step(rules, &mut state, &[Input::DefaultAnswer { seat }]);
        }
    }
    let played = step(rules, &mut state, &[Input::Play { seat, sequence_id: 0, play: *play }]);
    let (events, paths) = played.events_for(Viewer::Seat(seat));
    wire::Preview { events, paths, ..wire::Preview::default() }
}
