//! Turns a case's play or pick, which names cards and sets, into the command that a client would send.

use carom_protocol::{self as wire, RejectionCode};
use carom_rules::{Member, Ruleset, Seat, State, Viewer, turn_flow::TurnFlow};

use crate::compiled_case::{CasePlay, Pick};

/// Of the cards and targets that `written` could mean, takes the first that may be played. If none
/// may, it takes one all the same, so that the case sees the rejection.
pub(super) fn play(
    rules: &Ruleset,
    flow: &TurnFlow,
    seat: Seat,
    written: &CasePlay,
) -> Result<wire::Play, String> {
    let state = flow.state();
    let view = state.view(rules, Viewer::Seat(seat));
    let zone = if written.ability.is_empty() { wire::Zone::Hand } else { wire::Zone::Board };
    let own = view.entities.iter().filter(|it| it.owner == seat.number() && it.zone() == zone);
    let meant = state.probe_set(rules, seat, written.card).into_iter();
    let meant: Vec<_> = meant
        .flat_map(|member| own.clone().filter(move |it| stands_for(member, it.id, it.card)))
        .map(|entity| entity.id)
        .collect();
    let Some(&first) = meant.first() else {
        let place = if written.ability.is_empty() { "in hand" } else { "on the board" };
        return Err(format!("seat {} has no such card {place}", seat.number()));
    };

    let ability_name = |option: &wire::PlayOption| {
        let index = option.ability.checked_sub(1);
        index.map_or("", |index| &rules.catalogue().abilities[index as usize].name)
    };
    let options = flow.options(rules, seat).plays;
    let option_of = |&id: &u32| {
        options.iter().find(|it| it.entity == id && ability_name(it) == written.ability)
    };
    let option = meant
        .iter()
        .filter_map(option_of)
        .min_by_key(|option| (option.why_not != 0, option.why_not() == RejectionCode::UsedUp));

    let targets = state.probe_set(rules, seat, written.target);
    if written.target != 0 && targets.is_empty() {
        return Err("the `target` of this play is an empty set".to_owned());
    }
    let allowed = |id: &u32| option.is_some_and(|option| option.targets.contains(id));
    let target = targets.iter().map(|member| member.id).min_by_key(|id| !allowed(id));
    Ok(wire::Play {
        entity: option.map_or(first, |option| option.entity),
        ability: option.map_or(0, |option| option.ability),
        target: target.unwrap_or(0),
        lane: written.lane,
        aim: written.aim,
        end_turn: false,
    })
}

/// `None` if a pick names a set that has no candidate left.
pub(super) fn answer(
    rules: &Ruleset,
    state: &State,
    seat: Seat,
    choice: &wire::Choice,
    picks: &[Pick],
) -> Option<wire::Answer> {
    let mut answer = wire::Answer { choice: choice.id, picks: Vec::new() };
    for pick in picks {
        let index = match *pick {
            Pick::Position(position) => position - 1,
            Pick::Among(set) => {
                let members = state.probe_set(rules, seat, set);
                let mut free =
                    (0..).zip(&choice.candidates).filter(|(at, _)| !answer.picks.contains(at));
                free.find(|(_, it)| members.iter().any(|&m| stands_for(m, it.entity, it.card)))?.0
            }
        };
        answer.picks.push(index);
    }
    Some(answer)
}

/// Whether a set's member means this entity. A member with no id, such as a printed card, means any
/// copy of its card.
fn stands_for(member: Member, id: u32, card: Option<u32>) -> bool {
    if member.id == 0 { member.card.is_some() && member.card == card } else { member.id == id }
}
