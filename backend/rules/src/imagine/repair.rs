//! Puts back some of what a view leaves out, where the rules or the seat's options give it away.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, RejectionCode as Code};

use crate::{
    Meter, Ruleset, Seat, State,
    limits::MAX_TURNS,
    nodes::{ABSENT, EffectNode, Modification, Modify, Node, NumberNode, Operation},
    state::{Change, Usable, UseCount, UseKey},
    tags::Tag,
};

/// What a duration counts as if an expression decides it.
const USUAL_TURNS: u32 = 2;

/// Gives an end to each tag that the ruleset only ever gives for some turns. Otherwise a unit that is
/// attacking or frozen in the view would stay so.
pub(super) fn end_passing_tags(rules: &Ruleset, state: &mut State, meter: &Meter) {
    if !state.modifiers.iter().any(|held| matches!(held.change, Change::Give(_))) {
        return;
    }
    let (durations, active) = (tag_durations(rules, meter), state.active_seat());
    for held in state.modifiers.iter_mut() {
        let Change::Give(tag) = held.change else { continue };
        let Some(&turns) = durations.get(&tag).filter(|&&turns| turns < MAX_TURNS) else {
            continue;
        };
        // A card is taken to have got the tag in its owner's latest turn.
        let is_active = state.entities[held.entity.index()].owner == Some(active);
        let turns_gone = if is_active { 1 } else { 2 };
        held.last_turn = (state.turn + turns.saturating_sub(turns_gone)) as u16;
    }
}

/// The most turns for which an effect gives each tag, which is [`MAX_TURNS`] for good.
fn tag_durations(rules: &Ruleset, meter: &Meter) -> BTreeMap<Tag, u32> {
    let mut durations = BTreeMap::new();
    for node in rules.nodes() {
        let Node::Effect(EffectNode::Operation(Operation::Modify(modify))) = node else { continue };
        let Modify { modification: Modification::Give { tag }, turns, .. } = *modify else {
            continue;
        };
        let turns = match *rules.node(turns) {
            _ if turns == ABSENT => MAX_TURNS,
            Node::Number(NumberNode::Constant { value }) => value.max(0) as u32,
            _ => USUAL_TURNS,
        };
        let longest = durations.entry(tag).or_insert(0);
        *longest = turns.max(*longest);
        meter.charge(crate::work::EFFECT);
    }
    durations
}

/// Closes the seat's abilities that are open here and closed in the real match: one that is used up
/// gets its count of uses, and the card of one that is not allowed is taken to be fresh.
pub(super) fn close_options(
    rules: &Ruleset,
    state: &mut State,
    seat: Seat,
    plan: &[wire::Play],
    options: &wire::Options,
    meter: &Meter,
) {
    for option in options.plays.iter().filter(|option| option.why_not != 0) {
        let Some(entity) = state.known_as(seat, option.entity) else { continue };
        let Some(index) = option.ability.checked_sub(1) else { continue };
        let Some(ability) = rules.compiled.abilities.get(index as usize) else { continue };
        meter.charge(state.entities_work());
        let is_planned =
            plan.iter().any(|play| (play.entity, play.ability) == (option.entity, option.ability));
        match option.why_not() {
            Code::NotAllowed => state[entity].arrival_turn = state.turn as u16,
            Code::UsedUp if !is_planned => {
                let key = UseKey { entity, usable: Usable::Ability(index), grant: None };
                let most = ability.allowance;
                let in_all = if most.per_turn == 0 { most.per_match } else { 0 };
                state.uses.push(UseCount { key, this_turn: most.per_turn, in_all });
            }
            _ => {}
        }
    }
}
