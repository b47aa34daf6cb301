//! The limits that playing a ruleset has reached, as warnings at their lines.

use carom_rules::{Limit, LimitReached, LimitsReached, Ruleset, limits::*};

use crate::{Error, Sources, errors::Report};

/// A warning for each limit that was reached, at the card whose text was running. `rules` must have
/// been compiled from `sources`.
pub fn limit_warnings(sources: &Sources, rules: &Ruleset, reached: &LimitsReached) -> Vec<Error> {
    let mut report = Report::default();
    if reached.iter().next().is_none() {
        return Vec::new();
    }
    let Ok(root) = crate::read(sources, &mut report) else { return Vec::new() };
    let warning = |LimitReached { limit, card }| {
        let card = card.and_then(|card| rules.catalogue().cards.get(usize::from(card)));
        let keys: &[_] = match limit {
            Limit::Phases | Limit::Windows => &["phases", "turns", "name"],
            Limit::StepWork | Limit::MatchWork | Limit::OptionReads => &["name"],
            _ => &["rules", "phases", "name"],
        };
        let written = card.and_then(|card| root.get("cards")?.get(&card.name));
        let written = written.or_else(|| keys.iter().find_map(|key| root.get(key)));
        let culprit = card.map(|card| format!(" while the text of `{}` ran", card.name));
        let (what, result) = described(limit);
        let message = format!("{what}{}. {result}", culprit.unwrap_or_default());
        report.locate(written.unwrap_or(&root).key_at, &message, &None)
    };
    reached.iter().map(warning).collect()
}

/// What happened; and what came of it, with the cure.
fn described(limit: Limit) -> (String, &'static str) {
    match limit {
        Limit::Effects => (
            format!("a play reached the limit of {MAX_EFFECTS} effects"),
            "The rest was dropped; if triggers set each other off, give one a `per_turn` or an `if`",
        ),
        Limit::Reads => (
            format!("a play reached the limit of {MAX_READS} words read"),
            "The rest was read as 0 or dropped; use fewer filters inside filters, or read a set once with `let`",
        ),
        Limit::Ticks => (
            "a play reached the arena's `max_ticks`".into(),
            "Bodies stopped in mid-flight; give them more `friction` or fewer `bounces`, or raise `max_ticks`",
        ),
        Limit::Entities => (
            format!("a match reached the limit of {MAX_ENTITIES} entities"),
            "No more were made; make fewer cards, since those in the discards count too",
        ),
        Limit::Modifiers => (
            format!("a match reached the limit of {MAX_MODIFIERS} modifiers"),
            "No more were added; give them `turns`, or fewer targets",
        ),
        Limit::Interrupts => (
            format!(
                "a play reached the limit of {MAX_INTERRUPTS} `before` triggers inside one another"
            ),
            "Deeper ones did not run; move what causes the next event to an `on` trigger",
        ),
        Limit::Delayed => (
            "a match reached the limit of effects that wait for `after` or `at_next`".into(),
            "No more were kept; wait for fewer turns, or give `at_next` a `within`",
        ),
        Limit::Remembered => (
            "a match reached a limit of what can be remembered".into(),
            "The rest was forgotten; remember smaller sets, or on fewer cards",
        ),
        Limit::Candidates => (
            format!(
                "a choice had more than {MAX_CANDIDATES} cards, or {MAX_LISTED} cells or numbers"
            ),
            "The rest were not offered; narrow the set, as with `.random(3)`",
        ),
        Limit::Phases => (
            format!("a turn reached the limit of {MAX_PHASES_IN_A_TURN} phases"),
            "The match ended by `score`; look for a `next` or a `go_to` that leads round in a circle",
        ),
        Limit::Windows => (
            format!("a match reached the limit of {MAX_WINDOWS} windows"),
            "It ended by `score`; give phases an `until` or `plays`, or lower `turn_limit`",
        ),
        Limit::StepWork => (
            "a step reached its budget".into(),
            "From engine version 2 it is cut short, and its remaining plays fizzle; try fewer bodies, auras or triggers, or a lower `max_ticks` or `max_plays`",
        ),
        Limit::MatchWork => (
            "a match reached its budget".into(),
            "From engine version 2 it ends by `score`, as at its turn limit; try lighter steps, or a lower `turn_limit`",
        ),
        Limit::OptionReads => (
            "an option reached its budget".into(),
            "From engine version 2 it is closed, as `over_budget`; try a simpler `target`, `if` or `cost`, or fewer abilities",
        ),
    }
}
