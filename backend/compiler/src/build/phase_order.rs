//! The order in which phases come, and the checks that each can be reached and left.

use std::{collections::BTreeSet, iter::successors};

use carom_rules::compiled::{Op, Schedule};

use super::{Builder, phases::MAIN};
use crate::{document::Value, errors::Span};

/// The keys of `[turns]` that list phases, in the order in which a match comes to them.
pub(super) const LISTS: [&str; 4] = ["opening", "before_round", "phases", "after_round"];

fn lists(schedule: &Schedule) -> [&[u32]; 4] {
    [&schedule.opening, &schedule.before_round, &schedule.turn, &schedule.after_round]
}

/// The phases that follow this one by `next`. A cycle is cut off after one whole round of it.
fn chain(schedule: &Schedule, from: u32) -> impl Iterator<Item = u32> {
    let next = |phase: &u32| schedule.phases[*phase as usize].next;
    successors(next(&from), next).take(schedule.phases.len())
}

fn may_be_left_out(schedule: &Schedule, phase: u32) -> bool {
    schedule.phases[phase as usize].condition != 0
}

/// Whether the list may go on from this phase of it to the one that is listed next.
fn falls_through(schedule: &Schedule, list: &[u32], from: u32) -> bool {
    let outside = chain(schedule, from).take_while(|phase| !list.contains(phase));
    let mut detour = [from].into_iter().chain(outside);
    detour.any(|it| may_be_left_out(schedule, it) || schedule.phases[it as usize].next.is_none())
}

/// Every phase that may run. `gone_to` are those that some `go_to` names, which may run at any time.
fn reached(schedule: &Schedule, gone_to: &[u32]) -> BTreeSet<u32> {
    let firsts = lists(schedule).into_iter().filter_map(<[u32]>::first);
    let mut open: Vec<u32> = firsts.chain(gone_to).copied().collect();
    let mut reached = BTreeSet::new();
    while let Some(phase) = open.pop() {
        if !reached.insert(phase) {
            continue;
        }
        open.extend(schedule.phases[phase as usize].next);
        for list in lists(schedule) {
            if let Some(index) = list.iter().position(|&listed| listed == phase)
                && (!gone_to.is_empty() || falls_through(schedule, list, phase))
            {
                open.extend(list.get(index + 1));
            }
        }
    }
    reached
}

impl Builder<'_> {
    /// The phases of each of [`LISTS`].
    pub(super) fn phase_lists(&mut self) -> [Vec<u32>; 4] {
        let is_main_implied = self.phase_list("phases").is_none();
        let index_of =
            |name: &str| self.phases.iter().position(|it| it == name).map(|it| it as u32);
        let mut seen = BTreeSet::new();
        let mut lists = [const { Vec::new() }; 4];
        for (key, list) in LISTS.into_iter().zip(&mut lists) {
            if key == "phases" && is_main_implied {
                list.extend(index_of(MAIN));
            }
            let items = self.root.get("turns").and_then(|turns| turns.get(key));
            for item in items.into_iter().flat_map(Value::items) {
                let Some(name) = item.as_text() else { continue };
                if !seen.insert(name) {
                    self.report.error(item.at, format!("`{name}` is listed twice"));
                } else if name == MAIN && is_main_implied {
                    self.report.error(item.at, "with no `turns.phases`, `main` is the phase of each turn; choose another name");
                }
                list.extend(index_of(name));
            }
        }
        lists
    }

    pub(super) fn check_phase_order(&mut self, schedule: &Schedule) {
        // What failed to compile may have been the way in or out.
        if self.report.has_errors() {
            return;
        }
        let nodes = &self.out.nodes;
        let go_tos = nodes.iter().filter(|node| node.op() == Op::GoTo);
        let gone_to: Vec<_> =
            go_tos.map(|it| nodes[it.args[0] as usize].value.cast_unsigned()).collect();
        let can_break_out = nodes
            .iter()
            .any(|it| matches!(it.op(), Op::GoTo | Op::EndTurn | Op::EndRound | Op::EndMatch));
        let reached = reached(schedule, &gone_to);
        for (phase, name) in (0..).zip(self.phases.clone()) {
            if !reached.contains(&phase) {
                let advice = if lists(schedule).iter().any(|list| list.contains(&phase)) {
                    "the `next` of a phase before it always leads elsewhere"
                } else {
                    "list it under `[turns]`, or name it in a `next` or a `go_to`"
                };
                self.report.error(
                    self.phase_at(&name),
                    format!("nothing reaches the phase `{name}`; {advice}"),
                );
            } else if !can_break_out {
                self.check_cycle(schedule, phase);
            }
        }
    }

    /// Reports a cycle of `next` that nothing leaves, at the first of its phases by name.
    fn check_cycle(&mut self, schedule: &Schedule, first: u32) {
        let Some(length) = chain(schedule, first).position(|phase| phase == first) else { return };
        let cycle: Vec<_> =
            [first].into_iter().chain(chain(schedule, first).take(length + 1)).collect();
        if cycle.iter().any(|&phase| phase < first || may_be_left_out(schedule, phase)) {
            return;
        }
        let names: Vec<_> =
            cycle.iter().map(|&phase| self.phases[phase as usize].as_str()).collect();
        let Some(next) = self.phase_table(names[0]).and_then(|table| table.get("next")) else {
            return;
        };
        let advice = "give one of them an `if`, or leave by `go_to`, `end_turn` or `end_round`";
        let message =
            format!("these phases can never end: `{}`; {advice}", names.join("`, then `"));
        self.report.error(next.key_at, message);
    }

    /// Where a phase's table is, or else where it is listed.
    fn phase_at(&self, name: &str) -> Span {
        let mut listed =
            LISTS.iter().filter_map(|list| self.phase_list(list)).flat_map(Value::items);
        let written =
            self.phase_table(name).or_else(|| listed.find(|it| it.as_text() == Some(name)));
        written.map_or(self.root.at, |value| value.key_at)
    }
}
