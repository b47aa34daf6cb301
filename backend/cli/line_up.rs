//! Who plays with whom, in words.

use std::collections::BTreeMap;

/// Takes each seat's team and name, and gives "Ada and Cy against Ben and Di".
pub fn line_up(seats: impl IntoIterator<Item = (u32, String)>) -> String {
    let mut teams: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for (team, name) in seats {
        teams.entry(team).or_default().push(name);
    }
    let teams: Vec<_> = teams.values().map(|names| names.join(" and ")).collect();
    teams.join(" against ")
}

#[test]
fn partners_are_named_together() {
    let named = |teams: &[u32]| {
        line_up(teams.iter().copied().zip(["Ada", "Ben", "Cy", "Di"].map(String::from)))
    };
    assert_eq!(named(&[1, 2, 1, 2]), "Ada and Cy against Ben and Di");
    assert_eq!(named(&[1, 2, 3]), "Ada against Ben against Cy");
    assert_eq!(named(&[1]), "Ada");
}
