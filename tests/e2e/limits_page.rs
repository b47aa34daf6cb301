//! docs/limits.md gives every constant of the `limits.rs` files in `SOURCES`, and the settings' defaults, truly.

use std::collections::BTreeMap;

use crate::runbook::serve_flags;

const PAGE: &str = include_str!("../../docs/limits.md");
const SOURCES: [(&str, &str); 10] = [
    ("log", include_str!("../../backend/log/src/limits.rs")),
    ("server", include_str!("../../backend/server/src/limits.rs")),
    ("hosting", include_str!("../../backend/hosting/src/limits.rs")),
    ("auth", include_str!("../../backend/auth/src/limits.rs")),
    ("lobby", include_str!("../../backend/lobby/src/limits.rs")),
    ("system", include_str!("../../backend/system/src/limits.rs")),
    ("referee", include_str!("../../backend/referee/src/limits.rs")),
    ("store", include_str!("../../backend/store/src/limits.rs")),
    ("matchmaker", include_str!("../../backend/matchmaker/src/limits.rs")),
    ("sdk", include_str!("../../client-sdk/rust/src/limits.rs")),
];

/// By name: one number, or the two ends of a range. Times are in milliseconds.
type Figures = BTreeMap<String, Vec<u64>>;

fn in_the_code() -> Figures {
    let mut figures = Figures::new();
    for (owner, source) in SOURCES {
        for item in source.split("\npub const ").skip(1) {
            let (name, rest) = item.split_once(':').unwrap();
            let value = rest.split_once('=').unwrap().1.split_once(';').unwrap().0;
            let seconds =
                value.contains("from_secs") || name.ends_with("_S") || name.ends_with("_SECONDS");
            let value =
                value.rsplit_once('(').map_or(value, |_| value.split(['(', ')']).nth(1).unwrap());
            let ends =
                value.split("..=").map(|end| evaluate(end) * if seconds { 1_000 } else { 1 });
            figures.insert(format!("{owner}::{name}"), ends.collect());
        }
    }
    figures
}

fn evaluate(text: &str) -> u64 {
    if let Some((base, shift)) = text.split_once("<<") {
        return evaluate(base) << evaluate(shift);
    }
    let number =
        |factor: &str| factor.trim().trim_end_matches(".0").replace('_', "").parse::<u64>();
    text.split('*').map(|factor| number(factor).expect(text)).product()
}

/// A name with no crate belongs to that of the name before it.
fn on_the_page() -> Figures {
    let (mut figures, mut owner) = (Figures::new(), "");
    for row in PAGE.lines().filter(|line| line.ends_with("` |")) {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        assert_eq!(cells[2].split("; ").count(), cells[3].split(", ").count(), "{row}");
        for (value, name) in cells[2].split("; ").zip(cells[3].split(", ")) {
            let mut name = name.trim_matches('`');
            (owner, name) = name.split_once("::").unwrap_or((owner, name));
            let key = if name.starts_with("--") { name.into() } else { format!("{owner}::{name}") };
            figures.insert(key, value.split(" to ").map(quantity).collect());
        }
    }
    figures
}

fn quantity(text: &str) -> u64 {
    let (number, unit) = text.split_once([' ', '%']).unwrap_or((text, ""));
    let unit = match unit {
        "" | "ms" => 1,
        "s" => 1_000,
        "min" => 60_000,
        "h" => 3_600_000,
        "days" => 86_400_000,
        "KiB" => 1 << 10,
        "MiB" => 1 << 20,
        _ => panic!("{text} has an unknown unit"),
    };
    unit * number.replace(',', "").parse::<u64>().expect(text)
}

#[test]
fn the_page_has_every_limit_at_its_value() {
    let (mut real, page) = (in_the_code(), on_the_page());
    for (flag, default) in serve_flags().into_iter().filter(|(flag, _)| page.contains_key(flag)) {
        real.insert(flag, vec![quantity(&default)]);
    }

    let only_in = |one: &Figures, other: &Figures| -> Figures {
        one.clone().into_iter().filter(|(name, value)| other.get(name) != Some(value)).collect()
    };
    assert_eq!(only_in(&page, &real), only_in(&real, &page), "docs/limits.md, then the code");
}
