//! What `[define]` names: expressions and effects, with or without arguments. Each is compiled in
//! the place where it is used.

use carom_rules::{
    compiled::{EFFECTS, Event, Type},
    limits::MAX_LOCALS,
};

use super::{
    Builder, Context,
    effects::{Rest, take},
    expressions::Typed,
    locals::Outer,
    names::Meaning,
    wrappers::WRAPPERS,
};
use crate::{
    document::{Data, Value},
    errors::Span,
    keys,
    syntax::{self, Expression},
};

/// An argument of a definition in an expression.
pub(super) enum Argument<'e> {
    Receiver(Typed),
    Parsed(&'e Expression<'e>),
}

/// Whether a definition is a table of [`keys::DEFINITION`]. An `attack` has a `takes` of its own.
pub(super) fn has_signature(definition: &Value) -> bool {
    definition.get("attack").is_none() && definition.get("takes").or(definition.get("is")).is_some()
}

fn parameters(definition: &Value) -> Vec<&str> {
    let names = definition.get("takes").into_iter().flat_map(Value::items);
    names.filter_map(Value::as_text).collect()
}

fn is_released_effect(key: &str) -> bool {
    EFFECTS.iter().any(|word| word.name == key && !word.op.is_later())
}

/// Whether a key means something else in any table in which a definition may be used.
fn is_key_of_any_effect(key: &str) -> bool {
    matches!(key, "do" | "else")
        || keys::TRIGGER.keys().any(|it| it.name == key)
        || EFFECTS.iter().any(|word| word.name == key && WRAPPERS.contains(&word.op))
}

impl<'a> Builder<'a> {
    pub(super) fn check_signature(&mut self, name: &str, definition: &'a Value) {
        if !has_signature(definition) {
            return;
        }
        self.check_keys(definition, &keys::DEFINITION);
        let is_effect = definition.get("do").is_some();
        if is_effect == definition.get("is").is_some() {
            let message = "this needs either `is`, for an expression, or `do`, for an effect";
            self.report.error(definition.key_at, message);
        }
        let parameters = self.listed(definition.get("takes"), MAX_LOCALS, "arguments");
        for (index, (parameter, value)) in parameters.iter().enumerate() {
            self.check_local_name(value.at, parameter);
            if is_effect && index > 0 && (is_key_of_any_effect(parameter) || *parameter == name) {
                let message = format!(
                    "`{parameter}` is already a key where this is used; choose another name"
                );
                self.report.error(value.at, message);
            }
        }
        if is_effect
            && !parameters.is_empty()
            && (is_released_effect(name) || is_key_of_any_effect(name))
        {
            let message = format!("`{name}` is a key of effects; choose another name");
            self.report.error(definition.key_at, message);
        }
    }

    fn definition(&self, name: &str) -> Option<&'a Value> {
        match self.meanings.get(name) {
            Some(&Meaning::Definition(value)) => Some(value),
            _ => None,
        }
    }

    /// Builds a definition in the place where it is used. A definition that uses itself is an
    /// error.
    pub(super) fn expand<T>(
        &mut self,
        at: Span,
        name: &str,
        build: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.expanding.iter().any(|open| open == name) {
            return self.fail(at, format!("`{name}` is defined by itself"));
        }
        self.used_definitions.insert(name.to_owned());
        self.expanding.push(name.to_owned());
        let built = build(self);
        self.expanding.pop();
        built
    }

    /// Builds `name(arguments)`, for a definition with a signature.
    pub(super) fn defined_expression(
        &mut self,
        source: &Value,
        at: Span,
        name: &str,
        given: Vec<Argument>,
        context: Context,
    ) -> Option<Typed> {
        let definition = self.definition(name)?;
        let Some(body) = definition.get("is") else {
            return self.fail(at, format!("`{name}` is an effect, and has no value"));
        };
        let names = parameters(definition);
        if given.len() != names.len() {
            return self.fail(at, format!("`{name}` takes ({})", names.join(", ")));
        }
        let value = |builder: &mut Self, index: usize| match given[index] {
            Argument::Receiver(typed) => Some(typed),
            Argument::Parsed(parsed) => builder.walk(source, parsed, context),
        };
        let body = |builder: &mut Self| builder.expand(at, name, |it| it.typed(body, context));
        self.with_locals(at, &names, Outer::Hidden, value, body)
    }

    /// Builds an effect that is written as a definition's name alone.
    pub(super) fn defined_effect(&mut self, at: Span, name: &str, context: Context) -> Option<u32> {
        match self.definition(name) {
            Some(value) if has_signature(value) => {
                self.effect_with_arguments(at, name, Vec::new(), context)
            }
            Some(value) => self.expand(at, name, |builder| builder.effect(value, context)),
            None => {
                let defined =
                    self.meanings.iter().filter(|(_, it)| matches!(it, Meaning::Definition(_)));
                self.report.unknown(at, "definition", name, defined.map(|(name, _)| name.as_str()));
                None
            }
        }
    }

    /// The definitions that are used as keys of effects.
    pub(super) fn defined_effect_keys(&self) -> Vec<String> {
        self.meanings.keys().filter(|name| self.is_defined_effect_key(name)).cloned().collect()
    }

    pub(super) fn is_defined_effect_key(&self, key: &str) -> bool {
        !is_released_effect(key)
            && self.definition(key).is_some_and(|it| {
                has_signature(it) && it.get("do").is_some() && !parameters(it).is_empty()
            })
    }

    /// Builds `{ name = first, second = … }`.
    pub(super) fn effect_with_arguments(
        &mut self,
        at: Span,
        name: &str,
        mut rest: Rest,
        context: Context,
    ) -> Option<u32> {
        let definition = self.definition(name)?;
        let Some(body) = definition.get("do") else {
            return self.fail(at, format!("`{name}` is an expression, and not an effect"));
        };
        let names = parameters(definition);
        if context.in_aura && !names.is_empty() {
            return self.fail(
                at,
                "an aura cannot use an effect with arguments; define an expression with `is`",
            );
        }
        let keys: Vec<_> =
            [name].into_iter().chain(names.iter().copied().skip(1)).take(names.len()).collect();
        let given: Vec<_> = keys.iter().map(|key| take(&mut rest, key)).collect();
        for (key, value) in &rest {
            self.report.unknown(value.key_at, &format!("`{name}` key"), key, keys.iter().copied());
        }
        let value = |builder: &mut Self, index: usize| match given[index] {
            Some(value) => builder.typed(value, context),
            // The key that seems to be missing is most likely the one that is misspelt.
            None if !rest.is_empty() => None,
            None => builder.fail(at, format!("this needs the key `{}`", keys[index])),
        };
        let body = |builder: &mut Self| {
            let node = builder.expand(at, name, |it| it.effect(body, context))?;
            Some(Typed { node, is: Type::Effect, at })
        };
        self.with_locals(at, &names, Outer::Hidden, value, body).map(|typed| typed.node)
    }

    pub(super) fn check_unused_definitions(&mut self) {
        let anywhere = Context {
            event: true,
            it: true,
            each: true,
            offer: true,
            running: true,
            before: Some(Event::Damage),
            ..Context::any_play()
        };
        let kept = self.out.clone();
        for (name, value) in self.entries(self.root.get("define")) {
            if self.used_definitions.contains(name) {
                continue;
            }
            if has_signature(value) {
                self.check_unused_signature(name, value);
            } else {
                self.expand(value.at, name, |builder| match value.data {
                    Data::List(_) | Data::Table(_) => builder.effect(value, anywhere),
                    _ => builder.typed(value, anywhere).map(|typed| typed.node),
                });
            }
        }
        self.out = kept;
    }

    /// The types of a definition's arguments are known only where it is used.
    fn check_unused_signature(&mut self, name: &str, definition: &Value) {
        if let Some(body) = definition.get("is")
            && let Some(Err(fault)) = body.as_text().map(syntax::parse)
        {
            self.report.error(body.part(&fault.at), fault.message);
        }
        let message = format!("nothing in the ruleset uses `{name}`, so its words are not checked");
        self.report.warn(definition.key_at, message);
    }
}
