//! What it takes to play a card or use an ability: its cost, condition, target, lane and aim.

use carom_protocol::{self as wire, AimKind};
use carom_rules::compiled::{Action, Type};

use super::{Builder, Context, fields::Fields, words::implied};
use crate::{
    document::{Data, Value},
    keys,
};

/// What the effects of an action may refer to.
pub(super) fn context_of(action: Fields) -> Context {
    Context {
        target: action.get("target").is_some(),
        aim: action.get("aim").is_some(),
        ..Context::default()
    }
}

impl Builder<'_> {
    pub(super) fn ability(&mut self, name: &str, value: &Value) -> u32 {
        let fields = self.section(value, &keys::ABILITY);
        let context = Context { running: true, ..context_of(fields) };
        let effect = self.required(value, "do").and_then(|effect| self.effect(effect, context));
        let costs = self.costs(fields.get("cost"));
        let cost = costs
            .into_iter()
            .map(|cost| self.optional(cost, Type::Number, Context::default()))
            .collect();
        let action = self.action(fields, false, "self");
        let allowance = self.allowance(fields, 1);
        let text = self.text(fields.get("text")).unwrap_or_default();
        self.out.abilities.push(Action { cost, effect: effect.unwrap_or(0), allowance, ..action });
        self.out.catalogue.abilities.push(wire::AbilityInfo { name: name.to_owned(), text });
        self.out.abilities.len() as u32 - 1
    }

    /// The ability's name that a value holds, checked against the abilities. It is empty if the
    /// value is absent.
    pub(super) fn ability_name(&mut self, value: Option<&Value>) -> String {
        let known: Vec<_> = self.out.catalogue.abilities.iter().map(|it| it.name.clone()).collect();
        let index = self.one_of(value, "ability", &known);
        index.map(|index| known[index as usize].clone()).unwrap_or_default()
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

    /// Builds an action. `holder` is the expression for where a direction starts if there is no
    /// target.
    pub(super) fn action(&mut self, fields: Fields, goes_to_board: bool, holder: &str) -> Action {
        let (context, has_lanes) = (Context::default(), !self.out.catalogue.lanes.is_empty());
        let mut action = Action {
            condition: self.optional(fields.get("if"), Type::Condition, context),
            targets: self.optional(fields.get("target"), Type::Set, context),
            target_optional: self.flag(fields.get("needs_target")) == Some(false),
            takes_lane: self.flag(fields.get("lane")).unwrap_or(goes_to_board && has_lanes),
            ..Action::default()
        };
        if let Some(lane) = fields.get("lane")
            && action.takes_lane
            && !has_lanes
        {
            self.report.error(lane.key_at, "the ruleset has no `lanes`");
        }
        let is_direction = fields.get("aim").and_then(Value::as_text) == Some("direction");
        if let Some(from) = fields.own.and_then(|own| own.get("aim_from"))
            && !is_direction
        {
            self.report.error(from.key_at, "`aim_from` needs `aim = \"direction\"`");
        }
        let Some(aim) = fields.get("aim") else { return action };
        if self.out.catalogue.arena.is_none() {
            self.report.error(aim.key_at, "an aim needs an `[arena]`");
        } else if is_direction {
            action.set_aim(AimKind::Direction);
            let usual =
                implied(aim.at, if fields.get("target").is_some() { "target" } else { holder });
            let from = fields.get("aim_from").unwrap_or(&usual);
            if from.as_text() != Some("target") || fields.get("target").is_none() {
                action.aim_from = self.optional(Some(from), Type::Set, context);
            }
        } else {
            action.set_aim(AimKind::Point);
            let known = [self.areas.as_slice(), &["direction".to_owned()]].concat();
            action.area = 2 * self.one_of(Some(aim), "aim or area", &known).unwrap_or(0);
        }
        action
    }
}
