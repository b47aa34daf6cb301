//! Where two replays, or two dumps, first differ.

mod logs;
mod rerun;
mod states;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use carom_log::MatchRecord;
use carom_rules::Ruleset;
use serde::Serialize;
use states::FieldScope;

use crate::{Line, Moment};

/// How many more differing fields are listed after the first.
const MAX_OTHERS: usize = 10;

/// A match and the ruleset to replay it under. Neither has to pass an audit.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub record: &'a MatchRecord,
    pub ruleset: &'a Arc<Ruleset>,
}

/// How two matches differ. Both fields are `None` if they are the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Differences {
    /// The first stored value that differs.
    pub log: Option<Field>,
    /// The first moment at which play differs.
    pub state: Option<Divergence>,
}

/// A value on either side; `None` where that side has no such field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Field {
    pub entity: String,
    /// The entity's card, where it has one.
    pub card: Option<String>,
    pub field: String,
    pub a: Option<String>,
    pub b: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Divergence {
    pub revision: u32,
    pub tick: Option<u32>,
    /// The entry that was being replayed, where there is a log.
    pub seq: Option<i64>,
    #[serde(flatten)]
    pub first: Field,
    /// A few more that differ at the same moment.
    pub others: Vec<Field>,
}

/// Compares two logs entry by entry, and compares their replays without checking chains and hashes.
pub fn diff_replays(a: Side, b: Side) -> Differences {
    Differences {
        log: logs::first_difference(a, b),
        state: states::first_divergence(a, b, FieldScope::Everything),
    }
}

/// Finds where the match's commands would first have had a different effect under the ruleset
/// `other`.
pub fn diff_rulesets(played: Side, other: &Arc<Ruleset>) -> Differences {
    Differences {
        log: None,
        state: states::first_divergence(
            played,
            Side { ruleset: other, ..played },
            FieldScope::Play,
        ),
    }
}

pub fn diff_dumps(a: &Moment, b: &Moment) -> Differences {
    Differences { log: None, state: Divergence::of(a.revision, a.tick, None, &a.lines, &b.lines) }
}

impl Divergence {
    fn of(
        revision: u32,
        tick: Option<u32>,
        seq: Option<i64>,
        a: &[Line],
        b: &[Line],
    ) -> Option<Self> {
        let mut fields = differing(a, b, 1 + MAX_OTHERS).into_iter();
        Some(Self { revision, tick, seq, first: fields.next()?, others: fields.collect() })
    }
}

/// The first fields that differ: in the order of `a`, and then those that only `b` has.
fn differing(a: &[Line], b: &[Line], most: usize) -> Vec<Field> {
    fn index(lines: &[Line]) -> BTreeMap<(&str, &str), &str> {
        lines.iter().map(|line| ((&*line.entity, &*line.field), &*line.value)).collect()
    }
    let (in_a, in_b) = (index(a), index(b));
    let mut seen = BTreeSet::new();
    let keys = a.iter().chain(b).map(|line| (&*line.entity, &*line.field));
    let keys = keys.filter(|key| in_a.get(key) != in_b.get(key) && seen.insert(*key));
    let field = |key @ (entity, field): (&str, &str)| Field {
        entity: entity.into(),
        card: in_a.get(&(entity, "card")).or(in_b.get(&(entity, "card"))).map(ToString::to_string),
        field: field.into(),
        a: in_a.get(&key).map(ToString::to_string),
        b: in_b.get(&key).map(ToString::to_string),
    };
    keys.take(most).map(field).collect()
}

fn line(entity: &str, field: impl Into<String>, value: impl ToString) -> Line {
    Line { entity: entity.into(), field: field.into(), value: value.to_string() }
}
