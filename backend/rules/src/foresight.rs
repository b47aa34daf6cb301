//! What can be worked out from one seat's view alone: previews, and a scenario's script.

use carom_protocol as wire;

use crate::{
    Input, Ruleset, Seat, State, Viewer, compiled::ScriptedPlay, evaluator::Reader, state::Scope,
    step,
};

/// What the play would do after the seat's own plan, if the other seat did nothing. The `id` is
/// left to the caller.
pub fn preview(
    rules: &Ruleset,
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
    let mut state = State::imagine(rules, seat, view, [0; 32]);
    state.imagine_costs(rules, seat, options);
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
    let (events, paths) = played.told(Viewer::Seat(seat));
    wire::Preview { events, paths, ..wire::Preview::default() }
}

/// The first play in the scenario's script for this turn that the options allow.
pub fn scripted_play(
    rules: &Ruleset,
    scenario: &str,
    seat: Seat,
    view: &wire::View,
    options: &wire::Options,
) -> Option<wire::Play> {
    let scenario = &rules.compiled.scenarios[rules.scenario_index(scenario)?];
    let turn = scenario.turns.get(view.turn.checked_sub(scenario.first_turn)? as usize)?;
    let state = State::imagine(rules, seat, view, [0; 32]);
    turn.bot.iter().find_map(|line| {
        let mut open = options.plays.iter().filter(|option| option.why_not == 0);
        open.find_map(|option| follow(rules, &state, seat, line, option))
    })
}

fn follow(
    rules: &Ruleset,
    state: &State,
    seat: Seat,
    line: &ScriptedPlay,
    option: &wire::PlayOption,
) -> Option<wire::Play> {
    let entity = state.known_as(seat, option.entity)?;
    let ability = match option.ability.checked_sub(1) {
        Some(index) => rules.catalogue().abilities.get(index as usize)?.name.as_str(),
        None => "",
    };
    if u32::from(state[entity].card?.0) != line.card || ability != line.ability {
        return None;
    }
    let wanted = Reader::new(rules, state, &Scope::of(state, entity)).entities(line.target);
    let mut wanted = wanted.into_iter().map(|id| state[id].ids.seats[seat]);
    let play = wire::Play {
        entity: option.entity,
        ability: option.ability,
        target: wanted.find(|id| option.targets.contains(id)).unwrap_or(0),
        lane: line.lane,
        aim: line.aim,
        end_turn: false,
    };
    // A script that asked for a rejected play would ask again for ever.
    let in_lane = option.lanes.is_empty() || option.lanes.contains(&play.lane);
    let faulty = state.legal(rules, seat, &[], &play).is_err_and(|code| {
        use wire::RejectionCode::{BadAim, BadLane};
        matches!(code, BadAim | BadLane)
    });
    (in_lane && !faulty && option.targets.is_empty() == (play.target == 0)).then_some(play)
}
