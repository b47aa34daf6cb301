//! The time that each ruleset's work takes, which shows an operator which game is costly.

use std::{collections::HashMap, sync::atomic::AtomicU64};

use parking_lot::Mutex;
use prometheus_client::{
    metrics::{counter::Counter, family::Family},
    registry::Registry,
};

use crate::limits::MAX_RULESET_LABELS;

/// The label of every ruleset past [`MAX_RULESET_LABELS`].
const FURTHER_RULESETS: &str = "(others)";

type Seconds = Counter<f64, AtomicU64>;

pub(super) struct ComputeSeconds {
    family: Family<[(&'static str, String); 2], Seconds>,
    /// The family's counters by ruleset and kind, so that counting allocates nothing.
    counters: Mutex<HashMap<String, HashMap<&'static str, Seconds>>>,
}

impl ComputeSeconds {
    pub fn register(registry: &mut Registry) -> Self {
        let family = super::add(registry, "compute_seconds", "Time spent on each ruleset's work");
        let all = Self { family, counters: Mutex::default() };
        // An empty family is not served at all, and a dashboard would show that as an error.
        all.add(FURTHER_RULESETS, "step", 0.0);
        all
    }

    pub fn add(&self, ruleset: &str, kind: &'static str, seconds: f64) {
        let mut counters = self.counters.lock();
        let has_label = counters.len() <= MAX_RULESET_LABELS || counters.contains_key(ruleset);
        let ruleset = if has_label { ruleset } else { FURTHER_RULESETS };
        let kinds = match counters.get_mut(ruleset) {
            Some(kinds) => kinds,
            None => counters.entry(ruleset.to_owned()).or_default(),
        };
        let counter = kinds.entry(kind).or_insert_with(|| {
            self.family.get_or_create(&[("ruleset", ruleset.into()), ("kind", kind.into())]).clone()
        });
        counter.inc_by(seconds);
    }
}

#[test]
fn names_are_escaped_and_those_past_the_limit_share_one_label() {
    let mut registry = Registry::default();
    let seconds = ComputeSeconds::register(&mut registry);
    let odd = "a\"b\\c\nd";
    seconds.add(odd, "bot", 0.25);
    for number in 0..MAX_RULESET_LABELS + 2 {
        seconds.add(&format!("game-{number}"), "preview", 1.5);
    }
    seconds.add(odd, "bot", 0.5);

    let mut page = String::new();
    prometheus_client::encoding::text::encode(&mut page, &registry).unwrap();
    assert!(page.contains(r#"{ruleset="a\"b\\c\nd",kind="bot"} 0.75"#), "{page}");
    assert!(page.contains(r#"{ruleset="(others)",kind="preview"} 4.5"#), "{page}");
    assert_eq!(page.matches("game-").count(), MAX_RULESET_LABELS - 1);
}
