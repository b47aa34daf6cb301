//! Fills in the source map as the ruleset is built. Each method does nothing unless there are cases.

use std::{collections::BTreeSet, sync::Arc};

use carom_rules::compiled::Traits;

use super::{Builder, expressions::Typed, triggers::Subjects};
use crate::{
    document::{Data, Value},
    errors::Span,
    source_map::{SourceMap, TriggerKey, TriggerSource, WrittenExpression},
    syntax::Expression,
};

#[derive(Default)]
pub(super) struct SourceMapper {
    map: SourceMap,
    /// Each expression's text, which all of its parts share.
    texts: BTreeSet<Arc<str>>,
}

/// The span from a value's key to the end of the last thing in it.
fn extent(value: &Value) -> Span {
    fn widen(whole: Span, value: &Value) -> Span {
        let own = [value.key_at, value.at].into_iter().filter(|at| at.file == whole.file);
        let whole = own.fold(whole, |whole, at| Span { end: whole.end.max(at.end), ..whole });
        match &value.data {
            Data::List(items) => items.iter().fold(whole, widen),
            Data::Table(table) => table.values().fold(whole, widen),
            _ => whole,
        }
    }
    widen(value.key_at, value)
}

impl Builder<'_> {
    pub(super) fn map_expression(&mut self, source: &Value, parsed: &Expression, typed: Typed) {
        let (Some(mapper), Some(text)) = (&mut self.mapper, source.as_text()) else { return };
        if !mapper.texts.contains(text) {
            mapper.texts.insert(text.into());
        }
        let Some(text) = mapper.texts.get(text).cloned() else { return };
        let written =
            WrittenExpression { source: text, part: parsed.at.clone(), value_type: typed.is };
        mapper.map.expressions.insert((typed.node, source.part(&parsed.at)), written);
    }

    /// Maps the trigger that is about to be added. `conditions` are those of its `of`, `by` and `if`.
    pub(super) fn map_trigger(
        &mut self,
        value: &Value,
        subjects: Subjects,
        conditions: &[Option<u32>],
    ) {
        let Some(mapper) = &mut self.mapper else { return };
        let has_if = value.get("if").is_some() && value.get("else").is_none();
        let states_of = subjects.of.is_some_and(|of| of.as_text() != Some("self"));
        let keys = [
            Some(if states_of { TriggerKey::Of } else { TriggerKey::UsualOf }),
            subjects.by.map(|_| TriggerKey::By),
            has_if.then_some(TriggerKey::If),
        ];
        // They are paired from the end, since a trigger about its holder has no `of`.
        let paired = keys.into_iter().flatten().rev().zip(conditions.iter().rev());
        let mut conditions: Vec<_> = paired.filter_map(|(key, &node)| Some((key, node?))).collect();
        conditions.reverse();
        let source = TriggerSource { at: extent(value), conditions };
        mapper.map.triggers.insert(self.out.triggers.len() as u32, source);
    }

    /// Maps the auras and abilities of the traits that are about to be added.
    pub(super) fn map_traits(&mut self, value: &Value, traits: &Traits) {
        let Some(SourceMapper { map, .. }) = &mut self.mapper else { return };
        for (position, aura) in value.get("aura").into_iter().flat_map(Value::items).enumerate() {
            map.auras.insert((self.out.traits.len() as u32, position), extent(aura));
        }
        for &index in &traits.abilities {
            let name = &self.out.catalogue.abilities[index as usize].name;
            let Some(ability) = value.get("abilities").and_then(|it| it.get(name)) else {
                continue;
            };
            map.abilities.insert(index, extent(ability));
            for &mode in &self.out.abilities[index as usize].modes {
                let name = &self.out.catalogue.modes[mode as usize].name;
                map.modes.extend(at_path(ability, &["modes", name]).map(|at| (mode, at)));
            }
        }
    }

    /// Adds the cards, their modes and the phases, and stops mapping.
    pub(super) fn finish_source_map(&mut self) -> SourceMap {
        let Some(SourceMapper { mut map, .. }) = self.mapper.take() else {
            return SourceMap::default();
        };
        let (root, catalogue) = (self.root, &self.out.catalogue);
        for (info, card) in catalogue.cards.iter().zip(&self.out.cards) {
            map.cards.push(at_path(root, &["cards", &info.name]).unwrap_or(root.at));
            for &mode in &card.play.modes {
                let name = &catalogue.modes[mode as usize].name;
                let at = at_path(root, &["cards", &info.name, "modes", name])
                    .or_else(|| at_path(root, &["kinds", &info.kind, "modes", name]));
                map.modes.extend(at.map(|at| (mode, at)));
            }
        }
        for (index, phase) in catalogue.phases.iter().enumerate() {
            for key in ["", "on.start", "on.end", "default"] {
                let inner = key.split('.').filter(|part| !part.is_empty());
                let path: Vec<_> = ["phases", &phase.name].into_iter().chain(inner).collect();
                map.phases.extend(at_path(root, &path).map(|at| ((index, key), at)));
            }
        }
        map
    }
}

fn at_path(table: &Value, keys: &[&str]) -> Option<Span> {
    keys.iter().try_fold(table, |table, key| table.get(key)).map(extent)
}
