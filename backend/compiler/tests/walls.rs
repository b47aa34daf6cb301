//! Walls at an angle and shots that act at them, as a designer writes them.

use carom_compiler::{Sources, compile_cases};

const RULESET: &str = include_str!("walls/ruleset.toml");
const MIRROR: &str = "{ points = [[-3, -3], [3, 3]] }";

fn sources(ruleset: &str, cases: &str) -> Sources {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", ruleset.as_bytes().to_vec());
    sources.insert("tests/walls.toml", cases.as_bytes().to_vec());
    sources
}

fn assert_all_pass(ruleset: &str, cases: &str) {
    let cases = compile_cases(&sources(ruleset, cases)).unwrap_or_else(|errors| panic!("{errors}"));
    let mut failed = Vec::new();
    for case in cases.run().filter(|case| !case.failures.is_empty()) {
        failed.extend(case.failures.iter().map(|it| format!("{}: {it}", case.name)));
        failed.extend(case.position);
    }
    assert!(cases.run().len() > 0 && failed.is_empty(), "\n{}", failed.join("\n"));
}

#[test]
fn every_case_passes() {
    assert_all_pass(RULESET, include_str!("walls/tests/walls.toml"));
}

#[test]
fn a_shot_that_a_wall_stops_dead_heads_straight_out_from_it() {
    // The shot meets the mirror square on, and its shards leave at 105° and 165°.
    let case = r#"
        [cases.splitter]
        seat_0.hand = ["splitter"]
        seat_1.board = [{ card = "post", at = [-3.694, 5.937] }, { card = "post", at = [-7.937, 1.694] }]
        do = { play = "splitter", aim = [-2, 0] }
        expect = "count(foes[wounds == 1]) == 2"
    "#;
    let dead_walls = RULESET.replace("[arena]", "[arena]\nbounce = 0");
    let ruleset = dead_walls.replace("point(-6, 0)", "point(-5, 3)");
    let ruleset = ruleset.replace(MIRROR, "{ points = [[-5, -3], [1, 3]] }");
    assert_all_pass(&ruleset, case);
}

#[test]
fn a_bad_wall_is_reported_at_its_line_with_the_cause() {
    let line = RULESET.lines().position(|line| line.contains(MIRROR)).unwrap() + 1;
    let many = vec![MIRROR; 65].join(", ");
    for (wall, cause) in [
        ("{ points = [[1, 1]] }", "from 2 to 16 points, but this one has 1"),
        ("{ points = [] }", "but this one has 0"),
        ("{ points = [[0, 0], [4, 0], [4, 4], [2, 1], [0, 4]] }", "concave at point 4"),
        ("{ points = [[0, 0], [4, 4], [4, 0], [0, 4]] }", "crosses itself"),
        ("{ points = [[0, 0], [1, 1], [2, 2], [0, 4]] }", "point 2 is in line"),
        ("{ points = [[0, 0], [4, 0], [4, 4], [0, 0]] }", "points 4 and 1"),
        ("{ points = [[0, 0], [501, 0]] }", "from -500 to 500"),
        ("{ points = [[0, 0], [1, 2, 3]] }", "expected two numbers"),
        ("{ points = [[0, 0], [1, 2]], size = [1, 1] }", "`size`"),
        ("{ at = [0, 0], size = [3, 0] }", "from 0.02 to"),
        (&many, "64"),
    ] {
        let Err(errors) = compile_cases(&sources(&RULESET.replace(MIRROR, wall), "")) else {
            panic!("{wall} was accepted");
        };
        let [error] = &errors.0[..] else { panic!("{errors}") };
        assert!(error.line == line && error.message.contains(cause), "{error}");
    }
}
