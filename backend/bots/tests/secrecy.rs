//! Two matches that differ only in cards that one seat never showed must look the same to others.

use carom_bots::{Bot, SeatKnowledge, Table};
use carom_compiler::{Sources, compile, shipped};
use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Setup, Viewer};

type Script = Vec<(Seat, wire::CommandAction)>;

/// A starter deck with a line for each card, so that any one card can be swapped.
fn spelt_out(deck: &wire::Deck) -> wire::Deck {
    let single = |line: &wire::DeckCard| wire::DeckCard { count: 1, ..line.clone() };
    let cards = deck.cards.iter().flat_map(|line| vec![single(line); line.count as usize]);
    wire::Deck { cards: cards.collect(), ..deck.clone() }
}

/// Plays a match, and returns its commands and the lines of the keeper's deck that stayed unseen.
fn record(rules: &Ruleset, setup: &Setup, keeper: Seat, seed: u64) -> (Script, Vec<usize>) {
    let mut table = Table::new(rules, setup).unwrap();
    let dump = table.state().dump(rules).lines;
    let field = |entity: &str, name: &str| {
        dump.iter().find(|it| it.entity == entity && it.field == name).map(|it| &it.value)
    };
    let owned = dump
        .iter()
        .filter(|line| line.field == "owner" && line.value == keeper.number().to_string());
    let in_list =
        owned.filter(|line| field(&line.entity, "zone").is_some_and(|zone| zone != "board"));
    let ids = in_list.map(|line| line.entity[1..].parse::<u32>().unwrap());
    let mut unseen: Vec<_> =
        ids.take(setup.decks[keeper.index()].cards.len()).enumerate().collect();

    let (mut bot, mut script) = (Bot::named("random", seed, None).unwrap(), Script::new());
    while table.state().outcome().is_none() {
        for seat in Seat::ALL {
            let (view, options) =
                (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
            let Some(action) = bot
                .act(rules, &SeatKnowledge { seat: seat.number(), view: &view, options: &options })
            else {
                continue;
            };
            // A card that was played stays as it is even if the play fizzled, so that the script fits.
            if let (Some(Kind::Play(play)), true) = (&action.kind, seat == keeper) {
                let known_as = format!("id.seat_{}", seat.number());
                let lines = table.state().dump(rules).lines;
                let line = lines
                    .iter()
                    .find(|it| it.field == known_as && it.value == play.entity.to_string());
                unseen.retain(|(_, id)| format!("#{id}") != line.unwrap().entity);
            }
            for event in
                table.command(seat, &action).unwrap().iter().flat_map(|step| step.all_events().0)
            {
                unseen.retain(|&(_, id)| {
                    event.target != id || event.kind() != wire::EventKind::Discarded
                });
            }
            script.push((seat, action));
        }
    }
    (script, unseen.into_iter().map(|(line, _)| line).collect())
}

/// Puts other cards on those lines, as far as the rules for decks allow.
fn swapped(rules: &Ruleset, deck: &wire::Deck, lines: &[usize], seed: usize) -> wire::Deck {
    let (cards, mut deck) = (&rules.catalogue().cards, deck.clone());
    for &line in lines {
        let others = cards.iter().cycle().skip(seed * 7 + line * 3).take(cards.len());
        let mut tries = others.filter(|card| card.name != deck.cards[line].card).map(|card| {
            let mut other = deck.clone();
            other.cards[line].card.clone_from(&card.name);
            other
        });
        deck = tries.find(|other| rules.check_deck(other).is_ok()).unwrap();
    }
    deck
}

/// All that the viewer is sent while the script runs.
fn sent_to(viewer: Viewer, rules: &Ruleset, setup: &Setup, script: &Script) -> Vec<String> {
    let mut table = Table::new(rules, setup).unwrap();
    let mut sent = vec![format!("{:?}", table.state().view(rules, viewer))];
    for (seat, action) in script {
        let step = table.command(*seat, action).unwrap();
        let told = step.map(|step| (step.events_for(viewer), step.playback_ms(), step.commands));
        let options =
            if let Viewer::Seat(seat) = viewer { Some(table.options(seat)) } else { None };
        let state = table.state();
        sent.push(format!(
            "{told:?} {:?} {options:?} {:?}",
            state.view(rules, viewer),
            state.outcome()
        ));
    }
    sent
}

/// The shipped games, and `duel` with plays that run at once.
fn games() -> impl Iterator<Item = (&'static str, Sources)> {
    let (_, mut duel) = shipped().find(|(name, _)| *name == "duel").unwrap();
    let text = std::str::from_utf8(duel.get("ruleset.toml").unwrap()).unwrap();
    let (above, below) = text.split_once("resolve = \"at_end\"").unwrap();
    duel.insert("ruleset.toml", format!("{above}resolve = \"when_due\"{below}"));
    shipped().chain([("duel when due", duel)])
}

#[test]
fn cards_that_were_never_shown_change_nothing_that_others_are_sent() {
    for (name, sources) in games() {
        let rules = compile(&sources).unwrap();
        let starters = &rules.catalogue().starter_decks;
        let (mut cards_swapped, mut keeper_noticed) = (0, false);
        for seed in 0..24 {
            let keeper = Seat::ALL[seed / 12];
            let decks =
                [seed, seed / 3].map(|at| spelt_out(&starters[at % starters.len()])).to_vec();
            let setup = Setup {
                engine_version: ENGINE_VERSION,
                seed: [seed as u8; 32],
                decks,
                scenario: None,
            };
            let (script, unseen) = record(&rules, &setup, keeper, seed as u64);
            let mut other = setup.clone();
            other.decks[keeper.index()] =
                swapped(&rules, &setup.decks[keeper.index()], &unseen, seed);
            cards_swapped += unseen.len();

            let both =
                |viewer| [&setup, &other].map(|setup| sent_to(viewer, &rules, setup, &script));
            for viewer in [Viewer::Seat(keeper.other()), Viewer::Spectator] {
                let [first, second] = both(viewer);
                for (at, (first, second)) in first.iter().zip(&second).enumerate() {
                    assert_eq!(
                        first, second,
                        "{name}, seed {seed}, {viewer:?}, after command {at}"
                    );
                }
            }
            keeper_noticed = keeper_noticed
                || matches!(both(Viewer::Seat(keeper)), [first, second] if first != second);
        }
        // The test proves nothing unless the two matches really differed.
        assert!(cards_swapped > 24 && keeper_noticed, "{name}: {cards_swapped} cards were swapped");
    }
}
