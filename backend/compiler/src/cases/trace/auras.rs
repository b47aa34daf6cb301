//! Tells what an aura does whenever that changes. Auras make no events.

use std::collections::BTreeMap;

use carom_rules::{compiled::Op, trace::Sight};

use super::{TraceKind, effects::silent_line, readings::Reader};
use crate::{
    cases::{Game, explain::listed},
    errors::Span,
};

/// A holder's id, its traits, and the aura's position among theirs.
type AuraKey = (u32, u32, usize);

#[derive(Clone, PartialEq, Eq)]
pub(super) struct AuraLine {
    pub kind: TraceKind,
    pub text: String,
    pub at: Option<Span>,
}

#[derive(Default)]
pub(super) struct Auras {
    /// What was last said of each aura that is in force, with its name.
    told: BTreeMap<AuraKey, (String, AuraLine)>,
    /// Likewise for the auras that are being worked out now.
    fresh: BTreeMap<AuraKey, (String, AuraLine)>,
}

impl Auras {
    /// An aura that has never changed anything is left out, unless it `is_tested`.
    pub fn note(
        &mut self,
        game: &Game,
        sight: &Sight,
        (traits, position): (u32, usize),
        changes: &[String],
        is_tested: bool,
    ) {
        let holder = sight.holder();
        let key = (holder.id, traits, position);
        if changes.is_empty() && !is_tested && !self.told.contains_key(&key) {
            return;
        }
        let name = format!("the aura of {}", holder.name);
        let at = game.map.auras.get(&(traits, position)).copied();
        let (kind, text) = if changes.is_empty() {
            let reader = Reader { game, owner: at.unwrap_or_default(), sight: *sight };
            let effect = game.compiled.traits[traits as usize].auras[position].effect;
            let why = why_idle(reader, effect).map_or(String::new(), |why| format!(": {why}"));
            (TraceKind::Skipped, format!("{name} changes nothing{why}"))
        } else {
            (TraceKind::Ran, format!("{name} now gives {}", listed(changes)))
        };
        self.fresh.insert(key, (name, AuraLine { kind, text, at }));
    }

    /// The lines for all that has changed since the auras were last worked out.
    pub fn changes(&mut self) -> Vec<AuraLine> {
        let mut earlier = std::mem::replace(&mut self.told, std::mem::take(&mut self.fresh));
        let mut lines = Vec::new();
        for (key, now) in &self.told {
            if earlier.remove(key).as_ref() != Some(now) {
                lines.push(now.1.clone());
            }
        }
        let ended = earlier.into_values().filter(|(_, line)| line.kind == TraceKind::Ran);
        lines.extend(ended.map(|(name, AuraLine { at, .. })| AuraLine {
            kind: TraceKind::Note,
            text: format!("{name} ends"),
            at,
        }));
        lines
    }
}

fn why_idle(reader: Reader, effect: u32) -> Option<String> {
    match (reader.node(effect).op(), &reader.node(effect).args[..]) {
        (Op::If, &[condition, then, _]) if reader.sight.number(condition) != 0 => {
            why_idle(reader, then)
        }
        (Op::If, &[condition, ..]) => Some(format!("in its `if`, {}", reader.why_false(condition))),
        _ => silent_line(reader, effect).map(|(_, text)| text),
    }
}
