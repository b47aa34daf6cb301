//! Effects: a table with one effect's keys, inside any of `if`, `for_each`, `repeat` and `cue`.

use carom_rules::compiled::{EFFECTS, Names, Op, Param, Type, Word};

use super::{Builder, Context, names::Meaning};
use crate::{
    document::{Data, Value},
    errors::Span,
};

/// The keys of a table that have yet to be built.
pub(super) type Rest<'v> = Vec<(&'v str, &'v Value)>;

/// The effects that wrap the rest of their table, outermost first.
const WRAPPERS: [Op; 4] = [Op::If, Op::ForEach, Op::Repeat, Op::Cue];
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
                match *effects.into_iter().collect::<Option<Vec<_>>>()? {
                    [only] => Some(only),
                    ref several => builder.apply(value.at, Op::Sequence, several),
                }
            }
            Data::Text { text, .. } => builder.defined_effect(value.at, text, context),
            _ => builder.mismatch(value, "an effect, such as `{ draw = 1 }`"),
        })
    }

    fn defined_effect(&mut self, at: Span, name: &str, context: Context) -> Option<u32> {
        if let Some(&Meaning::Definition(value)) = self.meanings.get(name) {
            return self.expand(at, name, |builder| builder.effect(value, context));
        }
        let defined =
            self.meanings.iter().filter(|(_, meaning)| matches!(meaning, Meaning::Definition(_)));
        self.report.unknown(at, "definition", name, defined.map(|(name, _)| name.as_str()));
        None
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
        let present = |word: &&Word| rest.iter().any(|(key, _)| *key == word.name);
        let Some(word) = EFFECTS.iter().find(present) else {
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
        // Only `for_each` and `copy` take printed cards as well as entities. Any other effect would
        // silently do nothing with them.
        let first = match word.op {
            Op::ForEach | Op::Copy => Param { takes: Type::Cards, ..word.params[0] },
            _ => word.params[0],
        };
        let mut args = vec![self.argument(lead, &first, context)];
        if WRAPPERS.contains(&word.op) {
            let otherwise = (word.op == Op::If).then(|| take(&mut rest, "else"));
            let inner = Context { each: context.each || word.op == Op::ForEach, ..context };
            let is_lone_cue = word.op == Op::Cue && rest.is_empty();
            args.push(if is_lone_cue { Some(0) } else { self.effect_table(at, rest, also, inner) });
            args.extend(
                otherwise.map(|value| value.map_or(Some(0), |value| self.effect(value, context))),
            );
        } else {
            args.extend(self.other_arguments(lead.key_at, word, rest, also, context));
        }
        self.apply(at, word.op, args.into_iter().collect::<Option<Vec<_>>>()?)
    }

    fn other_arguments(
        &mut self,
        at: Span,
        word: &Word,
        mut rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Vec<Option<u32>> {
        let given: Vec<_> =
            word.params[1..].iter().map(|param| (param, take(&mut rest, param.name))).collect();
        self.reject(&rest, Some(word), also);
        let argument = |(param, value): (&Param, Option<&Value>)| match value {
            Some(value) if context.in_aura && param.name == "turns" => self.fail(
                value.key_at,
                "an aura lasts while its card is in play, and takes no `turns`",
            ),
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
        let known = params.chain(effects.map(|effect| effect.name)).chain(also.iter().copied());
        let is_effect = |key: &str| key == "do" || EFFECTS.iter().any(|effect| effect.name == key);
        let is_param =
            |key: &str| EFFECTS.iter().flat_map(|it| &it.params[1..]).any(|it| it.name == key);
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
        match param.takes {
            // A hit runs later, when the event that a `before` trigger was looking at is over.
            Type::Effect => {
                self.effect(value, Context { target: true, event: true, before: None, ..context })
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
            Type::Name(names) => {
                let index = self.named(Some(value), names)?;
                self.name_node(value.at, index)
            }
            Type::Set if context.offer => self.expression(value, Type::Cards, context),
            wanted => self.expression(value, wanted, context),
        }
    }
}
