//! Mistakes about seats, teams and encounters: each is reported once, at its line.

use carom_compiler::{Sources, compile_cases};

const GAME: &str = r#"
name = "tiny"
stats = ["health"]
resources.mana.max = 9
kinds = { hero.zone = "hero", spell = {} }
cards.chief = { kind = "hero", health = 5 }
cards.zap.kind = "spell"
"#;

fn reports(rules: &str, cases: &str) -> Vec<carom_compiler::Error> {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("more.toml", rules);
    sources.insert("tests/cases.toml", cases);
    compile_cases(&sources).err().map(|errors| errors.0).unwrap_or_default()
}

/// Each mistake is on the last line of its text, which follows `start`.
fn assert_errors(start: &str, mistakes: &[(&str, &str)]) {
    for (text, words) in mistakes {
        let text = format!("{start}\n{text}");
        let found = reports(&text, "");
        let line = ("more.toml", text.lines().count());
        let fits = matches!(&found[..], [it] if (it.file.as_str(), it.line) == line && it.message.contains(words));
        assert!(fits, "expected `{words}` for\n{text}\n{found:#?}");
    }
}

#[test]
#[rustfmt::skip]
fn mistakes_in_seatings() {
    assert_errors("", &[
        ("[seats]", "needs a `count`"),
        ("seats.count = 0", "from 1 to 8"),
        ("seats.count = [2, 9]", "from 1 to 8"),
        ("seats.count = [3, 3]", "listed twice"),
        ("seats.teams = [[1, 2], [2, 1]]", "listed twice"),
        ("seats.teams = 2", "a list of team sizes"),
        ("seats.teams = [[5, 4]]", "have 9 seats"),
        ("seats.teams = [[]]", "have 0 seats"),
        ("seats.count = 3\nseats.left_cards = 'gone'", "`removed`, `kept` and `neutral`"),
        ("seats.count = 3\ngrid.size = [2, 2]\ngrid.heroes = [[1, 1], [2, 2]]", "3 in all"),
        ("seats.count = 3\ngrid.size = [2, 2]\ngrid.heroes = [[1, 1], [2, 2], [1, 1]]", "2 heroes are on one cell"),
        ("seats.count = 2\nscenarios.a.teams = [1, 1, 2]\ngrid.size = [2, 2]\ngrid.heroes = [[1, 1], [2, 2]]", "3 in all"),
        ("seats.count = 4\narena.size = [9, 8]\narena.sides = 4", "a square arena"),
        ("seats.count = 4\narena.size = [9, 9]\narena.sides = 3", "2 sides or 4"),
        ("seats.count = 3\narena.size = [9, 9]\narena.sides = 4", "allows four seats"),
        ("seats.count = 3\nzones.pit = { owner = 'nobody', cards = 'zap', seen_by = 'team' }", "no owner to see it"),
    ]);
}

#[test]
#[rustfmt::skip]
fn teams_and_further_seats_need_seatings() {
    assert_errors("", &[
        ("resources.mana.owner = 'team'", "needs a `[seats]`"),
        ("zones.hand.seen_by = 'team'", "needs a `[seats]`"),
        ("zones.pit = { cards = 'zap', owner = 'team' }", "needs a `[seats]`"),
        ("scenarios.a.teams = [1, 2]", "needs a `[seats]`"),
        ("scenarios.a.seat_2 = {}", "no seat after 1; for more, write a `[seats]`"),
        ("scenarios.a.bot = 2", "from 0 to 1"),
    ]);
}

#[test]
fn opponent_is_only_for_two_opponents() {
    let text = "cards.zap.on.play = { draw = 1, for = 'opponent' }";
    for seats in [
        "seats.count = [2, 3]",
        "seats.count = 1",
        "seats.teams = [[2]]",
        "seats.count = 2\nscenarios.a.teams = [1, 2, 2]",
    ] {
        assert_errors(seats, &[(text, "write `opponents` for all of them, `next_seat` for one")]);
    }
    assert_eq!(reports(&format!("seats.count = 2\n{text}"), ""), []);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_scenarios_and_targets() {
    assert_errors("seats = { count = [2, 3], teams = [[2, 2]] }", &[
        ("scenarios.a.teams = [1, 2.5]", "a whole number from 1 to 8"),
        ("scenarios.a.teams = [1, 2, 3, 4, 5]\nscenarios.b.seat_4 = {}", "the ruleset has no seat after 3"),
        ("scenarios.a.teams = [1, 3]", "with no gap"),
        ("scenarios.a.teams = []", "with no gap"),
        ("scenarios.a.seat_4 = {}", "the ruleset has no seat after 3"),
        ("scenarios.a.teams = [1, 2]\nscenarios.a.seat_2 = {}", "`teams` has no seat after 1"),
        ("scenarios.a.deal = true\nscenarios.a.turn = 3", "leave out `turn`"),
        ("scenarios.a.on.start.draw = 1", "needs `deal = true`"),
        ("scenarios.a = { deal = true, seat_2.bot = 'random' }", "give the scenario `teams`"),
        ("scenarios.a.seat_1.bot = 'clever'", "`script`, `random`, `lookahead`, `search-easy`"),
        ("scenarios.a = { bot = 1, seat_1.bot = 'random' }", "already names this seat"),
        ("scenarios.a = { bot = 2, seat_1.bot = 'script' }", "only one seat"),
        ("scenarios.a = { seat_0.bot = 'random', seat_1.bot = 'random' }", "no seat for a player"),
        ("scenarios.a = { seat_0.bot = 'random', bot = 1 }", "no seat for a player"),
        ("scenarios.a.takes.manna = [1, 2]", "unknown resource or counter"),
        ("scenarios.a.takes.mana = [1, 10]", "from 1 to 9"),
        ("cards.zap.backend_only = true", "only a hero can be `backend_only`"),
        ("cards.zap = { target = 'foes', on.play.draw = 'target.mana' }", "expected a seat"),
        ("cards.zap = { target = 'opponents', if = 'target.health > 1' }", "needs a card or an ability with a `target`"),
        ("cards.zap = { target = 'opponents', on.play.draw = 'target.health' }", "a seat has no stats"),
    ]);
}

#[test]
fn unequal_teams_must_say_how_a_shared_score_counts() {
    let shares = "counters = { own = {}, glory.owner = 'team' }
        zones.pit = { owner = 'team', cards = 'zap' }\nzones.bag.cards = 'zap'";
    let unequal = format!("seats.teams = [[2, 2], [1, 2]]\n{shares}");
    for score in ["own + glory", "count(me.pit)", "sum(me + teammates, it.own)"] {
        let score = format!("end.score = ['own', '{score}']");
        assert_errors(&unequal, &[(&score, "`seats.team_score = \"best\"`")]);
        assert_eq!(reports(&format!("{unequal}\n{score}\nseats.team_score = 'sum'"), ""), []);
        assert_eq!(reports(&format!("seats.teams = [[2, 2], [3]]\n{shares}\n{score}"), ""), []);
    }
    assert_eq!(reports(&format!("{unequal}\nend.score = 'own + count(me.bag)'"), ""), []);
}

#[test]
fn a_case_names_only_its_own_seats() {
    for (text, words) in [
        ("do = { concede = 3 }", "from 0 to 2"),
        ("do = { pass = 3 }", "from 0 to 2"),
        ("do = { play = 'zap', seat = 3 }", "from 0 to 2"),
        (
            "teams = [1, 1, 2]",
            "the sizes [2, 1], and the ruleset allows [[1, 1], [1, 1, 1], [1, 1, 1, 1]]",
        ),
        ("winner = 3", "from 0 to 2"),
        ("ranks = [1, 2]", "3 in all"),
        ("seat_1.bot = 'random'", "unknown seat key `bot`"),
    ] {
        let case = format!("[cases.it]\nseat_2 = {{}}\nexpect = 'true'\n{text}");
        let found = reports("seats.count = [2, 3, 4]", &case);
        assert!(
            matches!(&found[..], [it] if it.line == 4 && it.message.contains(words)),
            "{found:#?}"
        );
    }
    let fewer = "defaults.seat_3 = {}\ncases.it = { teams = [1, 2], expect = 'true' }";
    assert_eq!(reports("seats.count = [2, 4]", fewer), []);
}
