//! Playing a card and using an ability: costs, conditions and modes.

use carom_protocol as wire;
use carom_rules::{
    compiled::{Action, Destination, Type},
    limits::{MAX_CARDS, MAX_MODES},
};

use super::{Builder, Context, live_text::TextOf, play_choices::PlayKeys};
use crate::{
    document::{Data, Value},
    errors::Span,
    keys,
    message::Rendered,
};

impl Builder<'_> {
    pub(super) fn ability(&mut self, name: &str, value: &Value) -> u32 {
        let fields = self.section(value, &keys::ABILITY);
        let play = PlayKeys::of_ability(value);
        let context = Context { running: true, ..self.context_of(play) };
        let effect =
            if play.get("modes").is_some() { value.get("do") } else { self.required(value, "do") };
        let effect = effect.and_then(|effect| self.effect(effect, context)).unwrap_or(0);
        let cost = self.cost_nodes(fields.get("cost"));
        let zones = match (fields.get("while_in"), self.while_in(fields.get("while_in"))) {
            (Some(list), Some(0)) => self.fail(list.at, "this needs at least one zone"),
            (_, zones) => zones.filter(|&zones| zones != Destination::Board.bit()),
        };
        let action = self.action(play, zones.unwrap_or(0));
        let allowance = self.allowance(fields, 1);
        let index = self.out.abilities.len() as u32;
        let (Rendered { text, live_text }, shown) = self.shown_text(TextOf::Ability(index), fields);
        let info = wire::AbilityInfo { name: name.to_owned(), text, live_text };
        self.by_name.abilities.entry(name.to_owned()).or_default().push(index);
        self.out.abilities.push(Action { cost, effect, allowance, shown, ..action });
        self.out.catalogue.abilities.push(info);
        index
    }

    /// Builds an action, without its cost and its effect. `zones` is as [`Action::zones`].
    pub(super) fn action(&mut self, play: PlayKeys, zones: u32) -> Action {
        let condition = self.optional(play.get("if"), Type::Condition, Context::default());
        let mut action = Action {
            condition,
            stacks: self.flag(play.get("stack")).unwrap_or(false),
            is_free: self.flag(play.get("free")).unwrap_or(false),
            zones,
            ..self.choices(play)
        };
        if let Some(key) = play.get("stack")
            && action.stacks
            && self.root.get("stack").is_none()
        {
            self.report.error(key.key_at, "this needs a `[stack]`, which may be empty");
        }
        if let Some(key) = play.get("free")
            && action.is_free
        {
            self.phase_word_at.get_or_insert(key.key_at);
        }
        let modes = self.keyed(play.get("modes"), MAX_MODES, "modes");
        action.modes = modes
            .into_iter()
            .filter_map(|(name, mode)| self.mode(name, mode, play, &action))
            .collect();
        action
    }

    fn mode(&mut self, name: &str, value: &Value, play: PlayKeys, whole: &Action) -> Option<u32> {
        let fields = self.section(value, &keys::MODE);
        let play = play.in_mode(value);
        let context = Context { running: true, ..self.context_of(play) };
        let own_condition = self.optional(fields.get("if"), Type::Condition, Context::default());
        let conditions = [whole.condition, own_condition].into_iter().filter(|&node| node != 0);
        let mode = Action {
            condition: self.all_of(value.at, conditions.map(Some).collect()).unwrap_or(0),
            cost: self.cost_nodes(fields.get("cost")),
            effect: fields.get("do").and_then(|effect| self.effect(effect, context)).unwrap_or(0),
            stacks: whole.stacks,
            is_free: whole.is_free,
            zones: whole.zones,
            ..self.choices(play)
        };
        if self.out.modes.len() == MAX_CARDS {
            return self.fail(
                value.key_at,
                format!("all cards and abilities together may have {MAX_CARDS} modes"),
            );
        }
        let index = self.out.modes.len() as u32;
        let (Rendered { text, live_text }, shown) = self.shown_text(TextOf::Mode(index), fields);
        self.by_name.modes.insert(name.to_owned());
        self.out.modes.push(Action { shown, ..mode });
        self.out.catalogue.modes.push(wire::ModeInfo { name: name.to_owned(), text, live_text });
        Some(index)
    }

    /// The mode's name that a value holds, checked against the modes. It is empty if the value is
    /// absent.
    pub(super) fn mode_name(&mut self, value: Option<&Value>) -> String {
        let Some((at, name)) = self.name_in_quotes(value) else { return String::new() };
        if !self.by_name.modes.contains(name) {
            self.report.unknown(at, "mode", name, self.by_name.modes.iter().map(String::as_str));
            return String::new();
        }
        name.to_owned()
    }

    fn name_in_quotes<'v>(&mut self, value: Option<&'v Value>) -> Option<(Span, &'v str)> {
        let value = value?;
        Some((value.at, value.as_text().or_else(|| self.mismatch(value, "a name in quotes"))?))
    }

    /// The indexes of all abilities of that name.
    pub(super) fn abilities_named(&self, name: &str) -> Vec<u32> {
        self.by_name.abilities.get(name).cloned().unwrap_or_default()
    }

    fn cost_nodes(&mut self, cost: Option<&Value>) -> Vec<u32> {
        let costs = self.costs(cost).into_iter();
        costs.map(|cost| self.optional(cost, Type::Number, Context::default())).collect()
    }

    /// The ability's name that a value holds, checked against the abilities. It is empty if the
    /// value is absent.
    pub(super) fn ability_name(&mut self, value: Option<&Value>) -> String {
        let Some((at, name)) = self.name_in_quotes(value) else { return String::new() };
        if !self.by_name.abilities.contains_key(name) {
            let known = self.by_name.abilities.keys().map(String::as_str);
            self.report.unknown(at, "ability", name, known);
            return String::new();
        }
        name.to_owned()
    }

    /// The value that a `cost` gives for each resource.
    pub(super) fn costs<'v>(&mut self, cost: Option<&'v Value>) -> Vec<Option<&'v Value>> {
        let resources = self.out.catalogue.resources.clone();
        let mut costs = vec![None; resources.len()];
        match cost {
            Some(table @ Value { data: Data::Table(_), .. }) => {
                for (name, value) in self.entries(table) {
                    if let Some(index) = self.index_of(value.key_at, name, "resource", &resources) {
                        costs[index as usize] = Some(value);
                    }
                }
            }
            Some(_) if resources.len() == 1 => costs[0] = cost,
            Some(value) if resources.is_empty() => {
                self.report.error(value.at, "a cost needs a resource under `[resources]`")
            }
            Some(value) => self
                .report
                .error(value.at, format!("say which resource, as in `{{ {} = 1 }}`", resources[0])),
            None => {}
        }
        costs
    }
}
