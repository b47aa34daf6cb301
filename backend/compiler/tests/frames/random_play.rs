//! Random matches of every ruleset here. Whatever the options offer has to be accepted, and a match
//! must never be left waiting for nobody.

use carom_compiler::Sources;
use carom_protocol::{self as wire, RejectionCode, SeatResult};
use carom_rules::{Seat, SeatSet, State, Viewer, first_play, turn_flow::Awaiting};

use super::{
    cases::rulesets,
    folder,
    table::{Picker, Table},
};

const MATCHES: u32 = 10;
const FRAMES: u32 = 300;
const SEATED_FRAMES: u32 = 100;
const COMMANDS: usize = 200;

fn random_play(table: &Table, option: &wire::PlayOption, picker: &mut Picker) -> wire::Play {
    let mut play = first_play(table.rules.catalogue(), option);
    let mut vary = |field: &mut u32, allowed: &[u32]| {
        if !allowed.is_empty() {
            *field = picker.among(allowed);
        }
    };
    if option.further_targets.is_empty() {
        vary(&mut play.target, &option.targets);
    }
    vary(&mut play.lane, &option.lanes);
    vary(&mut play.cell, &option.cells);
    vary(&mut play.slot, &Vec::from_iter(0..=option.slots));
    vary(&mut play.paid, &option.pay.map_or(Vec::new(), |pay| vec![pay.min, pay.max]));
    play
}

fn act(table: &mut Table, seat: Seat, picker: &mut Picker) -> Result<(), String> {
    let options = table.options(seat);
    if let Some(choice) = options.choice {
        let picks = (0..choice.candidates.len() as u32).rev().take(choice.max_picks as usize);
        let answer = wire::Answer { choice: choice.id, picks: picks.collect() };
        return table.send(seat, answer).map_err(|code| format!("an answer got {code:?}"));
    }
    let open = table.open_options(seat);
    if options.must_play {
        let verdict = table.pass(seat);
        if verdict != Err(RejectionCode::MustPlay) || open.is_empty() {
            return Err(format!("with `must_play` and {open:?}, a pass got {verdict:?}"));
        }
    } else if open.is_empty() || picker.below(4) == 0 {
        return table.pass(seat).map_err(|code| format!("a pass got {code:?}"));
    }
    let option = picker.among(&open);
    let play = random_play(table, &option, picker);
    table.send(seat, play).map_err(|code| format!("{play:?} of {option:?} got {code:?}"))
}

/// A delta leads from the last view to the present one, and a state that is rebuilt from that, as for
/// a preview or a bot, shows the same entities.
fn check_view(table: &Table, seat: Seat, mut last: wire::View) -> Result<(), String> {
    let mut view = table.view(seat);
    last.apply(&last.delta_to(&view)).unwrap();
    if last != view {
        return Err(format!("a delta led to {last:?}, and not to {view:?}"));
    }
    let rebuilt = State::from_view(table.rules, seat, &view, [0; 32]);
    let mut rebuilt = rebuilt.view(table.rules, Viewer::Seat(seat));
    // A rebuilt ability whose holder is out of view stands in for that holder.
    for wire::Entity { id, stacked, .. } in &mut rebuilt.entities {
        if let Some(play) = stacked
            && play.holder == *id
        {
            play.holder = 0;
        }
    }
    // No view counts the neutral discards, so their top is rebuilt with nothing under it.
    for entity in &mut view.entities {
        if entity.neutral && entity.zone() == wire::Zone::Discard {
            entity.slot = 0;
        }
    }
    match view.entities.iter().find(|&entity| rebuilt.entity(entity.id) != Some(entity)) {
        Some(lost) => Err(format!("{lost:?} was rebuilt as {:?}", rebuilt.entity(lost.id))),
        None => Ok(()),
    }
}

/// A seat that left has lost, and the others of a team have one result.
fn check_results(state: &State, left: SeatSet) -> Result<(), String> {
    let outcome = state.outcome().unwrap();
    let result = |seat: Seat| outcome.placing(seat.number()).unwrap().result();
    let is_shared =
        |seat| state.team_of(seat).minus(left).iter().all(|it| result(it) == result(seat));
    let fits =
        |seat| if left.contains(seat) { result(seat) == SeatResult::Lost } else { is_shared(seat) };
    if state.seats().iter().all(fits) {
        Ok(())
    } else {
        Err(format!("{left:?} left, and the end was {outcome:?}"))
    }
}

fn play_match(table: &mut Table, picker: &mut Picker) -> Result<(), String> {
    let mut left = SeatSet::EMPTY;
    for _ in 0..COMMANDS {
        let views: Vec<_> =
            table.flow.seats().iter().map(|seat| (seat, table.view(seat))).collect();
        let remaining = table.flow.state().remaining_seats();
        let awaiting = table.flow.awaiting();
        let seats: Vec<_> = awaiting.seats().iter().collect();
        if awaiting == Awaiting::Nothing {
            return check_results(table.flow.state(), left);
        } else if seats.is_empty() {
            return Err("the match waits for nobody".to_owned());
        } else if !awaiting.seats().is_subset(remaining) {
            return Err(format!("the match waits for {seats:?}, and only {remaining:?} are in"));
        } else if table.rules.has_seatings() && picker.below(25) == 0 {
            let seat = picker.among(&Vec::from_iter(remaining));
            left.insert(seat);
            if picker.below(2) == 0 {
                table.forfeit(seat);
            } else {
                table
                    .send(seat, wire::Concede {})
                    .map_err(|code| format!("a concession got {code:?}"))?;
            }
        } else if picker.below(10) == 0 {
            table.time_out();
        } else {
            act(table, picker.among(&seats), picker)?;
        }
        for (seat, view) in views {
            check_view(table, seat, view)?;
        }
    }
    Ok(())
}

#[test]
fn whatever_the_options_offer_is_accepted() {
    let mut failed = Vec::new();
    for name in rulesets() {
        let rules = folder::compiled(&folder::sources(&name));
        failed.extend((0..MATCHES).find_map(|seed| {
            let result = play_match(&mut Table::start(&rules, seed), &mut Picker::new(seed));
            result.err().map(|cause| format!("{name}, seed {seed}: {cause}"))
        }));
    }
    assert!(failed.is_empty(), "\n{}", failed.join("\n"));
}

/// A phase with a random choice among the keys that go together.
fn random_phase(picker: &mut Picker) -> String {
    let choices: [&[&str]; 8] = [
        &[
            "policy = 'one'",
            "policy = 'one'\nresolve = 'at_end'",
            "policy = 'together'",
            "policy = 'together'\nresolve = 'at_end'",
            "policy = 'rotation'",
            "policy = 'rotation'\npasses_last = true",
        ],
        &["", "who = 'seats'", "who = 'opponent'", "who = 'seats[any(it.hand)]'"],
        &["", "plays = 1", "plays = 3"],
        &[
            "",
            "must_play = true\ndefault = 'first_play'",
            "must_play = true\ndefault = [{ choose = 'seats' }, { draw = 1, for = 'chosen' }]",
        ],
        &["", "", "skip_idle = true"],
        &["", "", "until = 'count(everyone) > 2'", "if = 'turn % 2 == 1'"],
        &["", "", "on.start = { choose = 'seats' }", "on.start = { draw = 2 }"],
        &["", "", "on.end = { choose = 'seats' }", "on.end = { destroy = 'everyone' }"],
    ];
    choices.map(|keys| picker.among(keys)).join("\n")
}

fn random_frame(picker: &mut Picker) -> String {
    let who = picker.among(&["alternate", "both"]);
    let resolve = picker.among(&["top", "all"]);
    let [hold, skip] = [(); 2].map(|()| picker.among(&[true, false]));
    let [a, b, c, d, e] = [(); 5].map(|()| random_phase(picker));
    let effects = [
        "end_phase = true",
        "end_turn = true",
        "end_round = true",
        "go_to = 'c'",
        "extra_turn = 'me'",
        "skip_turn = 'opponent'",
        "next_turn = 'me'",
        "next_to_act = 'me'",
        "choose = 'seats', for = 'opponent'",
        "counter = 'stack.first', into = 'hand'",
        "move = 'stack.newest', into = 'deck'",
        "summon = 'pawn'",
        "draw = 2",
    ];
    let card = |(number, effect)| {
        let keys =
            picker.among(&["", "stack = true,", "free = true,", "stack = true, free = true,"]);
        format!("cards.card_{number} = {{ kind = 'spell', {keys} on.play = {{ {effect} }} }}\n")
    };
    let cards: String = effects.into_iter().enumerate().map(card).collect();
    format!(
        "name = 'random'
        turns = {{ who = '{who}', opening = 'a', before_round = 'b', phases = ['c', 'd'], after_round = 'e' }}
        stack = {{ resolve = '{resolve}', hold_priority = {hold}, skip_idle = {skip} }}
        hand = {{ start = 5, draw = 2, reshuffle = 'discards' }}
        zones.hand.cards = ['pawn', 'card_3', 'card_8']
        kinds = {{ spell = {{}}, unit = {{ zone = 'board', stack = true }} }}
        cards.pawn = {{ kind = 'unit', abilities.poke = {{ stack = true, target = 'everyone', do.destroy = 'target' }} }}
        {cards}
        [phases.a]\n{a}\n[phases.b]\n{b}\n[phases.c]\n{c}\n[phases.d]\n{d}\n[phases.e]\n{e}"
    )
}

#[test]
fn any_mix_of_policies_duties_and_stacks_keeps_to_its_options() {
    for seed in 0..FRAMES {
        let mut picker = Picker::new(seed);
        let (mut sources, frame) = (Sources::default(), random_frame(&mut picker));
        sources.insert("ruleset.toml", &*frame);
        let rules = folder::compiled(&sources);

        let result = play_match(&mut Table::start(&rules, seed), &mut picker);

        result.unwrap_or_else(|cause| panic!("seed {seed}: {cause}\n{frame}"));
    }
}

/// A random seating, and cards that put seats out or use what a team shares.
fn random_seats(picker: &mut Picker) -> String {
    let teams = picker.among(&["1", "2", "1, 1, 1", "2, 1", "2, 2", "1, 1, 1, 1", "3, 3, 2"]);
    let left_cards = picker.among(&["removed", "kept", "neutral"]);
    let [sees_secrets, stacks, mulligan] = [(); 3].map(|()| picker.among(&[true, false]));
    let seen_by = picker.among(&["owner", "team"]);
    let on_elimination = picker.among(&["draw = 1", "choose = 'seats'", "end_phase = true"]);
    format!(
        "seats = {{ teams = [[{teams}]], left_cards = '{left_cards}', team_sees_secrets = {sees_secrets} }}
        hand.mulligan = {mulligan}
        zones.hand.seen_by = '{seen_by}'
        zones.vault = {{ owner = 'team', seen_by = 'owner', play_from = true, cards = ['pawn', 'mole', 'stash'] }}
        rules.on.elimination = {{ of = true, {on_elimination} }}
        cards.mole = {{ kind = 'unit', face_down = true }}
        cards.trap = {{ kind = 'spell', zone = 'secrets', on.death = {{ of = true, draw = 1 }} }}
        cards.stash = {{ kind = 'spell', on.play = {{ move = 'me.hand.first', into = 'vault' }} }}
        cards.ban = {{ kind = 'spell', copies = 1, stack = {stacks}, target = 'seats', on.play.eliminate = 'target' }}"
    )
}

#[test]
fn seats_may_leave_any_mix_of_policies_duties_and_stacks_at_any_time() {
    let mut played_on = 0;
    for seed in 0..SEATED_FRAMES {
        let mut picker = Picker::new(seed);
        let frame = random_frame(&mut picker).replace("'opponent'", "'next_seat'");
        let (mut sources, seats) = (Sources::default(), random_seats(&mut picker));
        sources.insert("ruleset.toml", &*frame);
        sources.insert("seats.toml", &*seats);
        let rules = folder::compiled(&sources);
        let mut table = Table::start(&rules, seed);

        let result = play_match(&mut table, &mut picker);

        result.unwrap_or_else(|cause| panic!("seed {seed}: {cause}\n{frame}\n{seats}"));
        let state = table.flow.state();
        played_on += u32::from(state.seats().minus(state.remaining_seats()).len() > 1);
    }
    assert!(played_on > SEATED_FRAMES / 4, "only {played_on} matches lost several seats");
}
