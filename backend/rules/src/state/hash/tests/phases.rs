//! The tables of the state of phases, windows and the stack.

use super::*;
use crate::state::{
    Exits, NextUp, PhaseList, PhaseState, PlayStack, StackedPlay, TurnOrder, Window,
};

fn phases(state: &mut State) -> &mut PhaseState {
    state.phases.get_or_insert_default()
}

#[test]
fn phases_and_their_windows() {
    let (base, first) = (&blank(), SeatSet::only(FIRST));
    let window = check_fields!(base, |state, it| phases(state).window = Some(it), Window {
        seats: SeatSet::EMPTY => first;
        is_response: false => true;
        has_play: false => true;
        has_stacked: false => true;
    });
    check_fields!(base, |state, it| phases(state).exits = it, Exits {
        phase: false => true;
        turn: false => true;
        round: false => true;
        go_to: None => Some(0);
    });
    check_fields!(base, |state, it| phases(state).order = it, TurnOrder {
        last: FIRST => SECOND;
        taken: 0 => 1;
        named: None => Some(FIRST);
        extra: vec![] => vec![FIRST];
        to_miss: one_at(0) => one_at(1);
    });
    let play = check_fields!(base, |state, it| phases(state).stack.plays = vec![it], StackedPlay {
        entity: ONE => TWO;
        ability: None => Some(0);
        card: None => Some(CardId(0));
        scope: Scope::default() => other_scope();
        had_targets: false => true;
    });
    check_fields!(base, |state, it| phases(state).stack = it, PlayStack {
        plays: vec![] => vec![play];
        passed: SeatSet::EMPTY => first;
        go: FIRST => SECOND;
    });
    check_fields!(base, |state, it| *phases(state) = it, PhaseState {
        window_id: 0 => 1;
        window: None => Some(window);
        next_up: NextUp::Phase => NextUp::Seats;
        round: 0 => 1;
        active: FIRST => SECOND;
        order: TurnOrder::default() => TurnOrder { taken: 1, ..TurnOrder::default() };
        list: PhaseList::Opening => PhaseList::Turn;
        position: 0 => 1;
        phase: None => Some(0);
        phases_begun: 0 => 1;
        exits: Exits::default() => Exits { turn: true, ..Exits::default() };
        who: SeatSet::EMPTY => first;
        go: FIRST => SECOND;
        named_go: None => Some(FIRST);
        passed: SeatSet::EMPTY => first;
        plays: one_at(0) => one_at(1);
        stack: PlayStack::default() => PlayStack { go: SECOND, ..PlayStack::default() };
        is_imagined: false => true, exempt "no state of a real match has it";
    });
}
