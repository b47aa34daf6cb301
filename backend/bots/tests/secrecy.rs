//! Two matches that differ only in cards that one seat never showed must look the same to others:
//! in their views, events and options, and in which windows open, for whom and when.

use std::collections::{BTreeMap, BTreeSet};

use carom_bots::{Bot, SeatKnowledge, Table};
use carom_compiler::{Sources, compile, shipped};
use carom_protocol::{self as wire, EventKind, command_action::Kind};
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Setup, Viewer, first_play};

type Script = Vec<(Seat, wire::CommandAction)>;

/// A game, with what this test knows of it. The engine is never asked what is hidden.
struct Game {
    rules: Ruleset,
    /// The rules of the second match, which may have other neutral cards where nobody sees them.
    other_rules: Ruleset,
    /// The zones whose cards another seat does not see, as a dump names them.
    hidden_zones: &'static [&'static str],
    /// The hidden zone whose oldest card all see.
    visible_top: Option<&'static str>,
    /// Kinds whose cards are played unseen, and are all alike until they are shown.
    alike_kinds: &'static [&'static str],
    /// A kind that some card looks for in a hand, and so gives away on purpose.
    sought_kind: Option<&'static str>,
    most_commands: usize,
}

impl Game {
    fn new(sources: &Sources) -> Self {
        let compiled = || compile(sources).unwrap_or_else(|errors| panic!("{errors}"));
        Self {
            rules: compiled(),
            other_rules: compiled(),
            hidden_zones: &["deck", "hand"],
            visible_top: None,
            alike_kinds: &[],
            sought_kind: None,
            most_commands: usize::MAX,
        }
    }

    fn kind_of(&self, card: &str) -> &str {
        &self.rules.catalogue().cards.iter().find(|it| it.name == card).unwrap().kind
    }
}

fn shipped_sources(game: &str) -> Sources {
    shipped().find(|(name, _)| *name == game).unwrap().1
}

fn edited(mut sources: Sources, edits: &[(&str, &str)]) -> Sources {
    let mut text = String::from_utf8(sources.get("ruleset.toml").unwrap().to_vec()).unwrap();
    for (old, new) in edits {
        assert!(text.contains(old), "the ruleset has no {old}");
        text = text.replacen(old, new, 1);
    }
    sources.insert("ruleset.toml", text);
    sources
}

fn masks(edits: &[(&str, &str)]) -> Game {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("games/masks.toml"));
    let sources = edited(sources, edits);
    let other = edited(sources.clone(), &[(r#""parry", "fox"]"#, r#""pit", "charm"]"#)]);
    Game {
        other_rules: compile(&other).unwrap(),
        hidden_zones: &["deck", "hand", "secret", "vault", "crypt", "queue"],
        visible_top: Some("queue"),
        alike_kinds: &["mask", "trap"],
        ..Game::new(&sources)
    }
}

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
struct Unseen {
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
            "board" => entity.contains_key("face_down"),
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
fn record(game: &Game, setup: &Setup, keeper: Seat, seed: u64) -> (Script, Vec<Unseen>) {
    let rules = &game.rules;
    let mut table = Table::new(rules, setup).unwrap();
    let mut unseen = deck_cards(game, &table, &setup.decks[keeper.index()], keeper);
    let (mut bot, mut script) = (Bot::named("random", seed, None).unwrap(), Script::new());
    while script.len() < game.most_commands
        && let Some(seat) = table.awaited().iter().cycle().nth(script.len() % 2)
    {
        let (view, options) = (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
        let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
        let action = bot.act(rules, &known).unwrap();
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
fn sent_to(viewer: Viewer, rules: &Ruleset, setup: &Setup, script: &Script) -> Vec<String> {
    let mut table = Table::new(rules, setup).unwrap();
    let standing = |table: &Table| {
        let options =
            if let Viewer::Seat(seat) = viewer { Some(table.options(seat)) } else { None };
        let state = table.state();
        let window = (state.window(), table.awaited(), state.clock_share(rules));
        format!("{window:?} {:?} {options:?} {:?}", state.view(rules, viewer), state.outcome())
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

fn setup(rules: &Ruleset, seed: usize) -> Setup {
    let starters = &rules.catalogue().starter_decks;
    let decks = [seed, seed / 3].map(|at| spelt_out(&starters[at % starters.len()])).to_vec();
    Setup { engine_version: ENGINE_VERSION, seed: [seed as u8; 32], decks, scenario: None }
}

/// The first leak, or else the zones through which the swapped cards went.
fn check(game: &Game) -> Result<BTreeSet<String>, String> {
    let (mut cards_swapped, mut zones, mut keeper_noticed) = (0, BTreeSet::new(), false);
    for seed in 0..24 {
        let (keeper, setup) = (Seat::ALL[seed % 2], setup(&game.rules, seed / 2 + seed % 2 * 12));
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
        for viewer in [Viewer::Seat(keeper.other()), Viewer::Spectator] {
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
    assert!(cards_swapped > 24 && keeper_noticed, "{cards_swapped} cards were swapped");
    Ok(zones)
}

fn assert_no_leak(name: &str, game: &Game) -> BTreeSet<String> {
    check(game).unwrap_or_else(|leak| panic!("{name}, {leak}"))
}

#[test]
fn cards_that_were_never_shown_change_nothing_that_others_are_sent() {
    // `bazaar` has a test of its own, and `carrom` has no cards to hide.
    for (name, sources) in shipped().filter(|(name, _)| !["bazaar", "carrom"].contains(name)) {
        assert_no_leak(name, &Game::new(&sources));
    }
    let when_due = [("resolve = \"at_end\"", "resolve = \"when_due\"")];
    assert_no_leak("duel when due", &Game::new(&edited(shipped_sources("duel"), &when_due)));
}

/// Its own decks are alike, and are seen whole in two turns, so it is given large mixed ones. The
/// matches stop before the end, whose score counts hidden cards.
#[test]
fn bazaar_shows_nothing_of_a_hand_or_a_deck() {
    let deck = "penny = 7\nwatchdog = 9\ninformer = 9\nusurer = 9\ntax_farmer = 9\nappraiser = 9\nsmelter = 9";
    let edits = [
        ("size = 10\nallow = \"starter\"", "size = 61\ncopies = 61\nallow = \"not patron\""),
        ("penny = 7\nkeepsake = 3", deck),
    ];
    let game = Game::new(&edited(shipped_sources("bazaar"), &edits));
    assert_no_leak("bazaar", &Game { sought_kind: Some("money"), most_commands: 70, ..game });
}

#[test]
fn hidden_zones_plays_and_memories_show_nothing() {
    let zones = assert_no_leak("masks", &masks(&[]));
    let expected = ["board", "crypt", "deck", "hand", "queue", "secret", "stack", "vault"];
    assert_eq!(Vec::from_iter(zones), expected);
}

#[test]
fn a_planted_leak_is_found() {
    let leaks = [
        ("[stack]\n", "[stack]\nskip_idle = true\n"),
        ("[phases.haggle]\n", "[phases.haggle]\nskip_idle = true\n"),
        ("vault = { seen_by = \"owner\"", "vault = { seen_by = \"all\""),
        ("queue = { seen_by = \"nobody\", top_seen_by = \"all\"", "queue = { seen_by = \"all\""),
        ("seen_by = \"nobody\"\ntop_seen_by = \"all\"", "seen_by = \"all\""),
        ("marked = \"me.hand + me.queue + me.secrets\"", "weight = \"sum(me.hand, power)\""),
    ];
    for leak in leaks {
        assert!(check(&masks(&[leak])).is_err(), "{leak:?} was not found");
    }
}

#[test]
fn a_plan_in_a_secret_phase_changes_nothing_for_the_other_seat() {
    for game in [masks(&[]), Game::new(&shipped_sources("bazaar"))] {
        let (rules, mut plans) = (&game.rules, 0);
        for seed in 0..4 {
            let setup = setup(rules, seed);
            let mut table = Table::new(rules, &setup).unwrap();
            for (seat, action) in record(&game, &setup, Seat::ALL[0], seed as u64).0 {
                let sent = |table: &Table| {
                    (
                        table.state().view(rules, Viewer::Seat(seat.other())),
                        table.options(seat.other()),
                    )
                };
                let before = sent(&table);
                table.command(seat, &action).unwrap();
                let window = before.0.window.unwrap();
                if window.secret && window.id == table.state().window() {
                    assert_eq!(sent(&table), before, "{}, seed {seed}", rules.name());
                    plans += usize::from(matches!(action.kind, Some(Kind::Play(_))));
                }
            }
        }
        assert!(plans >= 4, "{}: {plans} plays were planned", rules.name());
    }
}

/// Seat 0 remembers a fox and sends it back to a hand that holds an owl. One of the two then comes down
/// face down, and seat 0 must not learn which.
#[test]
fn a_memory_does_not_follow_a_card_through_hiding() {
    let scenario = r#"
        [cards.net]
        kind = "spell"
        stack = false
        target = "foes[mask]"
        on.play = [{ remember = { marked = "target" }, to = "me" }, { move = "target", into = "hand" }]

        [scenarios.netted]
        phase = "main"
        seat_0.hand = ["net"]
        seat_1 = { board = ["fox"], hand = ["owl"] }

        [cards.bolt]"#;
    let rules = &masks(&[("[cards.bolt]", scenario)]).rules;
    let setup = Setup { scenario: Some("netted".to_owned()), ..setup(rules, 1) };
    let [north, south] = Seat::ALL;
    let [fox, owl] = ["fox", "owl"].map(|mask| {
        let (mut table, mut script) = (Table::new(rules, &setup).unwrap(), Script::new());
        while table.state().turn() < 3 {
            let seat = table.awaited().iter().next().unwrap();
            let view = table.state().view(rules, Viewer::Seat(seat));
            let wanted = |option: &&wire::PlayOption| {
                let card =
                    &rules.catalogue().cards[view.entity(option.entity).unwrap().card() as usize];
                option.why_not == 0 && ["net", mask].contains(&card.name.as_str())
            };
            let action = match table.options(seat).plays.iter().find(wanted) {
                Some(option) => first_play(rules.catalogue(), option).into(),
                None => wire::EndTurn {}.into(),
            };
            table.command(seat, &action).unwrap();
            script.push((seat, action));
        }
        let board = table.state().view(rules, Viewer::Seat(north)).entities;
        assert!(board.iter().any(|it| it.owner == south.number() && it.card.is_none()), "{mask}");
        sent_to(Viewer::Seat(north), rules, &setup, &script)
    });
    fox.iter().zip(&owl).for_each(|(fox, owl)| assert_eq!(fox, owl));
}
