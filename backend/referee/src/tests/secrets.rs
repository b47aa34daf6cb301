//! Two matches that differ only in what south never reveals must look the same from anywhere else.

use std::{collections::BTreeSet, sync::Arc};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_compiler::is_offered_by_default;
use carom_rules::Ruleset;
use proptest::{prelude::*, test_runner::RngSeed};
use prost::Message;

use super::table::*;

const WATCHER: usize = 2;

/// How much of a match of a later game is compared. Most of its cards are then still hidden.
const MAX_LATER_COMMANDS: usize = 80;

/// The later shipped games, and the small one with every kind of window.
fn later_games() -> Vec<Arc<Ruleset>> {
    let later = carom_compiler::shipped().filter(|(name, _)| !is_offered_by_default(name));
    let later = later.map(|(_, sources)| Arc::new(carom_compiler::compile(&sources).unwrap()));
    later.chain([compile(include_str!("windows.toml").into())]).collect()
}

/// Each of the first shipped games as it ships, and with its plays run when due.
fn games() -> Vec<Arc<Ruleset>> {
    let mut games = Vec::new();
    for (_, mut sources) in
        carom_compiler::shipped().filter(|(name, _)| is_offered_by_default(name))
    {
        let shipped = carom_compiler::compile(&sources).unwrap();
        if shipped.catalogue().secret_planning {
            let text = String::from_utf8(sources.get("ruleset.toml").unwrap().to_vec()).unwrap();
            sources.insert(
                "ruleset.toml",
                text.replace("resolve = \"at_end\"", "resolve = \"when_due\"").into_bytes(),
            );
            games.extend(carom_compiler::compile(&sources).map(Arc::new));
        }
        games.push(Arc::new(shipped));
    }
    games
}

/// The starter deck with a line for each copy, each marked with its place in text that only south sees.
fn marked_deck(ruleset: &Ruleset) -> Deck {
    let deck = ruleset.check_deck(&Deck::default()).unwrap();
    let copies = deck.cards.iter().flat_map(|line| std::iter::repeat_n(line, line.count as usize));
    let mark = |(place, line): (usize, &DeckCard)| DeckCard {
        count: 1,
        metadata: Some(Metadata { private_text: place.to_string(), ..Metadata::default() }),
        ..line.clone()
    };
    Deck { cards: copies.enumerate().map(mark).collect(), ..deck }
}

fn table(ruleset: &Arc<Ruleset>, seed: u64, south_deck: &Deck) -> Table {
    let mut table = Table::open(ruleset.clone(), |start| {
        start.seed = blake3::hash(&seed.to_le_bytes()).as_bytes().to_vec();
        start.seats[SOUTH].deck = Some(south_deck.clone());
        start.allow_spectators = true;
    });
    table.join(WATCHER, Hello::default());
    table.seated([0, 0])
}

fn next_action(table: &Table, bot: &mut RandomBot, seat: usize) -> Option<CommandAction> {
    let seen =
        SeatKnowledge { seat: seat as u32, view: &table.view(seat), options: &table.options(seat) };
    bot.act(table.ruleset.catalogue(), &seen)
}

/// Waits out the time that each command is given, and has north take a whole snapshot too.
fn rest(table: &mut Table) {
    table.wait_ms(200).send(NORTH, Resync::default());
}

/// Plays a match with bots. Gives its commands, and the places in south's deck of cards that never
/// left its hand or deck.
fn play(
    table: &mut Table,
    seed: u64,
    deck_size: usize,
) -> (Vec<(usize, CommandAction)>, BTreeSet<usize>) {
    let mut bot = RandomBot::new(seed);
    let mut script = Vec::new();
    let most = if table.ruleset.engine_version() == 1 { usize::MAX } else { MAX_LATER_COMMANDS };
    let (mut seen, mut held, mut left) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for seat in [NORTH, SOUTH].into_iter().cycle().take(2_000) {
        let view = table.view(SOUTH);
        let place = |entity: &Entity| entity.metadata.as_ref()?.private_text.parse::<usize>().ok();
        let hand: BTreeSet<usize> = view
            .entities
            .iter()
            .filter(|entity| entity.zone() == Zone::Hand)
            .filter_map(place)
            .collect();
        seen.extend(view.entities.iter().filter_map(place));
        left.extend(seen.difference(&hand));
        held = hand;
        // A play that was planned must stay legal in the twin, even if it never ran.
        let planned = table
            .options(SOUTH)
            .plan
            .into_iter()
            .filter_map(|planned| view.entity(planned.play?.entity));
        left.extend(planned.filter_map(place));
        if table.ending().is_some() || script.len() == most {
            break;
        }
        if let Some(action) = next_action(table, &mut bot, seat) {
            table.act(seat, action.clone());
            script.push((seat, action));
            rest(table);
        }
    }
    assert!(table.ending().is_some() || script.len() == most);
    let unseen: BTreeSet<usize> = (0..deck_size).filter(|place| !seen.contains(place)).collect();
    // If the count is off, some went from the deck straight to somewhere public.
    let all_in_deck = unseen.len() == table.view(SOUTH).seats[SOUTH].deck_count as usize;
    let mut hidden: BTreeSet<usize> = held.difference(&left).copied().collect();
    if all_in_deck {
        hidden.extend(unseen);
    }
    (script, hidden)
}

/// Puts other cards in those places, wherever the deck stays legal.
fn swap_cards(ruleset: &Ruleset, deck: &Deck, places: &BTreeSet<usize>, seed: u64) -> Deck {
    let cards = &ruleset.catalogue().cards;
    let mut twin = deck.clone();
    for &place in places {
        for card in
            cards.iter().cycle().skip((seed as usize % 97 + place) % cards.len()).take(cards.len())
        {
            let mut tried = twin.clone();
            tried.cards[place].card.clone_from(&card.name);
            if card.name != deck.cards[place].card && ruleset.check_deck(&tried).is_ok() {
                twin = tried;
                break;
            }
        }
    }
    twin
}

/// Plays the script again, with south planning and cancelling something else wherever it can.
fn play_twin(table: &mut Table, script: &[(usize, CommandAction)], seed: u64) {
    let mut bot = RandomBot::new(!seed);
    for (seat, action) in script {
        let decoy = next_action(table, &mut bot, SOUTH).and_then(|action| action.kind);
        let can_take_back = match table.view(SOUTH).window {
            // A play that is owed may be the only one that the window allows.
            Some(window) => window.secret && !table.options(SOUTH).must_play,
            None => table.ruleset.catalogue().secret_planning,
        };
        if can_take_back && let Some(command_action::Kind::Play(play)) = decoy {
            let (_, sequence_id) = table.act(SOUTH, Play { end_turn: false, ..play });
            table.act(SOUTH, Cancel { sequence_id });
        }
        table.act(*seat, action.clone());
        rest(table);
    }
}

fn bytes(table: &Table, viewer: usize) -> Vec<Vec<u8>> {
    table.inbox[viewer].iter().map(Message::encode_to_vec).collect()
}

fn assert_twins_look_alike(ruleset: &Arc<Ruleset>, seed: u64) {
    let deck = marked_deck(ruleset);
    let mut first = table(ruleset, seed, &deck);
    let (script, hidden) = play(&mut first, seed, deck.cards.len());
    let mut twin = table(ruleset, seed, &swap_cards(ruleset, &deck, &hidden, seed));
    play_twin(&mut twin, &script, seed);

    for viewer in [NORTH, WATCHER] {
        let parted = first.inbox[viewer].iter().zip(&twin.inbox[viewer]).find(|(a, b)| a != b);
        assert_eq!(parted, None, "in {}, seed {seed}", ruleset.name());
        assert!(bytes(&first, viewer) == bytes(&twin, viewer));
    }
    assert!(hidden.is_empty() || first.log[0].payload != twin.log[0].payload, "the twins differ");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 24, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn hidden_cards_and_cancelled_plans_change_no_byte_for_anyone_else(seed: u64) {
        games().iter().for_each(|ruleset| assert_twins_look_alike(ruleset, seed));
    }
}

#[test]
fn hidden_cards_change_no_window_and_no_clock_for_anyone_else() {
    for ruleset in later_games() {
        (0..4).for_each(|seed| assert_twins_look_alike(&ruleset, seed));
    }
}

#[test]
fn the_comparison_notices_a_card_that_is_revealed() {
    let ruleset = carom_compiler::shipped_ruleset("duel").map(Arc::new).unwrap();
    let deck = marked_deck(&ruleset);
    let mut first = table(&ruleset, 1, &deck);
    let (script, hidden) = play(&mut first, 1, deck.cards.len());
    let revealed = (0..deck.cards.len()).filter(|place| !hidden.contains(place)).collect();
    let mut twin = table(&ruleset, 1, &swap_cards(&ruleset, &deck, &revealed, 1));
    play_twin(&mut twin, &script, 1);

    assert!(!hidden.is_empty());
    assert!(bytes(&first, NORTH) != bytes(&twin, NORTH));
}

#[test]
fn the_opening_frames_hold_neither_the_seed_nor_the_other_seat_s_cards() {
    for ruleset in games() {
        let table = table(&ruleset, 3, &marked_deck(&ruleset));
        let seed = blake3::hash(&3u64.to_le_bytes());

        assert!(
            !bytes(&table, NORTH).concat().windows(8).any(|window| window == &seed.as_bytes()[..8])
        );
        let hidden = |entity: &Entity| {
            entity.zone() == Zone::Deck || (entity.owner == 1 && entity.zone() != Zone::Board)
        };
        assert!(!table.view(NORTH).entities.iter().any(hidden));
    }
}
