//! Effects: a table with one effect's keys, inside any of the wrappers.

use carom_rules::compiled::{EFFECTS, EventName, Names, Op, Param, Type, Word};

use super::{Builder, Context, names::Meaning, warnings::Site, wrappers::WRAPPERS};
use crate::{
    document::{Data, Value},
    errors::Span,
};

/// The keys of a table that have yet to be built.
pub(super) type Rest<'v> = Vec<(&'v str, &'v Value)>;

const ALLOWED_IN_AURAS: [Op; 6] = [Op::If, Op::Change, Op::Set, Op::Give, Op::Remove, Op::Grant];

pub(super) fn take<'v>(rest: &mut Rest<'v>, key: &str) -> Option<&'v Value> {
    rest.iter().position(|(name, _)| *name == key).map(|at| rest.remove(at).1)
}

impl Builder<'_> {
    pub(super) fn effect(&mut self, value: &Value, context: Context) -> Option<u32> {
        self.nested(value.at, |builder| match &value.data {
            Data::Table(_) => {
                let rest = builder.entries(value);
                builder.effect_table(value.key_at, rest, &[], context)
            }
            Data::List(items) => {
                let effects: Vec<_> =
                    items.iter().map(|item| builder.effect(item, context)).collect();
                builder.sequence(value.at, effects)
            }
            Data::Text { text, .. } => builder.defined_effect(value.at, text, context),
            _ => builder.mismatch(value, "an effect, such as `{ draw = 1 }`"),
        })
    }

    /// Builds the effect in a table. `also` lists the keys that the caller has taken out, so that
    /// they can be suggested for a misspelt key.
    pub(super) fn effect_table(
        &mut self,
        at: Span,
        mut rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Option<u32> {
        let word = EFFECTS.iter().find(|word| rest.iter().any(|(key, _)| *key == word.name));
        // A definition's key hides an effect of its name, but not a key of the table's effect.
        let is_param =
            |key| word.is_some_and(|word| word.params[1..].iter().any(|it| it.name == key));
        let defined =
            rest.iter().find(|(key, _)| self.is_defined_effect_key(key) && !is_param(*key));
        if let Some(&(name, lead)) = defined
            && word.is_none_or(|word| !WRAPPERS.contains(&word.op))
        {
            return self.effect_with_arguments(lead.key_at, name, rest, context);
        }
        let Some(word) = word else {
            let body = take(&mut rest, "do");
            self.reject(&rest, None, also);
            return match body {
                Some(body) => self.effect(body, context),
                None if rest.is_empty() => {
                    self.fail(at, "this does nothing: it needs an effect, such as `draw = 1`")
                }
                None => None,
            };
        };
        let lead = take(&mut rest, word.name)?;
        self.check_need(lead.key_at, word, context)?;
        if context.in_aura && !ALLOWED_IN_AURAS.contains(&word.op) {
            return self.fail(
                lead.key_at,
                "an aura may only `change`, `set`, `give`, `remove` or `grant`",
            );
        }
        if word.op == Op::Choose && context.before.is_some() {
            return self.fail(lead.key_at, "a `before` trigger cannot wait for a choice");
        }
        let to = rest.iter().find(|(key, _)| *key == "to").map(|(_, value)| value.at);
        let node = match word.op {
            op if WRAPPERS.contains(&op) => self.wrapper(at, word, lead, rest, also, context),
            Op::Remember => self.remember(at, word, lead, rest, also, context),
            _ => self.operation(at, word, lead, rest, also, context),
        }?;
        self.written
            .note_effect(node, Site { key: lead.key_at, subject: to.unwrap_or(lead.key_at) });
        Some(node)
    }

    fn operation(
        &mut self,
        at: Span,
        word: &Word,
        lead: &Value,
        rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Option<u32> {
        let mut args = vec![self.first_argument(word, lead, context)];
        args.extend(self.other_arguments(
            lead.key_at,
            word,
            &word.params[1..],
            rest,
            also,
            context,
        ));
        let mut args = args.into_iter().collect::<Option<Vec<_>>>()?;
        if args[word.first_param_count()..].iter().all(|&arg| arg == 0) {
            args.truncate(word.first_param_count());
        }
        self.apply(at, word.op, args)
    }

    /// Builds the value of an effect's own key.
    pub(super) fn first_argument(
        &mut self,
        word: &Word,
        lead: &Value,
        context: Context,
    ) -> Option<u32> {
        let first = word.params[0];
        match word.op {
            // Only these take printed cards as well as entities. Any other effect would silently do
            // nothing with them.
            Op::ForEach | Op::Copy => {
                self.argument(lead, &Param { takes: Type::Cards, ..first }, context)
            }
            Op::Choose => {
                let context = Context { offer: false, ..context };
                for item in lead.items() {
                    self.warn_of_card_named_alone(item, context);
                }
                self.set_or_list(lead, context)
            }
            Op::Raise => {
                let own = self.out.catalogue.events.clone();
                let index = self.one_of(
                    Some(lead),
                    "event (`raise` takes one of the ruleset's `events`):",
                    &own,
                )?;
                self.name_node(lead.at, EventName::of_own(index).index())
            }
            _ => self.argument(lead, &first, context),
        }
    }

    /// Builds one [`Op::Remember`] for each name in the table.
    fn remember(
        &mut self,
        at: Span,
        word: &Word,
        table: &Value,
        rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Option<u32> {
        let to =
            self.other_arguments(table.key_at, word, &word.params[1..2], rest, also, context)[0];
        let per_holder = Context { it: true, ..context };
        let mut effects = Vec::new();
        for (name, value) in self.entries(table) {
            effects.push(self.resolve(value.key_at, name, Names::Memory).and_then(|memory| {
                let node = if self.out.memories[memory as usize].holds_set {
                    self.set_or_list(value, per_holder)
                } else {
                    self.expression(value, Type::Number, per_holder)
                };
                let memory = self.name_node(value.key_at, memory)?;
                self.apply(at, Op::Remember, [node?, to?, memory])
            }));
        }
        self.sequence(at, effects)
    }

    fn sequence(&mut self, at: Span, effects: Vec<Option<u32>>) -> Option<u32> {
        match *effects.into_iter().collect::<Option<Vec<_>>>()? {
            [only] => Some(only),
            ref several => self.apply(at, Op::Sequence, several),
        }
    }

    fn other_arguments(
        &mut self,
        at: Span,
        word: &Word,
        params: &[Param],
        mut rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Vec<Option<u32>> {
        let given: Vec<_> =
            params.iter().map(|param| (param, take(&mut rest, param.name))).collect();
        self.reject(&rest, Some(word), also);
        let argument = |(param, value): (&Param, Option<&Value>)| match value {
            Some(value) if context.in_aura && param.name == "turns" => self.fail(
                value.key_at,
                "an aura lasts while its card is in play, and takes no `turns`",
            ),
            Some(value) if param.name == "cell" && self.root.get("grid").is_none() => {
                self.fail(value.key_at, "`cell` needs a `[grid]`")
            }
            Some(value)
                if matches!(param.name, "slot" | "beside")
                    && self.out.catalogue.arena.is_some() =>
            {
                self.fail(value.key_at, "an arena has no rows, and so no slots; use `at`")
            }
            Some(Value { data: Data::Flag(false), .. }) if param.name == "ordered" => Some(0),
            Some(value) => self.argument(value, param, context),
            // The key that seems to be missing is most likely the one that is misspelt.
            None if !rest.is_empty() => None,
            None => self.fallback(at, param, context),
        };
        given.into_iter().map(argument).collect()
    }

    fn reject(&mut self, rest: &Rest, word: Option<&Word>, also: &[&str]) {
        let params = word.iter().flat_map(|word| &word.params[1..]).map(|param| param.name);
        let effects = EFFECTS.iter().filter(|it| word.is_none() || WRAPPERS.contains(&it.op));
        let is_param =
            |key: &str| EFFECTS.iter().flat_map(|it| &it.params[1..]).any(|it| it.name == key);
        // Listing the definitions takes long in a large ruleset, so it is done only for a new error.
        let is_new = |(key, value): &(&str, &Value)| {
            !is_param(key) && self.report.takes_error_at(value.key_at)
        };
        let defined = if word.is_none() && rest.iter().any(is_new) {
            self.defined_effect_keys()
        } else {
            Vec::new()
        };
        let others = also.iter().copied().chain(defined.iter().map(String::as_str));
        let known = params.chain(effects.map(|effect| effect.name)).chain(others);
        let is_effect = |key: &str| key == "do" || EFFECTS.iter().any(|effect| effect.name == key);
        let only_params = rest.iter().all(|(key, _)| is_param(key));
        for &(key, value) in rest {
            match word {
                Some(Word { name, .. }) if is_effect(key) => {
                    let message = format!(
                        "`{name}` and `{key}` are two effects; put them in a list, one table each"
                    );
                    self.report.error(value.key_at, message);
                }
                Some(Word { name, .. }) => {
                    self.report.unknown(value.key_at, &format!("`{name}` key"), key, known.clone())
                }
                None if only_params => {
                    self.report.error(value.key_at, format!("`{key}` has no effect to belong to"))
                }
                None if is_param(key) => {}
                None if matches!(self.meanings.get(key), Some(Meaning::Definition(_))) => {
                    let message = format!(
                        "`{key}` is no effect with arguments; to run a definition that has none, write `do = \"{key}\"`"
                    );
                    self.report.error(value.key_at, message)
                }
                None => self.report.unknown(value.key_at, "effect", key, known.clone()),
            }
        }
    }

    pub(super) fn argument(
        &mut self,
        value: &Value,
        param: &Param,
        context: Context,
    ) -> Option<u32> {
        let context =
            Context { it: context.it || param.per_item, offer: param.name == "default", ..context };
        if param.takes == Type::Cards {
            self.warn_of_card_named_alone(value, context);
        }
        match param.takes {
            // A hit runs later, when the event that a `before` trigger was looking at is over.
            Type::Effect => {
                let hit = Context { target: true, targets_seats: false, event: true, ..context };
                self.effect(value, Context { before: None, ..hit })
            }
            Type::Amounts(names) => self.amounts(value, names, context),
            Type::Layers => {
                let layers = self.layer_bits(value.items());
                self.constant(value.at, layers as i32)
            }
            Type::Name(Names::Traits) => {
                let traits = self.granted_traits(value);
                self.name_node(value.at, traits)
            }
            Type::Name(Names::Destination) if param.name == "zone" => {
                let zone = self.zone_among(value, &["deck"])?;
                self.name_node(value.at, zone.index())
            }
            Type::Name(names) => {
                let index = self.named(Some(value), names)?;
                self.name_node(value.at, index)
            }
            Type::Set if context.offer => self.expression(value, Type::Cards, context),
            wanted => self.expression(value, wanted, context),
        }
    }
}
