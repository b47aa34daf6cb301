//! Goes through effects in the order in which they run, keeping track of what `target`, `chosen`,
//! `last` and the like stand for.

use std::collections::BTreeMap;

use carom_rules::compiled::{Compiled, Destination, Node, Op, Type};

use super::{
    Warning, has_node, has_op,
    idle_effects::{why_fleeting, why_idle},
    last::{Last, always_sets_last, reads_last, sets_last},
    members::{Members, Surroundings},
    name_in,
    places::Places,
    reach::Arrivals,
    texts::Borrowed,
    written::{Site, Sites},
};
use crate::errors::Span;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Check {
    Idle,
    Fleeting,
    Last,
    Chosen,
}

/// For each check of each place in the files, the warning if every use of that place earned one. A
/// definition that does its job for one card is no mistake in another.
pub(super) type Verdicts = BTreeMap<(Span, Check), Option<Warning>>;

/// What is known at one point of a running effect.
#[derive(Clone)]
struct Known {
    around: Surroundings,
    last: Last,
}

pub(super) struct Walk<'a> {
    pub out: &'a Compiled,
    pub borrowed: &'a Borrowed,
    /// The sites of the owner whose text this is.
    pub sites: &'a Sites,
    pub arrivals: &'a mut Arrivals,
    /// As [`Verdicts`], by node.
    verdicts: BTreeMap<(u32, Check), Option<Warning>>,
    /// The effects whose modifiers are lost unless something reads them in the same play.
    fleeting: Vec<(u32, String)>,
    /// Whether one of those is on `self`.
    is_self_fleeting: bool,
    in_aura: bool,
    effects_seen: usize,
}

pub(super) fn moves_cards(op: Op) -> bool {
    matches!(op, Op::Move | Op::Discard | Op::Draw | Op::Counter | Op::Fire)
}

fn reads_modifiers(op: Op) -> bool {
    matches!(op, Op::Stat | Op::Tagged | Op::HasTrigger | Op::Copy | Op::CopyTriggers | Op::Fire)
}

/// Whether the effect leads to events whose source is its card.
fn has_a_source(op: Op) -> bool {
    matches!(
        op,
        Op::Damage | Op::Heal | Op::Raise | Op::Create | Op::Summon | Op::Shoot | Op::Blast
    )
}

fn agree<K: Ord>(verdicts: &mut BTreeMap<K, Option<Warning>>, key: K, warning: Option<Warning>) {
    let is_fine = warning.is_none();
    let verdict = verdicts.entry(key).or_insert(warning);
    if is_fine {
        *verdict = None;
    }
}

impl<'a> Walk<'a> {
    pub fn new(
        out: &'a Compiled,
        borrowed: &'a Borrowed,
        sites: &'a Sites,
        arrivals: &'a mut Arrivals,
    ) -> Self {
        let (verdicts, fleeting) = Default::default();
        Self {
            out,
            borrowed,
            sites,
            arrivals,
            verdicts,
            fleeting,
            is_self_fleeting: false,
            in_aura: false,
            effects_seen: 0,
        }
    }

    pub fn finish(self, all: &mut Verdicts) {
        for ((node, check), warning) in self.verdicts {
            for &Site { key, subject } in self.sites.get(&node).into_iter().flatten() {
                let at = if matches!(check, Check::Idle | Check::Fleeting) { subject } else { key };
                agree(all, (at, check), warning.clone());
            }
        }
    }

    /// Walks the whole effect of a trigger, an ability, a mode or an aura.
    pub fn text(&mut self, effect: u32, around: Surroundings, in_aura: bool) {
        let outer = (self.in_aura, self.is_self_fleeting, std::mem::take(&mut self.fleeting));
        (self.in_aura, self.is_self_fleeting) = (in_aura, false);
        let around = Surroundings { chosen: Members::NONE, ..around };
        self.effect(effect, &mut Known { around, last: Last::Unset });
        for (node, warning) in std::mem::take(&mut self.fleeting) {
            agree(&mut self.verdicts, (node, Check::Fleeting), Some(warning.into()));
        }
        (self.in_aura, self.is_self_fleeting, self.fleeting) = outer;
    }

    fn effect(&mut self, index: u32, known: &mut Known) {
        let out = self.out;
        let node = &out.nodes[index as usize];
        if node.op() == Op::Sequence {
            for &inner in &node.args {
                self.effect(inner, known);
            }
            return;
        }
        let Some(word) = node.op().word().filter(|word| word.gives == Type::Effect) else { return };
        let of_type = |is_effect: bool| {
            let args = word.params.iter().zip(&node.args);
            args.filter(move |(param, _)| (param.takes == Type::Effect) == is_effect)
        };
        // The `default` of a `choose` sees its candidates as `chosen`.
        let read: Vec<_> =
            of_type(false).filter(|(param, _)| param.name != "default").map(|it| *it.1).collect();
        self.check_reads(index, &read, known);
        match node.op() {
            Op::If => self.branches(index, known),
            Op::ForEach | Op::Repeat => self.looped(index, known),
            Op::Let => {
                let value = known.around.members(out, node.args[0]);
                known.around.name(name_in(out, node, 2), value);
                self.effect(node.args[1], known);
            }
            Op::Cue => self.effect(node.args.get(1).copied().unwrap_or(0), known),
            op => {
                for (_, &body) in of_type(true).filter(|(_, body)| **body != 0) {
                    self.later(op, body, known.clone());
                }
                self.operation(index, node, known);
            }
        }
    }

    fn check_reads(&mut self, index: u32, read: &[u32], known: &Known) {
        let reads = |fits: fn(Op) -> bool| read.iter().any(|&arg| has_op(self.out, arg, fits));
        if reads(reads_last) {
            agree(
                &mut self.verdicts,
                (index, Check::Last),
                known.last.why_wrong().map(Warning::from),
            );
        }
        if reads(|op| op == Op::Chosen) {
            let warning = (known.around.chosen.places == Places::NONE).then(|| {
                "`chosen` is always empty here, since no `choose` runs before this; put one earlier \
                 in the same list, or write `target` for the play's target"
                    .to_owned()
            });
            agree(&mut self.verdicts, (index, Check::Chosen), warning.map(Warning::from));
        }
        if reads(reads_modifiers) || reads_modifiers(self.out.nodes[index as usize].op()) {
            self.excuse_fleeting();
        }
    }

    fn excuse_fleeting(&mut self) {
        self.is_self_fleeting = false;
        for (node, _) in self.fleeting.drain(..) {
            self.verdicts.insert((node, Check::Fleeting), None);
        }
    }

    fn operation(&mut self, index: u32, node: &Node, known: &mut Known) {
        let (out, op) = (self.out, node.op());
        agree(&mut self.verdicts, (index, Check::Idle), why_idle(out, node, &known.around));
        // A spell lies in the discards while it runs, and triggers may read it as `event.source`.
        if self.is_self_fleeting && has_a_source(op) {
            self.excuse_fleeting();
        }
        match why_fleeting(out, node, &known.around) {
            Some(warning) if !self.in_aura => {
                self.is_self_fleeting |= out.nodes[node.args[1] as usize].op() == Op::This;
                self.fleeting.push((index, warning));
            }
            _ => agree(&mut self.verdicts, (index, Check::Fleeting), None),
        }
        self.note_arrivals(node, &known.around);
        match op {
            Op::Grant => self.traits(name_in(out, node, 0), None),
            Op::Choose => {
                let candidates = known.around.members(out, node.args[0]);
                let is_empty = candidates.places == Places::NONE;
                known.around.chosen = if is_empty { Members::ANY } else { candidates };
            }
            _ => {}
        }
        forget_what_changes(&mut known.around, |fits| fits(op));
        if sets_last(op) {
            known.last = self.newly_set();
        }
    }

    fn newly_set(&mut self) -> Last {
        self.effects_seen += 1;
        Last::SetBy(self.effects_seen)
    }

    fn note_arrivals(&mut self, node: &Node, around: &Surroundings) {
        let params = node.op().word().map_or(&[][..], |word| word.params);
        let into = params.iter().position(|param| param.name == "into");
        let zones = match (node.op(), into) {
            (Op::Summon, _) => Destination::Board.bit(),
            (Op::Transform, _) => around.members(self.out, node.args[1]).places.zone_bits(),
            (_, Some(into)) if node.args[into] != 0 => {
                Destination::from_index(name_in(self.out, node, into)).map_or(0, Destination::bit)
            }
            _ => return,
        };
        self.arrivals.note(around.members(self.out, node.args[0]), zones);
    }

    /// A body that runs at another time, with a copy of what is known now.
    fn later(&mut self, op: Op, body: u32, mut known: Known) {
        known.around.event_target = Members::ANY;
        forget_what_changes(&mut known.around, |_| true);
        if !matches!(op, Op::After | Op::AtNext) {
            (known.around.target, known.last) = (Members::ANY, Last::Unknown);
        }
        self.effect(body, &mut known);
    }

    fn branches(&mut self, index: u32, known: &mut Known) {
        let args = &self.out.nodes[index as usize].args;
        let (condition, before) = (args[0], known.last);
        let mut otherwise = known.clone();
        if matches!(before, Last::Stale { unless, .. } if unless == condition) {
            known.last = self.newly_set();
        }
        let at_entry = known.last;
        self.effect(args[1], known);
        self.effect(args.get(2).copied().unwrap_or(0), &mut otherwise);
        let then = if known.last == at_entry { before } else { known.last };
        known.last = match (then, otherwise.last) {
            (then, otherwise) if then == otherwise => then,
            // An effect that builds on `last` hands on the same cards, or runs only if there are some.
            _ if has_op(self.out, index, reads_last) => Last::Unknown,
            (ran, skipped) if skipped == before => before.after_skippable(ran, "if", condition),
            (skipped, ran) if skipped == before => before.after_skippable(ran, "if", 0),
            (Last::SetBy(_), Last::SetBy(_)) => then,
            _ => Last::Unknown,
        };
        merge(&mut known.around, otherwise.around);
    }

    /// The body is walked once, from what holds at the start of any of its runs.
    fn looped(&mut self, index: u32, known: &mut Known) {
        let (out, before) = (self.out, known.clone());
        let node = &out.nodes[index as usize];
        let (over, body) = (node.args[0], node.args[1]);
        if node.op() == Op::ForEach {
            known.around.each = known.around.members(out, over);
        }
        let each = known.around.each.clone();
        forget_what_changes(&mut known.around, |fits| has_op(out, body, fits));
        if node.op() == Op::ForEach && !may_move_later_members(out, body) {
            known.around.each.places = each.places;
        }
        if has_op(out, body, |op| op == Op::Choose) {
            known.around.chosen = Members::ANY;
        }
        if always_sets_last(out, body) {
            known.last = self.newly_set();
        } else if has_op(out, body, sets_last) {
            known.last = Last::Unknown;
        }
        self.effect(body, known);
        if has_op(out, body, reads_modifiers) {
            self.excuse_fleeting();
        }
        let is_filtered = out.nodes[over as usize].op() == Op::Filter;
        if is_filtered && !has_op(out, index, reads_last) {
            known.last = before.last.after_skippable(known.last, "for_each", 0);
        }
        merge(&mut known.around, before.around);
    }
}

/// Whether the body of a `for_each` moves any card other than the member that it has come to.
fn may_move_later_members(out: &Compiled, body: u32) -> bool {
    has_node(out, body, |node| match node.op() {
        Op::Move | Op::Discard => out.nodes[node.args[0] as usize].op() != Op::Each,
        other => other == Op::ForEach || moves_cards(other),
    })
}

/// Forgets what some effects may have changed. `any_is` says whether one of them is of a sort.
fn forget_what_changes(around: &mut Surroundings, any_is: impl Fn(fn(Op) -> bool) -> bool) {
    if any_is(moves_cards) {
        around.forget_places();
    }
    if any_is(|op| op == Op::Transform) {
        for members in around.all() {
            members.groups = None;
        }
    }
}

/// Widens `around` to what holds after either of two ways through an effect.
fn merge(around: &mut Surroundings, mut other: Surroundings) {
    around.locals.truncate(other.locals.len());
    for (members, other) in around.all().zip(other.all()) {
        *members = members.clone().or(other.clone());
    }
}
