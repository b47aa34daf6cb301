//! Mistakes in a game's frame and in the newer words: each is reported at its line, with advice.

use carom_compiler::{Error, Sources, compile, compile_cases, compile_with_warnings};

const GAME: &str = r#"
name = "tiny"
stats = ["health", "attack"]
life = "health"
resources.mana.refill = 3
kinds = { hero.zone = "hero", unit.zone = "board", spell = {} }
cards.chief = { kind = "hero", health = 5 }
cards.wolf = { kind = "unit", health = 2, abilities.bite.do.draw = 1 }
cards.zap.kind = "spell"
"#;

/// What a test's text has on the line at which it expects the report.
const HERE: &str = "# here";

fn game_with(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("more.toml", text);
    sources
}

/// Asserts one report, with these words. It is at the line with [`HERE`], or else at the last.
fn assert_reported(text: &str, reports: &[Error], words: &str) {
    let lines = text.lines();
    let line = lines.clone().position(|it| it.ends_with(HERE)).map_or(lines.count(), |at| at + 1);
    let shown: Vec<_> = reports.iter().map(Error::to_string).collect();
    let fits = matches!(reports, [only] if only.file != "ruleset.toml" && only.line == line);
    assert!(
        fits && shown[0].contains(words),
        "expected `{words}` for\n{text}\n\n{}",
        shown.join("\n")
    );
}

fn assert_errors(mistakes: &[(&str, &str)]) {
    for (text, words) in mistakes {
        let errors = compile(&game_with(text)).err().map(|errors| errors.0).unwrap_or_default();
        assert_reported(text, &errors, words);
    }
}

fn assert_compile(texts: &[&str]) {
    for text in texts {
        compile(&game_with(text)).unwrap_or_else(|errors| panic!("{text}\n{errors}"));
    }
}

#[test]
#[rustfmt::skip]
fn a_phase_that_nothing_reaches_is_an_error() {
    assert_errors(&[
        ("turns.phases = ['a']\n[phases.b]", "nothing reaches the phase `b`; list it"),
        ("turns.phases = ['combat']\n[phases.main]", "nothing reaches the phase `main`"),
        ("turns.phases = ['a', 'b', 'c']\nphases.a.next = 'c'\nphases.b = {}", "always leads elsewhere"),
        ("phases.a.next = 'x'\nphases.x.next = 'c'\nturns.phases = ['a', 'b', 'c']", "the phase `b`"),
        ("define.jump.go_to = 'b'\n[phases.b]", "nothing reaches the phase `b`"),
    ]);
    assert_compile(&[
        "phases.main.next = 'b'\nphases.b = {}",
        "cards.zap.on.play.go_to = 'b'\nphases.b = {}",
        "turns.phases = ['a', 'b', 'c']\nphases.a = { if = 'turn > 2', next = 'c' }",
        "turns.phases = ['a', 'b']\nphases.a.next = 'x'\nphases.x = {}",
        "turns = { opening = ['x'], phases = ['a', 'b'] }\nphases.a.next = 'x'",
    ]);
}

#[test]
#[rustfmt::skip]
fn a_phase_that_can_never_end_is_an_error() {
    let cycle = "turns.phases = ['b']\nphases.b.next = 'a'\nphases.a.next = 'b'";
    assert_errors(&[
        (cycle, "can never end: `a`, then `b`, then `a`; give one of them an `if`"),
        ("phases.main.until = 'turn > 3'\nphases.main.next = 'main'", "can never end"),
        (&format!("cards.zap.on.play.end_phase = true\n{cycle}"), "can never end"),
    ]);
    for way_out in ["phases.a.if = 'me.mana > 0'", "cards.zap.on.play.end_turn = true", "phases.a.on.end.end_round = true", "phases.a.on.end.end_match = 'me.mana > 2'"] {
        assert_compile(&[&format!("{cycle}\n{way_out}")]);
    }
}

#[test]
#[rustfmt::skip]
fn a_window_has_a_default_exactly_if_it_needs_one() {
    assert_errors(&[
        ("[phases.main]\nmust_play = true", "needs a `default` for when its time runs out"),
        ("[phases.main]\ndefault = 'first_play'", "needs `must_play = true`"),
        ("[phases.main]\nmust_play = true\ndefault = 'first'", "unknown definition `first`"),
    ]);
    assert_compile(&["phases.main = { must_play = true, default = { draw = 1 } }"]);
}

#[test]
#[rustfmt::skip]
fn other_mistakes_in_phases_and_the_stack() {
    assert_errors(&[
        ("turns.opening = ['a']\nturns.phases = ['a']", "`a` is listed twice"),
        ("turns.opening = ['main']", "`main` is the phase of each turn"),
        ("phases.main.next = 'mian'", "did you mean `main`?"),
        ("phases.main.policy = 'all'", "there are `one`, `together` and `rotation`"),
        ("phases.main.policy = 'rotation'\nphases.main.resolve = 'at_end'", "runs at once"),
        ("phases.main.passes_last = true", "needs `policy = \"rotation\"`"),
        ("phases.main.clock = 0.05", "from 0.1 to 10"),
        ("phases.main.plays = 201", "from 1 to 200"),
        ("phases.main.abilities = ['bote']", "did you mean `bite`?"),
        ("phases.main.on.begin = { draw = 1 }", "unknown phase event key"),
        ("counters = ['kills']\nphases.main.if = 'kills > 0'", "a counter is secret"),
        ("counters = ['kills']\nphases.main.who = 'seats[it.kills > 0]'", "use a resource"),
        ("counters = ['kills']\ndefine.won = 'kills > 2' # here\nphases.main.until = 'won'", "a counter is secret"),
        ("cards.zap.if = 'during(1)'", "just the name of the phase"),
        ("scenarios.a.phase = 'main'", "this game has no phases"),
        ("cards.zap.stack = true", "needs a `[stack]`"),
        ("cards.zap.target = 'stack'", "`stack` needs a `[stack]`"),
        ("cards.zap.on.enter = { zone = 'stack', draw = 1 }", "no `[stack]`"),
        ("stack.resolve = 'at_end'", "there are `top` and `all`"),
        ("turns.max_plays = 201", "from 1 to 200"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_zone_that_nothing_can_enter_is_an_error() {
    assert_errors(&[
        ("[zones.pit]", "nothing can enter the zone `pit`; give it `cards`"),
        ("cards.zap.on.play = { shuffle = 'me', zone = 'pit' }\ncards.zap.if = 'any(pit)'\n[zones.pit]", "nothing can enter"),
    ]);
    for way_in in ["zones.pit.cards = ['wolf']", "cards.zap.zone = 'pit'", "cards.zap.on.play = { create = 'wolf', into = 'pit_top' }", "scenarios.a.seat_1.pit = ['wolf']"] {
        assert_compile(&[&format!("zones.pit.limit = 3\n{way_in}")]);
    }
}

#[test]
#[rustfmt::skip]
fn other_mistakes_in_zones() {
    let pit = |text: &str| format!("zones.pit.cards.wolf = 2\n{text}");
    assert_errors(&[
        ("[zones.board]", "cannot be changed"),
        ("[zones.hero]", "choose another name"),
        ("[zones.deck_top]", "choose another name"),
        ("zones.mana.cards = 'wolf'", "already names"),
        ("zones.hand.order = 'shuffled'", "it takes `seen_by`, `works`, `cards`"),
        ("zones.discards.seen_by = 'owner'", "cannot be hidden further"),
        ("zones.hand.cards.wolf = 11", "these are 11 cards, and the zone holds 10"),
        ("zones.pit.limit = 1\nzones.pit.cards.wolf = 2", "the zone holds 1"),
        ("zones.pit.cards.wolf = 201", "200 cards for each seat"),
        (&pit("[zones.pit_top]"), "choose another name"),
        (&pit("zones.pit.owner = 'nobody'\nzones.pit.seen_by = 'owner'"), "no owner to see it"),
        (&pit("zones.pit.top_seen_by = 'nobody'"), "more hidden than the rest"),
        (&pit("cards.zap.on.play = { create = 'wolf', into = 'pot' }"), "did you mean `pit`?"),
        (&pit("cards.zap.on.play = { shuffle = 'me', zone = 'pit_top' }"), "name the whole zone"),
        (&pit("scenarios.a.nobody.pit = ['wolf']"), "put it under `seat_0` or `seat_1`"),
        (&pit("zones.pit.owner = 'nobody'\nscenarios.a.seat_0.pit = ['wolf']"), "put it under `nobody`"),
        ("hand.reshuffle = 'hand'", "write `discards` or a declared zone"),
        ("cards.zap.on.play = { create = 'wolf', into = 'stack' }", "cannot be named here"),
        ("cards.zap.abilities.a = { while_in = [], do.draw = 1 }", "at least one zone"),
        ("counters.pot.owner = 'all'", "there are `seat`, `team` and `nobody`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_grids_lanes_and_rows() {
    let grid = |text: &str| format!("grid.map = ['. . -', '. . .']\n{text}");
    assert_errors(&[
        ("[grid]", "needs a `size` or a `map`"),
        ("grid.size = [16, 17]", "256 cells at most, and this has 272"),
        ("grid.map = [\n'. .',\n'. . .', # here\n]", "has 3 cells, and the grid has 2 columns"),
        ("grid.map = [\n'. .',\n'. x', # here\n]", "`x` is not in `terrain`"),
        ("grid.map = '. –'", "there is a dash"),
        ("grid.map = '- -'", "has no cell"),
        ("grid.size = [2, 2]\ngrid.terrain.x = 'wolf'", "needs a `map`"),
        (&grid("grid.size = [3, 3]"), "says 3 rows, and the map has 2"),
        (&grid("grid.terrain.xy = 'wolf'"), "one character"),
        (&grid("grid.terrain.'.' = 'wolf'"), "already has a meaning"),
        (&grid("grid.shape = 'hex'\ngrid.diagonals = true"), "only squares"),
        (&grid("grid.heroes = [1, 1]"), "a cell for each seat"),
        (&grid("grid.heroes = [[1, 1], [3, 2]]"), "no cell there"),
        (&grid("grid.heroes = [[1, 1], [1, 3]]"), "from 1 to 2"),
        (&grid("grid.heroes = [[1, 1], [1, 1]]"), "on one cell"),
        (&grid("grid.heroes = [[1, 1], [2, 1]]\nboard.cards = { card = 'wolf', cell = [2, 1] }"), "this cell is full"),
        (&grid("scenarios.a.seat_0.hero.cell = [2, 1]\nscenarios.a.seat_1.board = { card = 'wolf', cell = [2, 1] }"), "this cell is full"),
        (&grid("scenarios.a.seat_0.hand = { card = 'wolf', cell = [2, 1] }"), "only a card on the board"),
        (&grid("cards.zap.on.play = { summon = 'wolf', cell = 'chosen_cell' }"), "with a `cell`"),
        ("cards.zap.cell = 'friends'", "needs a `[grid]`"),
        ("cards.zap.on.play = { summon = 'wolf', cell = 'friends' }", "needs a `[grid]`"),
        ("cards.zap.if = 'any(cells)'", "`cells` needs a `[grid]`"),
        ("cards.zap.zone = 'lane'", "to have `lanes`"),
        ("lanes = ['a']\nboard.locations = ['zap']", "is no location"),
        ("lanes = ['a']\ncards.zap.zone = 'lane'\nboard.locations = ['zap', 'zap']", "`shuffle_locations = true`"),
        ("board.shuffle_locations = true", "no `locations`"),
        ("cards.zap.slot = true", "only a card that goes to the board"),
        ("arena.size = [9, 9]\ncards.zap.on.play = { summon = 'wolf', beside = 'self' }", "no rows"),
    ]);
}

#[test]
fn a_map_is_read_however_an_editor_spaced_and_encoded_it() {
    let grid = |map: &str| {
        let text = format!(
            "deck.size = 0\ngrid.terrain = {{ 'é' = 'wolf', '⛰' = 'zap' }}\ngrid.map = {map}"
        );
        let ruleset = compile(&game_with(&text)).unwrap_or_else(|errors| panic!("{errors}"));
        ruleset.catalogue().grid.clone().unwrap()
    };
    let plain = grid("['é.-', '..⛰']");
    assert_eq!((plain.columns, plain.rows), (3, 2));
    assert_eq!((&plain.terrain[..], &plain.missing[..]), (&[0, 0, 3, 2, 0, 0][..], &[6][..]));

    assert_eq!(grid("['e\u{301}\t. -', ' .\u{a0}. ⛰\u{fe0f} ']"), plain);
    assert_eq!(grid("'''\r\né . -\r\n . . ⛰\r\n\r\n'''"), plain);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_what_a_play_chooses() {
    assert_errors(&[
        ("cards.zap.target = []", "at least one set"),
        ("cards.zap.target_count = 2", "needs a `target`"),
        ("cards.zap.target = ['foes', 'foes']\ncards.zap.target_count = 2", "one set, and not a list"),
        ("cards.zap.target = 'foes'\ncards.zap.target_count = [1, 9]", "from 1 to 8"),
        ("cards.zap.target = 'foes'\ncards.zap.target_count = 0", "allows no target"),
        ("cards.zap.pay = 'manna'", "did you mean `mana`?"),
        ("cards.zap.pay = { min = 1 }", "needs the key `resource`"),
        ("cards.zap.on.play.draw = 'paid'", "with a `pay`"),
        ("cards.zap.modes.a.target = 'foes'\ncards.zap.modes.b.do.damage = 1", "there is no target here"),
        ("cards.zap.modes.a.stack = true", "unknown mode key `stack`"),
        ("cards.zap.place = 'point'", "needs an `[arena]`"),
        ("arena.size = [9, 9]\ncards.zap.place = 'pont'", "did you mean `point`?"),
        ("arena.size = [9, 9]\n[cards.it]\nkind = 'spell'\nplace = 'point'\naim = 'direction'\naim_from = 'self'", "leave out `aim_from`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_words_of_ones_own() {
    let burn = |text: &str| format!("define.burn = {{ takes = ['n', 'whom'], do = {{ damage = 'n', to = 'whom' }} }}\n{text}");
    let twice = |text: &str| format!("define.twice = {{ takes = 'n', is = 'n * 2' }}\n{text}");
    let many: Vec<_> = (0..33).map(|at| format!("n{at} = 1")).collect();
    assert_errors(&[
        ("events = ['death']", "an event of the language"),
        ("cards.zap.on.play.raise = 'death'", "one of the ruleset's `events`"),
        ("events = ['feast']\ncards.zap.before.feast.cancel = true", "has no `before`"),
        ("cards.zap.on.play = { at_next = 'deth', draw = 1 }", "did you mean `death`?"),
        ("cards.zap.on.stat_change = { stat = 'atack', draw = 1 }", "did you mean `attack`?"),
        ("cards.zap.on.death = { phase = 'main', draw = 1 }", "unknown `draw` key `phase`"),
        ("cards.zap.before.death = { after = 1, cancel = true }", "needs a `before` trigger"),
        ("answers = ['fold']\ncards.zap.if = 'self.fold'", "an answer stands alone"),
        ("memories.health = {}", "already names"),
        ("memories.prey = {}\ncards.zap.on.play.remember.prey = 'foes'", "expected a whole number"),
        ("memories.prey = {}\ncards.zap.on.play.remember.pray = 1", "did you mean `prey`?"),
        ("cards.zap.on.play = { let = { a = 1, bb = 'a' }, draw = 1 }", "unknown name `a`"),
        ("cards.zap.on.play = { let = { me = 1 }, draw = 1 }", "a word of the language"),
        (&format!("cards.zap.on.play = {{ let = {{ {} }}, draw = 1 }}", many.join(", ")), "more than 32 values"),
        ("cards.zap.on.play = { let.size = 1, grant.on.death.draw = 'size', to = 'self' }", "unknown name `size`"),
        ("cards.zap.aura = { let.n = 1, change.attack = 'n', to = 'self' }", "an aura may only"),
        ("cards.zap.if = 'foe: any(foes)'", "no member to name"),
        ("define.f = { takes = 'n' }", "either `is`, for an expression, or `do`"),
        ("define.f = { takes = ['n', 'if'], do.draw = 'n' }", "already a key"),
        ("define.draw = { takes = 'n', do.draw = 'n' }", "a key of effects"),
        ("define.f = { takes = 'n', is = 'n +' }", "expected a name or a number"),
        ("cards.zap.if = 'f(1)'\ndefine.f = { takes = 'n', is = 'f(n - 1)' }", "defined by itself"),
        ("cards.zap.on.play = { let.size = 1, draw = 'f(2)' }\ndefine.f = { takes = 'n', is = 'n + size' }", "unknown name `size`"),
        (&twice("cards.zap.if = 'twice(1, 2)'"), "`twice` takes (n)"),
        (&twice("cards.zap.on.play = 'twice'"), "is an expression, and not an effect"),
        (&burn("cards.zap.if = 'burn(1, foes)'"), "is an effect, and has no value"),
        (&burn("cards.zap.on.play.burn = 1"), "needs the key `whom`"),
        (&burn("cards.zap.on.play = { burn = 1, who = 'foes' }"), "did you mean `whom`?"),
        (&burn("cards.zap.on.play.bunr = 1"), "did you mean `burn`?"),
        (&burn("cards.zap.aura = { burn = 1, whom = 'foes' }"), "an aura cannot use"),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_cases() {
    for (step, words) in [
        ("{ pass = 2 }", "from 0 to 1"),
        ("{ play = 'zap', mode = 'burn' }", "unknown mode `burn`"),
        ("{ play = 'zap', cell = [1, 1] }", "needs a `[grid]`"),
        ("{ pick = {} }", "either `number` or `cell`"),
        ("{ expect = 'passed' }", "this game has no phases"),
    ] {
        let text = format!("[cases.zap]\nexpect = 'true'\ndo = [{step}]");
        let mut sources = game_with("");
        sources.insert("tests/cases.toml", text.as_str());
        assert_reported(&text, &compile_cases(&sources).err().unwrap().0, words);
    }
}

#[test]
#[rustfmt::skip]
fn what_compiles_and_does_nothing_gets_a_warning() {
    for (text, words) in [
        ("cards.zap.on.feast.draw = 1\nevents = ['feast']", "nothing has a `raise`"),
        ("cards.zap.if = 'charges > 0'\nmemories.charges = {}", "nothing has a `remember`"),
        ("[stack]", "nothing waits on the stack"),
        ("phases.main.plays = 33", "raise `turns.max_plays`"),
        ("phases.main.who = 'seats[mana > 0]'", "the same for every seat"),
        ("cards.zap.target = 'foes[foe: friends[attack > foe.attack]]'", "write `any(…)`"),
        ("cards.zap.target = 'foes[foe: not foes[attack > foe.attack]]'", "write `any(…)`"),
        ("define.f = { takes = 'n', is = 'n + helth' }", "its words are not checked"),
    ] {
        let (_, warnings) = compile_with_warnings(&game_with(text)).unwrap_or_else(|it| panic!("{it}"));
        assert_reported(text, &warnings, words);
    }
}
