//! The plays of a scenario's scripted bot, which are chosen from that seat's view alone.

use carom_protocol as wire;

use crate::{
    Engine, Meter, Ruleset, Seat, State, compiled::ScriptedPlay, evaluator::Evaluator, first_play,
    state::Scope, work,
};

/// The first play in the scenario's script for this turn that the options allow, if one is found before
/// the meter runs out.
pub fn scripted_play(
    rules: &Ruleset,
    scenario: &str,
    seat: Seat,
    view: &wire::View,
    options: &wire::Options,
    meter: &Meter,
) -> Option<wire::Play> {
    let scenario = &rules.compiled.scenarios[rules.scenario_index(scenario)?];
    let turn = scenario.turns.get(view.turn.checked_sub(scenario.first_turn)? as usize)?;
    let state = State::from_view_metered(Engine::LATEST, rules, seat, view, [0; 32], meter);
    let play =
        turn.bot.iter().take_while(|_| meter.charge(work::pass(options.plays.len()))).find_map(
            |line| {
                let mut open = options.plays.iter().filter(|option| option.why_not == 0);
                open.find_map(|option| follow(rules, &state, seat, line, option, meter))
            },
        );
    if meter.is_exhausted() { None } else { play }
}

fn follow(
    rules: &Ruleset,
    state: &State,
    seat: Seat,
    line: &ScriptedPlay,
    option: &wire::PlayOption,
    meter: &Meter,
) -> Option<wire::Play> {
    if !meter.charge(state.entities_work()) {
        return None;
    }
    let entity = state.known_as(seat, option.entity)?;
    let ability = match option.ability.checked_sub(1) {
        Some(index) => rules.catalogue().abilities.get(index as usize)?.name.as_str(),
        None => "",
    };
    let mode =
        option.mode.checked_sub(1).and_then(|index| rules.catalogue().modes.get(index as usize));
    let is_its_mode = line.mode.is_empty() || mode.is_some_and(|mode| mode.name == line.mode);
    if u32::from(state[entity].card?.0) != line.card || ability != line.ability || !is_its_mode {
        return None;
    }
    let wanted =
        Evaluator::new(rules, state, &Scope { this: entity, ..Scope::of_seat(seat) }, meter)
            .entities(line.target);
    let mut wanted = wanted.into_iter().map(|id| state.listed_id(seat, id));
    let target = wanted.find(|id| option.targets.contains(id));
    // What the script leaves out, such as further targets, is the first that the option allows.
    let narrowed = wire::PlayOption { targets: target.into_iter().collect(), ..option.clone() };
    let usual = first_play(rules.catalogue(), &narrowed);
    let play = wire::Play {
        target: target.unwrap_or(0),
        lane: line.lane,
        aim: line.aim,
        cell: if line.cell == 0 { usual.cell } else { line.cell },
        place: line.place.or(usual.place),
        ..usual
    };
    // A scripted bot whose play was rejected would send it again for ever, so it is checked here.
    let in_lane = option.lanes.is_empty() || option.lanes.contains(&play.lane);
    let faulty = state.legal(rules, seat, &[], &play, meter).is_err_and(|code| {
        use wire::RejectionCode::{BadAim, BadLane, BadPlace};
        matches!(code, BadAim | BadLane | BadPlace)
    });
    let has_targets = target.is_none() || narrowed.needed_targets().is_some();
    (in_lane && has_targets && !faulty && option.targets.is_empty() == (play.target == 0))
        .then_some(play)
}
