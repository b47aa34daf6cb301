//! Turns a case's play or pick, which names cards and sets, into the command that a client would send.

use carom_protocol::{self as wire, RejectionCode};
use carom_rules::{Member, Ruleset, Seat, State, Viewer, first_play, turn_flow::TurnFlow};

use crate::compiled_case::{CasePlay, Pick};

/// Of the cards and targets that `written` could mean, takes the first that may be played. If none
/// may, it takes one all the same, so that the case sees the rejection.
pub(super) fn play(
    rules: &Ruleset,
    flow: &TurnFlow,
    seat: Seat,
    written: &CasePlay,
) -> Result<wire::Play, String> {
    let catalogue = rules.catalogue();
    let meant = meant_entities(rules, flow.state(), seat, written);
    let ability_name = |ability: u32| {
        ability.checked_sub(1).map_or("", |it| &catalogue.abilities[it as usize].name)
    };
    let mode_name =
        |mode: u32| mode.checked_sub(1).map_or("", |it| &catalogue.modes[it as usize].name);
    let options = flow.options(rules, seat).plays;
    let of_card =
        meant.iter().flat_map(|entity| options.iter().filter(|it| it.entity == entity.id));
    let ways: Vec<_> = of_card.filter(|it| ability_name(it.ability) == written.ability).collect();
    let option = (ways.iter().copied())
        .filter(|it| written.mode.is_empty() || mode_name(it.mode) == written.mode)
        .min_by_key(|it| (it.why_not != 0, it.why_not() == RejectionCode::UsedUp));
    if option.is_none() && !ways.is_empty() {
        return Err(format!("this has no mode `{}`", written.mode));
    }

    let unlisted;
    let option = match option {
        Some(option) => option,
        None => {
            let usual = usual_zone(written);
            let is_meant =
                |entity: &&wire::Entity| entity.zone() == usual || written.rejected.is_some();
            let Some(entity) = meant.iter().find(is_meant) else {
                let place = if usual == wire::Zone::Hand { "in hand" } else { "on the board" };
                let elsewhere =
                    if meant.is_empty() { "" } else { ", and cannot play one from where it is" };
                return Err(format!("seat {} has no such card {place}{elsewhere}", seat.number()));
            };
            let mut abilities = 0..=catalogue.abilities.len() as u32;
            let ability = abilities.find(|&it| ability_name(it) == written.ability).unwrap_or(0);
            unlisted = wire::PlayOption { entity: entity.id, ability, ..Default::default() };
            &unlisted
        }
    };
    let targets = targets(rules, flow.state(), seat, written, option)?;
    let further = targets.get(1..).filter(|further| !further.is_empty());
    Ok(wire::Play {
        entity: option.entity,
        ability: option.ability,
        mode: option.mode,
        target: targets.first().copied().unwrap_or(0),
        further_targets: further.and_then(|ids| wire::FurtherTargets::new(ids).ok()),
        lane: written.lane,
        aim: written.aim,
        paid: written.paid.unwrap_or(option.pay.map_or(0, |pay| pay.min)),
        slot: written.slot,
        cell: written.cell,
        place: written.place,
        end_turn: false,
    })
}

/// As [`play`], and whatever `written` leaves open is chosen as the play allows.
pub(super) fn any_such_play(
    rules: &Ruleset,
    flow: &TurnFlow,
    seat: Seat,
    written: &CasePlay,
) -> Result<wire::Play, String> {
    let play = play(rules, flow, seat, written)?;
    let options = flow.options(rules, seat).plays;
    let is_its = |it: &&wire::PlayOption| {
        (it.entity, it.ability, it.mode) == (play.entity, play.ability, play.mode)
    };
    let Some(option) = options.iter().find(is_its) else { return Ok(play) };
    let first = first_play(rules.catalogue(), option);
    let aimed = if written.targets.is_empty() { first } else { play };
    Ok(wire::Play {
        target: aimed.target,
        further_targets: aimed.further_targets,
        lane: if play.lane == 0 { first.lane } else { play.lane },
        cell: if play.cell == 0 { first.cell } else { play.cell },
        aim: play.aim.or(first.aim),
        place: play.place.or(first.place),
        ..play
    })
}

fn usual_zone(written: &CasePlay) -> wire::Zone {
    if written.ability.is_empty() { wire::Zone::Hand } else { wire::Zone::Board }
}

/// The seat's own, its team's and the neutral entities that the play may mean, those in its usual zone first.
fn meant_entities(
    rules: &Ruleset,
    state: &State,
    seat: Seat,
    written: &CasePlay,
) -> Vec<wire::Entity> {
    let view = state.view(rules, Viewer::Seat(seat));
    let is_the_teams = |entity: &wire::Entity| {
        let zone =
            entity.declared_zone.checked_sub(1).map(|it| &rules.catalogue().zones[it as usize]);
        zone.is_some_and(|zone| zone.of_team) && state.team_of(seat).get(entity.owner).is_some()
    };
    let usable = view
        .entities
        .iter()
        .filter(|it| it.neutral || it.owner == seat.number() || is_the_teams(it));
    let members = state.probe_set(rules, seat, written.card).into_iter();
    let mut meant: Vec<_> = members
        .flat_map(|member| usable.clone().filter(move |it| stands_for(member, it.id, it.card)))
        .cloned()
        .collect();
    meant.sort_by_key(|entity| entity.zone() != usual_zone(written));
    meant
}

/// From each written set, the first member that the option allows and that is not yet taken.
fn targets(
    rules: &Ruleset,
    state: &State,
    seat: Seat,
    written: &CasePlay,
    option: &wire::PlayOption,
) -> Result<Vec<u32>, String> {
    let mut lists =
        [&option.targets].into_iter().chain(option.further_targets.iter().map(|it| &it.ids));
    let mut taken = Vec::new();
    for &set in &written.targets {
        let allowed = lists.next().map_or(&[][..], Vec::as_slice);
        let ids = state
            .probe_set(rules, seat, set)
            .into_iter()
            .map(|member| target_id(rules, state, seat, member));
        let id = ids.min_by_key(|id| (!allowed.contains(id), taken.contains(id)));
        taken.push(id.ok_or("the `target` of this play is an empty set")?);
    }
    Ok(taken)
}

/// The id by which the seat's view lists a member, which may itself be a seat.
fn target_id(rules: &Ruleset, state: &State, seat: Seat, member: Member) -> u32 {
    let Some(number) = member.candidate.seat else { return member.id };
    let mut entities = state.view(rules, Viewer::Seat(seat)).entities.into_iter();
    entities.find(|it| it.zone() == wire::Zone::Seat && it.owner == number).map_or(0, |it| it.id)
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
        let mut free = (0..).zip(&choice.candidates).filter(|(at, _)| !answer.picks.contains(at));
        let index = match *pick {
            Pick::Position(position) => position - 1,
            Pick::Number(number) => free.find(|(_, it)| it.number == Some(number))?.0,
            Pick::Cell(cell) => free.find(|(_, it)| it.cell == cell)?.0,
            Pick::Among(set) => {
                let members = state.probe_set(rules, seat, set);
                free.find(|(_, it)| members.iter().any(|&member| is_candidate(member, it)))?.0
            }
        };
        answer.picks.push(index);
    }
    Some(answer)
}

fn is_candidate(member: Member, candidate: &wire::Candidate) -> bool {
    let value = |it: &wire::Candidate| (it.number, it.answer, it.cell, it.seat);
    if value(&member.candidate) == Default::default() {
        stands_for(member, candidate.entity, candidate.card)
    } else {
        value(&member.candidate) == value(candidate)
    }
}

/// Whether a set's member means this entity. A member with no id, such as a printed card, means any
/// copy of its card.
fn stands_for(member: Member, id: u32, card: Option<u32>) -> bool {
    if member.id == 0 { member.card.is_some() && member.card == card } else { member.id == id }
}
