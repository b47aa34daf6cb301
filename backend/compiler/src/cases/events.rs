//! Holds the events of a running case to its `happens` and `never`.

use std::collections::VecDeque;

use carom_protocol::Catalogue;
use carom_rules::{compiled::Event, trace::Sight};

use super::{Failures, trace::with_keys};
use crate::compiled_case::{Case, CaseAction, EventCheck, EventPattern};

/// A failure names this many events that were of the right kind and did not fit.
const MAX_NEAR_MISSES: usize = 4;

/// Events are matched as they happen, since a pattern reads the state of that moment.
pub(super) struct EventWatch<'a> {
    /// The checks among the case's steps. Only the first is watching.
    of_steps: VecDeque<Progress<'a>>,
    of_case: Option<Progress<'a>>,
}

struct Progress<'a> {
    check: &'a EventCheck,
    /// How many of `check.happens` have happened.
    matched: usize,
    /// The events since then that were of the kind of the next one.
    near_misses: Vec<String>,
    /// For each of `check.never`, the first event that fitted it.
    forbidden: Vec<Option<String>>,
}

impl<'a> EventWatch<'a> {
    pub fn of(case: &'a Case) -> Self {
        let mut watch = Self { of_steps: VecDeque::new(), of_case: None };
        for (_, action) in &case.actions {
            let CaseAction::Events(check) = action else { continue };
            let forbidden = vec![None; check.never.len()];
            let progress = Progress { check, matched: 0, near_misses: Vec::new(), forbidden };
            if check.is_of_whole_case {
                watch.of_case = Some(progress);
            } else {
                watch.of_steps.push_back(progress);
            }
        }
        watch
    }

    pub fn is_watching(&self) -> bool {
        self.of_case.is_some() || !self.of_steps.is_empty()
    }

    pub fn hear(&mut self, catalogue: &Catalogue, event: Event, sight: &Sight) {
        for progress in self.of_steps.front_mut().into_iter().chain(&mut self.of_case) {
            progress.hear(catalogue, event, sight);
        }
    }

    /// Ends the watch for this check, which must be the next one of the case.
    pub fn failures(&mut self, check: &EventCheck) -> Failures {
        let progress =
            if check.is_of_whole_case { self.of_case.take() } else { self.of_steps.pop_front() };
        progress.map(Progress::failures).unwrap_or_default()
    }
}

impl EventPattern {
    fn is_of_kind(&self, event: Event, sight: &Sight) -> bool {
        self.name.event() == event && self.name.own().is_none_or(|own| own == sight.event_about())
    }

    fn fits(&self, event: Event, sight: &Sight) -> bool {
        self.is_of_kind(event, sight)
            && self.about.is_none_or(|about| about == sight.event_about())
            && self.amount.is_none_or(|amount| amount == sight.event_amount())
            && (self.condition == 0 || sight.number(self.condition) != 0)
    }
}

impl Progress<'_> {
    fn hear(&mut self, catalogue: &Catalogue, event: Event, sight: &Sight) {
        match self.check.happens.get(self.matched) {
            Some(next) if next.fits(event, sight) => {
                self.matched += 1;
                self.near_misses.clear();
            }
            Some(next)
                if next.is_of_kind(event, sight) && self.near_misses.len() < MAX_NEAR_MISSES =>
            {
                self.near_misses.push(with_keys(catalogue, event, sight));
            }
            _ => {}
        }
        for (pattern, found) in self.check.never.iter().zip(&mut self.forbidden) {
            if found.is_none() && pattern.fits(event, sight) {
                *found = Some(with_keys(catalogue, event, sight));
            }
        }
    }

    fn failures(self) -> Failures {
        let mut failures = Failures::new();
        if let Some(missing) = self.check.happens.get(self.matched) {
            let when = if self.matched == 0 { "" } else { " after the event before it" };
            let found = match &self.near_misses[..] {
                [] if self.matched > 0 => "no event of its kind came later".to_owned(),
                [] => "no event of its kind did".to_owned(),
                others => format!("those of its kind were {}", others.join(", ")),
            };
            failures.push((missing.at, format!("expected this to happen{when}, but {found}")));
        }
        for (pattern, found) in self.check.never.iter().zip(self.forbidden) {
            let message =
                found.map(|it| format!("expected this never to happen, but it did: {it}"));
            failures.extend(message.map(|message| (pattern.at, message)));
        }
        failures
    }
}
