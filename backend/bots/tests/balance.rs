//! The worth of cards and the comparison of rulesets, on games whose truth is known.

use carom_bots::simulation::{
    Comparison, ComparisonReport, Group, Schedule, Twins, TwinsError, WorthReport,
};
use carom_compiler::{Sources, compile, shipped};
use carom_rules::{Engine, PerSeat, Ruleset, SeatSet};

/// Each seat is dealt two of its four coins and plays both. The higher total wins.
const COINS: &str = r#"
name = "coins"
stats = ["points"]
turns.who = "both"
hand = { start = 2, draw = 0 }
end = { turn_limit = 1, score = "friends.sum(points)" }
deck = { size = 4, allow = "points < 50" }
kinds.coin.zone = "board"
decks.purse.cards = { gold = 1, silver = 1, tin = 1, debt = 1 }
cards.gold = { kind = "coin", points = 5, text = "Shiny." }
cards.silver = { kind = "coin", points = 2 }
cards.tin = { kind = "coin", points = 0 }
cards.debt = { kind = "coin", points = -3 }
"#;
const POINTS: [(&str, i32); 4] = [("gold", 5), ("silver", 2), ("tin", 0), ("debt", -3)];

fn compiled(text: &str) -> Ruleset {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", text);
    compile(&sources).unwrap()
}

fn schedule<'a>(rules: &'a Ruleset, format: &'a str, seed: u64) -> Schedule<'a> {
    let (bots, decks) =
        (PerSeat::from_fn(SeatSet::PAIR, |_| "random"), PerSeat::defaults(SeatSet::PAIR));
    Schedule::in_format(rules, format, Engine::LATEST, seed, bots, decks).unwrap()
}

fn weigh(schedule: &Schedule, matches: u32, per_match: u32, only: &[&str]) -> WorthReport {
    let only: Vec<_> = only.iter().map(|&name| name.to_owned()).collect();
    let twins = Twins::new(schedule, per_match, &only).unwrap();
    let mut tally = twins.tally();
    for index in 0..matches {
        tally.count(index, twins.play(index, &schedule.play(index).unwrap()));
    }
    tally.report()
}

fn names(report: &WorthReport) -> Vec<&str> {
    report.worth.iter().map(|it| it.name.as_str()).collect()
}

/// Each total of a hand of coins and its chance, given each coin's chance of being a blank.
fn totals(blank: [f64; 4]) -> Vec<(i32, f64)> {
    let either = |coin: usize| [(0, blank[coin]), (POINTS[coin].1, 1.0 - blank[coin])];
    let hands = (0..4).flat_map(|first| (0..first).map(move |second| (first, second)));
    let outcomes =
        hands.flat_map(|(a, b)| either(a).map(|a| either(b).map(|b| (a.0 + b.0, a.1 * b.1 / 6.0))));
    outcomes.flatten().collect()
}

/// The worth of a coin, worked out over every deal, among coins that are blanks with these chances.
fn true_worth(name: &str, blank: [f64; 4]) -> f64 {
    let win_rate = |own_chance| {
        let mut own = blank;
        own[POINTS.iter().position(|coin| coin.0 == name).unwrap()] = own_chance;
        let beaten =
            |total| totals(blank).iter().filter(|it| it.0 < total).map(|it| it.1).sum::<f64>();
        totals(own).into_iter().map(|(total, chance)| chance * beaten(total)).sum::<f64>()
    };
    win_rate(0.0) - win_rate(1.0)
}

#[test]
fn intervals_hold_the_worths_that_every_deal_comes_to() {
    let rules = compiled(COINS);
    let runs = (0..30).flat_map(|seed| weigh(&schedule(&rules, "", seed), 60, 2, &[]).worth);
    let (mut all, mut covered, mut gold) = (0, 0, 0.0);
    for it in runs {
        all += 1;
        covered += u32::from((it.low..=it.high).contains(&true_worth(&it.name, [1.0 / 6.0; 4])));
        gold += if it.name == "gold" { it.worth / 30.0 } else { 0.0 };
    }
    assert!(all == 120 && covered >= 111, "{covered} of {all}");
    let truth = true_worth("gold", [1.0 / 6.0; 4]);
    assert!((gold - truth).abs() < 0.025, "{gold} for {truth}");
}

#[test]
fn one_card_alone_is_weighed_in_the_whole_deck_and_needs_fewer_twins_played() {
    let report = weigh(&schedule(&compiled(COINS), "", 5), 600, 1, &["debt"]);

    let (debt, truth) = (&report.worth[0], true_worth("debt", [0.0, 0.0, 0.0, 0.5]));
    assert_eq!((names(&report), debt.trials), (vec!["debt"], 1_200));
    assert!((debt.low..=debt.high).contains(&truth) && debt.high < -0.05, "{debt:?} for {truth}");
    // Each of two seats draws a blank in one twin of four.
    assert!((230..295).contains(&report.twins.played), "{:?}", report.twins);
}

#[test]
fn a_card_in_no_deck_is_weighed_in_those_that_may_hold_it() {
    let more =
        "cards.ruby = { kind = 'coin', points = 20 }\ncards.crown = { kind = 'coin', points = 99 }";
    let rules = compiled(&format!("{COINS}{more}"));
    let schedule = schedule(&rules, "", 2);
    let report = weigh(&schedule, 400, 1, &[]);

    assert_eq!((names(&report)[0], &report.fits_no_deck[..]), ("ruby", &["crown".to_owned()][..]));
    assert!(report.worth.iter().all(|it| it.guest == (it.name == "ruby")));
    let refusal = |name: &str| Twins::new(&schedule, 1, &[name.to_owned()]).err();
    assert_eq!(refusal("crown"), Some(TwinsError::FitsNoDeck("crown".into())));
    assert_eq!(refusal("rubi"), Some(TwinsError::UnknownCard("rubi".into())));
}

#[test]
fn a_format_limits_the_decks_and_the_cards_that_are_weighed() {
    let more = "cards.ruby = { kind = 'coin', points = 20 }
decks.rich.cards = { ruby = 1, gold = 3 }
formats.modest.banned = ['ruby']";
    let rules = compiled(&format!("{COINS}{more}"));
    let modest = schedule(&rules, "modest", 2);

    assert!(!names(&weigh(&modest, 60, 1, &[])).contains(&"ruby"));
    assert!(names(&weigh(&schedule(&rules, "", 2), 60, 1, &[])).contains(&"ruby"));
    let decks = PerSeat::from_fn(SeatSet::PAIR, |_| Some("rich"));
    let refused =
        Schedule::in_format(&rules, "modest", Engine::LATEST, 2, modest.bots().clone(), decks);
    assert_eq!(
        refused.err().unwrap().to_string(),
        r#"the format "modest" does not allow the starter deck "rich"; it allows purse"#
    );
}

#[test]
fn a_card_that_counts_from_within_the_deck_is_weighed_though_it_is_never_drawn() {
    let text = COINS.replace("start = 2", "start = 0").replace("friends.sum", "me.deck.sum");
    let report = weigh(&schedule(&compiled(&text), "", 9), 300, 1, &[]);

    assert_eq!(names(&report), ["gold", "silver", "tin", "debt"]);
}

fn compare(old: &str, new: &str, seed: u64, matches: u32) -> ComparisonReport {
    let (old, new) = (compiled(old), compiled(new));
    let comparison = Comparison::new(schedule(&old, "", seed), schedule(&new, "", seed));
    let mut tally = comparison.tally();
    (0..matches).for_each(|index| tally.count(index, comparison.play(index)));
    tally.report()
}

fn found(report: &ComparisonReport, group: Group) -> Vec<(&str, bool)> {
    let rows = report.rates.iter().filter(|it| it.found && it.group == group);
    rows.map(|it| (it.name.as_str(), it.new > it.old)).collect()
}

#[test]
fn a_change_of_text_or_a_card_in_no_deck_moves_no_rate_at_all() {
    // The new card comes first in the catalogue, and shifts every other card's index.
    let new = format!("{}cards.amber.kind = 'coin'", COINS.replace("Shiny", "Dull"));
    let report = compare(COINS, &new, 4, 50);

    assert_eq!((report.matches, report.other_result, report.rates.len()), (50, 0, 14));
    assert!(report.rates.iter().all(|it| it.old == it.new && !it.found), "{:?}", report.rates);
}

#[test]
fn a_stronger_card_is_found_with_its_deck_and_a_new_deck_is_left_out() {
    let old = format!("{COINS}decks.poor.cards = {{ silver = 2, debt = 2 }}\n");
    let new = old.replace("points = 0", "points = 9") + "decks.all_gold.cards.gold = 4";
    let report = compare(&old, &new, 4, 600);

    assert_eq!(found(&report, Group::Deck), [("poor", false), ("purse", true)]);
    assert_eq!(found(&report, Group::CardDrawn)[0], ("tin", true));
    assert_eq!(found(&report, Group::Length), []);
    assert_eq!(report.decks_left_out, ["all_gold"]);
}

#[test]
fn a_change_that_only_deals_other_cards_is_seldom_taken_for_a_difference() {
    // A further shuffle turns many matches, and changes no rate.
    let deal = |first: &str| {
        format!(
            "{}rules.on.match_start = [{first}{{ draw = 2 }}]",
            COINS.replace("start = 2", "start = 0")
        )
    };
    let (old, new) = (deal(""), deal("{ shuffle = 'me' }, "));
    let reports: Vec<_> = (0..20).map(|seed| compare(&old, &new, seed, 50)).collect();

    assert!(reports.iter().all(|report| report.other_result > 15));
    assert!(reports.iter().filter(|report| report.rates.iter().any(|it| it.found)).count() <= 1);
}

fn classic_with_planted_cards() -> Ruleset {
    let (_, mut sources) = shipped().find(|(name, _)| *name == "classic").unwrap();
    sources.insert("planted.toml", include_str!("games/planted.toml"));
    compile(&sources).unwrap()
}

#[test]
fn a_card_that_is_far_too_strong_stands_out_in_a_few_matches_of_classic() {
    let rules = classic_with_planted_cards();
    let report = weigh(&schedule(&rules, "", 1), 300, 1, &["titan", "sloth", "lancer"]);

    assert_eq!((names(&report)[0], report.twins.failed), ("titan", 0));
    assert!(report.worth[0].low > 0.05, "{:?}", report.worth);
}

#[test]
#[ignore = "ops/long-checks/13-balance runs it"]
fn planted_cards_come_first_and_last_among_all_of_classic() {
    let report = weigh(&schedule(&classic_with_planted_cards(), "", 0), 6_000, 8, &[]);
    let (order, last) = (names(&report), report.worth.len() - 1);
    for at in [0, 1, last - 2, last - 1, last] {
        println!("{:?}", report.worth[at]);
    }

    assert_eq!((order[0], order[last]), ("titan", "sloth"));
    assert_eq!(
        (report.twins.failed, report.seldom_drawn.len(), report.fits_no_deck.len()),
        (0, 0, 0)
    );
}

#[test]
#[ignore = "ops/long-checks/13-balance runs it"]
fn no_shipped_game_differs_from_itself() {
    for (game, sources) in shipped() {
        let [old, new] = [(); 2].map(|()| compile(&sources).unwrap());
        let seats = Schedule::seats(&old, None).unwrap();
        let of = |rules| {
            let bots = PerSeat::from_fn(seats, |seat| ["lookahead", "random"][seat.index() % 2]);
            Schedule::new(rules, Engine::LATEST, 8, bots, PerSeat::defaults(seats)).unwrap()
        };
        let comparison = Comparison::new(of(&old), of(&new));
        let mut tally = comparison.tally();
        (0..40).for_each(|index| tally.count(index, comparison.play(index)));
        let report = tally.report();

        assert_eq!((report.failed, report.other_result), (0, 0), "{game}");
        assert!(
            report.rates.len() > 3 && report.rates.iter().all(|it| it.old == it.new && !it.found)
        );
    }
}
