//! Phases and the stack.

use carom_protocol::{self as wire, Policy};
use carom_rules::{
    compiled::{Names, Op, Phase, Schedule, Stack, Type, WindowRules},
    limits::{MAX_PHASES, MAX_PLAYS, MAX_WINDOW_CLOCK, MIN_WINDOW_CLOCK},
};

use super::{Builder, Context, fields::Fields, phase_order::LISTS};
use crate::{
    document::{Data, Value},
    errors::Span,
    keys,
};

/// The one phase of a turn, in a ruleset that lists none.
pub(super) const MAIN: &str = "main";

impl<'a> Builder<'a> {
    /// A phase is declared by its table, or by being listed under `[turns]`.
    pub(super) fn declare_phases(&mut self) {
        let tables = self.keyed(self.root.get("phases"), MAX_PHASES, "phases");
        let mut named: Vec<_> = tables.into_iter().map(|(name, it)| (name, it.key_at)).collect();
        for list in LISTS {
            let listed = self.listed(self.phase_list(list), MAX_PHASES, "phases");
            named.extend(listed.into_iter().map(|(name, item)| (name, item.at)));
        }
        if self.phase_list("phases").is_none() {
            named.push((MAIN, self.root.at));
        }
        named.sort_by_key(|(name, _)| *name);
        named.dedup_by_key(|(name, _)| *name);
        self.limit(&mut named, MAX_PHASES, "phases", |(_, at)| *at);
        self.phases = named.into_iter().map(|(name, _)| name.to_owned()).collect();
    }

    pub(super) fn phase_list(&self, list: &str) -> Option<&'a Value> {
        self.root.get("turns")?.get(list)
    }

    pub(super) fn phase_table(&self, name: &str) -> Option<&'a Value> {
        self.root.get("phases")?.get(name)
    }

    /// Builds the schedule, unless the game is one of plain turns.
    pub(super) fn schedule(&mut self) {
        let has_phases = self.phase_word_at.is_some()
            || ["phases", "stack", "seats"].iter().any(|key| self.root.get(key).is_some())
            || LISTS.iter().any(|list| self.phase_list(list).is_some());
        if !has_phases {
            return;
        }
        let tables: Vec<_> =
            self.phases.iter().map(|name| (name.clone(), self.phase_table(name))).collect();
        let mut phases: Vec<_> =
            tables.iter().map(|(name, table)| self.phase(name, *table)).collect();
        // A phase's effects may grant abilities, which any window may then name.
        for (phase, (_, table)) in phases.iter_mut().zip(tables) {
            phase.window = self.window(Fields { own: table, inherited: None });
        }
        let stack = self.root.get("stack").map(|stack| self.stack(stack));
        let [opening, before_round, turn, after_round] = self.phase_lists();
        let schedule = Schedule { phases, opening, before_round, turn, after_round, stack };
        self.check_phase_order(&schedule);
        self.out.schedule = Some(schedule);
    }

    /// Only the ruleset's rules imply a phase. A scenario or a case must not change the game.
    pub(super) fn check_phase_words_have_phases(&mut self) {
        if let Some(at) = self.phase_word_at
            && self.out.schedule.is_none()
        {
            self.report.error(at, "this game has no phases; list them in `turns.phases`");
        }
    }

    fn phase(&mut self, name: &str, table: Option<&Value>) -> Phase {
        let fields = self.section(table, &keys::PHASE);
        let at = table.map_or(self.root.at, |table| table.key_at);
        let title = self.text(fields.get("title")).unwrap_or_else(|| name.to_owned());
        self.out.catalogue.phases.push(wire::PhaseInfo { name: name.to_owned(), title });

        let of_seat = Context { of_seat: true, ..Context::default() };
        let (public, running) =
            (Context { is_public: true, ..of_seat }, Context { running: true, ..of_seat });
        let on = self.section(fields.get("on"), &keys::PHASE_ON);
        let [on_start, on_end] = ["start", "end"]
            .map(|key| on.get(key).and_then(|it| self.effect(it, running)).unwrap_or(0));
        let must_play = self.flag(fields.get("must_play")).unwrap_or(false);
        let phase = Phase {
            plays: self.count(fields.get("plays"), 1..=MAX_PLAYS).unwrap_or(0),
            condition: self.optional(fields.get("if"), Type::Condition, public),
            until: self.optional(fields.get("until"), Type::Condition, public),
            next: self.named(fields.get("next"), Names::Phase),
            on_start,
            on_end,
            must_play,
            default: self.late_default(fields, must_play, running).unwrap_or(0),
            ..self.who_acts(at, fields, public)
        };
        self.warn_of_phase(fields, &phase);
        phase
    }

    /// A phase that has nothing but its seats, and the way in which they act.
    fn who_acts(&mut self, at: Span, fields: Fields, public: Context) -> Phase {
        let both_act = !self.out.catalogue.alternate_turns;
        let policy = match self.switch(fields.get("policy"), keys::POLICIES) {
            Some("rotation") => Policy::Rotation,
            Some("together") => Policy::Together,
            None if both_act && fields.get("who").is_none() => Policy::Together,
            _ => Policy::One,
        };
        let who = match fields.get("who") {
            Some(who) => self.expression(who, Type::Set, public),
            None if both_act || policy != Policy::One => self.apply(at, Op::Seats, []),
            None => self.apply(at, Op::Me, []),
        };
        let is_rotation = policy == Policy::Rotation;
        let secret = match self.switch(fields.get("resolve"), keys::RESOLVE) {
            Some(resolve) => resolve == "at_end",
            None => self.out.catalogue.secret_planning && !is_rotation,
        };
        if let Some(key) = fields.get("resolve")
            && secret
            && is_rotation
        {
            let message = "each play of a rotation runs at once; to plan in secret, write `policy = \"together\"`";
            self.report.error(key.at, message);
        }
        let passes_last = self.flag(fields.get("passes_last")).unwrap_or(false);
        if let Some(key) = fields.get("passes_last")
            && !is_rotation
        {
            self.report.error(key.key_at, "`passes_last` needs `policy = \"rotation\"`");
        }
        Phase {
            who: who.unwrap_or(0),
            policy: policy.into(),
            secret,
            passes_last,
            ..Phase::default()
        }
    }

    /// The effect for a play that a late seat owed, or `None` for its first open play.
    fn late_default(&mut self, fields: Fields, must_play: bool, context: Context) -> Option<u32> {
        match fields.get("default") {
            None if must_play => {
                let message = "a seat that must play needs a `default` for when its time runs out: \"first_play\", or an effect";
                self.fail(fields.get("must_play")?.key_at, message)
            }
            None => None,
            Some(default) if !must_play => self.fail(
                default.key_at,
                "`default` needs `must_play = true`; without it, a late seat just passes",
            ),
            Some(default) if default.as_text() == Some("first_play") => None,
            Some(default) => self.effect(default, context),
        }
    }

    fn stack(&mut self, value: &Value) -> Stack {
        let fields = self.section(value, &keys::STACK);
        Stack {
            resolves_whole: self.switch(fields.get("resolve"), keys::STACK_RESOLVE) == Some("all"),
            hold_priority: self.flag(fields.get("hold_priority")).unwrap_or(false),
            window: self.window(fields),
        }
    }

    fn window(&mut self, fields: Fields) -> WindowRules {
        let (cards, abilities) = (fields.get("cards"), fields.get("abilities"));
        let is_true = |value: &Value| matches!(value.data, Data::Flag(true));
        let mut named = Vec::new();
        for name in abilities
            .filter(|it| !matches!(it.data, Data::Flag(_)))
            .into_iter()
            .flat_map(Value::items)
        {
            let name = self.ability_name(Some(name));
            named.extend(self.abilities_named(&name));
        }
        named.sort_unstable();
        named.dedup();
        let clocks = MIN_WINDOW_CLOCK as i32..=MAX_WINDOW_CLOCK as i32;
        WindowRules {
            cards: match (cards, abilities) {
                (Some(cards), _) if !is_true(cards) => {
                    self.optional(Some(cards), Type::Condition, Context::default().filter())
                }
                (None, Some(abilities)) => self.constant(abilities.at, 0).unwrap_or(0),
                _ => 0,
            },
            lists_abilities: abilities.map_or(cards.is_some(), |it| !is_true(it)),
            abilities: named,
            skip_idle: self.flag(fields.get("skip_idle")).unwrap_or(false),
            clock: self.decimal(fields.get("clock"), clocks).map_or(1_000, i32::cast_unsigned),
        }
    }
}
