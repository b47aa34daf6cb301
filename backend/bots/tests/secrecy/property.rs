//! Plays a match, swaps the cards that one seat (the keeper) never showed, and plays it again.

use std::collections::{BTreeMap, BTreeSet};

use carom_bots::{Bot, SeatKnowledge, Table};
use carom_protocol::{self as wire, EventKind, command_action::Kind};
use carom_rules::{ENGINE_VERSION, Meter, Ruleset, Seat, Setup, Viewer};

use crate::game::Game;

pub type Script = Vec<(Seat, wire::CommandAction)>;

/// How many commands come before the leaver concedes.
const LEAVES_AFTER: usize = 25;

/// The fields of each entity in the state, by its id.
fn entities(rules: &Ruleset, table: &Table) -> BTreeMap<u32, BTreeMap<String, String>> {
    let mut entities = BTreeMap::<_, BTreeMap<_, _>>::new();
    for line in table.state().dump(rules).lines {
        if let Some(id) = line.entity.strip_prefix('#') {
            entities.entry(id.parse().unwrap()).or_default().insert(line.field, line.value);
        }
    }
    entities
}

/// A starter deck with a line for each card, so that any one card can be swapped.
fn spelt_out(deck: &wire::Deck) -> wire::Deck {
    let single = |line: &wire::DeckCard| wire::DeckCard { count: 1, ..line.clone() };
    let cards = deck.cards.iter().flat_map(|line| vec![single(line); line.count as usize]);
    wire::Deck { cards: cards.collect(), ..deck.clone() }
}

/// A card of the keeper's deck that no other viewer has seen.
pub struct Unseen {
    line: usize,
    id: u32,
    /// Whether it is of one of [`Game::alike_kinds`].
    can_be_played_unseen: bool,
    was_played: bool,
    /// Every zone that it has been in.
    zones: BTreeSet<String>,
}

/// The cards of the keeper's deck, which a match makes in the order of their lines.
fn deck_cards(game: &Game, table: &Table, deck: &wire::Deck, keeper: Seat) -> Vec<Unseen> {
    let dealt = entities(&game.rules, table).into_iter().filter(|(_, it)| {
        it["owner"] == keeper.number().to_string() && ["deck", "hand"].contains(&&*it["zone"])
    });
    let cards = dealt.zip(&deck.cards).enumerate().map(|(line, ((id, entity), listed))| {
        assert_eq!(entity["card"], listed.card);
        let can_be_played_unseen = game.alike_kinds.contains(&game.kind_of(&listed.card));
        Unseen { line, id, can_be_played_unseen, was_played: false, zones: BTreeSet::new() }
    });
    cards.collect()
}

/// Drops the cards that a step has shown, by its events or by where it has left them.
fn drop_shown(game: &Game, table: &Table, events: &[wire::GameEvent], unseen: &mut Vec<Unseen>) {
    let entities = entities(&game.rules, table);
    unseen.retain_mut(|card| {
        let (entity, id) = (&entities[&card.id], card.id);
        let zone = entity["zone"].as_str();
        card.zones.insert(zone.to_owned());
        let is_hidden = match zone {
            "stack" => card.can_be_played_unseen,
            "board" => card.can_be_played_unseen && entity.contains_key("face_down"),
            _ => game.hidden_zones.contains(&zone),
        };
        let order = |it: &BTreeMap<String, String>| it["order"].parse::<u32>().unwrap();
        let mut beside =
            entities.values().filter(|it| it["zone"] == zone && it["owner"] == entity["owner"]);
        let is_on_top =
            game.visible_top == Some(zone) && beside.all(|it| order(it) >= order(entity));
        let was_discarded =
            events.iter().any(|it| it.target == id && it.kind() == EventKind::Discarded);
        is_hidden && !is_on_top && !was_discarded
    });
}

/// Plays a match, and returns its commands and the cards of the keeper's deck that stayed unseen.
pub fn record(game: &Game, setup: &Setup, keeper: Seat, seed: u64) -> (Script, Vec<Unseen>) {
    let rules = &game.rules;
    let mut table = Table::new(rules, setup).unwrap();
    let mut unseen = deck_cards(game, &table, &setup.decks[keeper.index()], keeper);
    drop_shown(game, &table, &[], &mut unseen);
    let (mut bot, mut script) = (Bot::named("random", seed, None).unwrap(), Script::new());
    while script.len() < game.most_commands
        && let Some(seat) = table.awaited().iter().cycle().nth(script.len() % game.seats)
    {
        let leaver = if script.len() == LEAVES_AFTER { game.leaver(keeper) } else { None };
        let seat = leaver.unwrap_or(seat);
        let (view, options) = (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
        let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
        let action = match leaver {
            Some(_) => wire::Concede {}.into(),
            None => bot.act(rules, &known).unwrap(),
        };
        // A card that was played stays as it is even if the play fizzled, so that the script fits.
        if let (Some(Kind::Play(play)), true) = (&action.kind, seat == keeper) {
            let (entities, field) = (entities(rules, &table), format!("id.seat_{}", seat.number()));
            for card in &mut unseen {
                card.was_played |= entities[&card.id].get(&field) == Some(&play.entity.to_string());
            }
            unseen.retain(|card| !card.was_played || card.can_be_played_unseen);
        }
        // Candidates from a deck are listed by their cards, so an answer fits only while those stay.
        if let Some(choice) = options.choice.as_ref().filter(|_| seat == keeper) {
            let lines = &setup.decks[keeper.index()].cards;
            for offered in
                choice.candidates.iter().filter(|it| it.entity == 0).filter_map(|it| it.card)
            {
                let name = &rules.catalogue().cards[offered as usize].name;
                unseen.retain(|card| lines[card.line].card != *name);
            }
        }
        if let Some(step) = table.command(seat, &action).unwrap() {
            drop_shown(game, &table, &step.all_events().0, &mut unseen);
        }
        script.push((seat, action));
    }
    if let Some(leaver) = game.leaver(keeper) {
        let watched = script.len() - LEAVES_AFTER;
        assert!(table.state().is_eliminated(leaver) && watched > 10, "{watched} commands");
    }
    (script, unseen)
}

/// The deck with another card on that line, as far as the game and its rules for decks allow.
fn swapped(game: &Game, deck: &wire::Deck, unseen: &Unseen, seed: usize) -> Option<wire::Deck> {
    let (cards, old) = (&game.rules.catalogue().cards, &deck.cards[unseen.line].card);
    let old_kind = game.kind_of(old);
    let others = cards.iter().cycle().skip(seed * 7 + unseen.line * 3).take(cards.len());
    others
        .filter(|card| card.name != *old && (!unseen.was_played || card.kind == old_kind))
        .filter(|card| game.sought_kind.is_none_or(|kind| kind != old_kind && kind != card.kind))
        .map(|card| {
            let mut other = deck.clone();
            other.cards[unseen.line].card.clone_from(&card.name);
            other
        })
        .find(|other| game.rules.check_deck(other).is_ok())
}

/// All that the viewer is sent while the script runs, and what it could tell from the clock.
pub fn sent_to(viewer: Viewer, rules: &Ruleset, setup: &Setup, script: &Script) -> Vec<String> {
    let mut table = Table::new(rules, setup).unwrap();
    let standing = |table: &Table| {
        let options =
            if let Viewer::Seat(seat) = viewer { Some(table.options(seat)) } else { None };
        let state = table.state();
        let window = (state.window(), table.awaited(), state.clock_share(rules));
        let view = state.live_view(rules, viewer, &Meter::unlimited());
        format!("{window:?} {view:?} {options:?} {:?}", state.outcome())
    };
    let mut sent = vec![standing(&table)];
    for (seat, action) in script {
        let Ok(step) = table.command(*seat, action) else {
            sent.push("the command was rejected".to_owned());
            break;
        };
        let told = step.map(|step| (step.events_for(viewer), step.playback_ms(), step.commands));
        sent.push(format!("{told:?} {}", standing(&table)));
    }
    sent
}

pub fn setup(rules: &Ruleset, seats: usize, seed: usize) -> Setup {
    let starters = &rules.catalogue().starter_decks;
    let decks = (0..seats)
        .map(|seat| spelt_out(&starters[seed / (2 * seat + 1) % starters.len()]))
        .collect();
    Setup { engine_version: ENGINE_VERSION, seed: [seed as u8; 32], decks, ..Setup::default() }
}

/// The first leak, or else the zones through which the swapped cards went.
pub fn check(game: &Game) -> Result<BTreeSet<String>, String> {
    let (mut cards_swapped, mut zones, mut keeper_noticed) = (0, BTreeSet::new(), false);
    for seed in 0..game.matches {
        let (keeper, setup) =
            (game.seat(seed), setup(&game.rules, game.seats, seed / 2 + seed % 2 * 12));
        let (script, unseen) = record(game, &setup, keeper, seed as u64);
        let mut other = setup.clone();
        for card in unseen {
            if let Some(deck) = swapped(game, &other.decks[keeper.index()], &card, seed) {
                other.decks[keeper.index()] = deck;
                cards_swapped += 1;
                zones.extend(card.zones);
            }
        }
        let both = |viewer| {
            [(&game.rules, &setup), (&game.other_rules, &other)]
                .map(|(rules, setup)| sent_to(viewer, rules, setup, &script))
        };
        for viewer in game.viewers(keeper) {
            let [first, second] = both(viewer);
            if let Some(at) = first.iter().zip(&second).position(|(one, other)| one != other) {
                let (first, second) = (&first[at], &second[at]);
                return Err(format!("seed {seed}, {viewer:?}, command {at}:\n{first}\n{second}"));
            }
        }
        keeper_noticed = keeper_noticed
            || matches!(both(Viewer::Seat(keeper)), [first, second] if first != second);
    }
    // The test proves nothing unless the two matches really differed.
    assert!(cards_swapped > game.matches && keeper_noticed, "{cards_swapped} cards were swapped");
    Ok(zones)
}

pub fn assert_no_leak(name: &str, game: &Game) -> BTreeSet<String> {
    check(game).unwrap_or_else(|leak| panic!("{name}, {leak}"))
}
