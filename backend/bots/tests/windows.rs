//! How the bots take windows, and the kinds of play and choice that came with them.

use std::collections::BTreeSet;

use carom_bots::{Bot, RandomBot, SeatKnowledge, Table, self_play};
use carom_compiler::{Sources, compile};
use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{ENGINE_VERSION, Engine, PerSeat, Ruleset, Seat, SeatSet, Setup, Viewer};

/// Each seat must take one card of four, and the higher wins.
const PICK: &str = r#"
name = "pick"
stats = ["worth"]
hand = { start = 0, draw = 0 }
deck.size = 0
end = { turn_limit = 2, score = "sum(me.hand, worth)" }
turns.phases = ["pick", "wait"]
phases.pick = { abilities = "take", plays = 1, must_play = true, default = "first_play" }
phases.wait = { who = "opponent", cards = false }
zones.shelf = { owner = "nobody", cards = ["debt", "loan", "fine", "toll"] }
kinds.bill.abilities.take = { while_in = "shelf", do = { move = "self", into = "hand" } }
cards.debt = { kind = "bill", worth = -9 }
cards.loan = { kind = "bill", worth = -5 }
cards.fine = { kind = "bill", worth = -1 }
cards.toll = { kind = "bill", worth = -7 }
scenarios.idle = { bot = 1 }
"#;

fn compiled(text: &str) -> Ruleset {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", text);
    compile(&sources).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The commands of random matches, each with the view and the options that it was made from.
fn random_commands(rules: &Ruleset) -> Vec<(wire::View, wire::Options, Kind)> {
    let mut commands = Vec::new();
    for seed in 0..20 {
        let decks = vec![wire::Deck::default(); 2];
        let setup =
            Setup { engine_version: ENGINE_VERSION, seed: [seed; 32], decks, ..Setup::default() };
        let (mut table, mut bot) =
            (Table::new(rules, &setup).unwrap(), RandomBot::new(seed.into()));
        while let Some(seat) = table.awaited().iter().next() {
            let (view, options) =
                (table.state().view(rules, Viewer::Seat(seat)), table.options(seat));
            let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
            let action = bot.act(rules.catalogue(), &known).unwrap();
            table.command(seat, &action).unwrap();
            commands.push((view, options, action.kind.unwrap()));
        }
    }
    commands
}

#[test]
fn a_bot_that_must_play_does_although_every_play_is_worse_than_none() {
    let rules = &compiled(PICK);
    for (name, expected) in [("lookahead", ["fine", "loan"]), ("scripted", ["debt", "loan"])] {
        let bots = PerSeat::from_fn(SeatSet::PAIR, |_| Bot::named(name, 3, Some("idle")).unwrap());
        let played = self_play(rules, Engine::LATEST, 3, None, bots).unwrap().cards_played;
        let name_of = |card: u32| rules.catalogue().cards[card as usize].name.as_str();
        assert_eq!(Seat::PAIR.map(|seat| name_of(played[seat][0])), expected, "{name}");
    }
}

#[test]
fn the_random_bot_makes_every_kind_of_play_and_answer_in_every_way() {
    let commands = random_commands(&compiled(include_str!("games/fair.toml")));
    let of_plays = |part: fn(&wire::Play) -> u32| {
        let parts = commands.iter().filter_map(|(_, _, action)| match action {
            Kind::Play(play) => Some(part(play)),
            _ => None,
        });
        Vec::from_iter(parts.collect::<BTreeSet<_>>())
    };
    assert_eq!(of_plays(|play| play.mode), [0, 1, 2]);
    assert_eq!(of_plays(|play| play.paid), [0, 2, 3, 4, 5]);
    assert_eq!(of_plays(|play| play.targets().count() as u32), [0, 1, 2, 3, 4]);
    assert_eq!(of_plays(|play| play.slot.min(3)), [0, 1, 2, 3]);

    let is_out_of_order = |(_, options, action): &(_, wire::Options, Kind)| {
        let is_ordered = options.choice.as_ref().is_some_and(|choice| choice.ordered);
        matches!(action, Kind::Answer(answer) if is_ordered && !answer.picks.is_sorted())
    };
    assert!(commands.iter().any(is_out_of_order));
}

#[test]
fn the_random_bot_sometimes_holds_back_in_a_rotation_or_a_response_and_nowhere_else() {
    // The passes and the plays that it made while it had an open play.
    let (mut in_goes, mut elsewhere) = ([0, 0], [0, 0]);
    for (view, options, action) in random_commands(&compiled(include_str!("games/masks.toml"))) {
        let window = view.window.unwrap();
        let is_go = window.response || window.policy() == wire::Policy::Rotation;
        if options.plays.iter().any(|option| option.why_not == 0) {
            let counts = if is_go { &mut in_goes } else { &mut elsewhere };
            counts[usize::from(matches!(action, Kind::Play(_)))] += 1;
        }
    }
    assert!(in_goes[0] > 10 && in_goes[1] > 3 * in_goes[0], "{in_goes:?}");
    assert!(elsewhere[0] == 0 && elsewhere[1] > 100, "{elsewhere:?}");
}
