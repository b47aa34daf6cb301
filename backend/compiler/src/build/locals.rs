//! Named values: those of `let`, a definition's arguments, and a filter's named member.

use carom_rules::{
    compiled::{Op, Type},
    limits::MAX_LOCALS,
};

use super::{Builder, Context, expressions::Typed, names::RESERVED};
use crate::{document::Value, errors::Span, syntax::Expression};

/// A named value. Its index among those around it is the place in which a match keeps it.
pub(super) struct Local {
    /// Empty where the value cannot be named.
    pub name: String,
    is: Type,
}

/// Whose names a body sees besides its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outer {
    Seen,
    /// A definition with arguments means the same wherever it is used.
    Hidden,
}

impl Builder<'_> {
    pub(super) fn check_local_name(&mut self, at: Span, name: &str) {
        self.check_name(at, name);
        if RESERVED.contains(&name) {
            self.report
                .error(at, format!("`{name}` is a word of the language; choose another name"));
        }
    }

    pub(super) fn local_named(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name == name)
    }

    pub(super) fn read_local(&mut self, at: Span, local: usize) -> Option<Typed> {
        let name = self.name_node(at, local as u32)?;
        Some(Typed { node: self.apply(at, Op::Local, [name])?, is: self.locals[local].is, at })
    }

    /// Builds a body under these names, with [`Op::Let`] around an effect and [`Op::Bind`] around an
    /// expression. `value` builds the value at an index of `names`, and sees none of them.
    pub(super) fn with_locals(
        &mut self,
        at: Span,
        names: &[&str],
        outer: Outer,
        mut value: impl FnMut(&mut Self, usize) -> Option<Typed>,
        body: impl FnOnce(&mut Self) -> Option<Typed>,
    ) -> Option<Typed> {
        let first = self.locals.len();
        if first + names.len() > MAX_LOCALS {
            return self
                .fail(at, format!("more than {MAX_LOCALS} values are named around this place"));
        }
        // A value is read while those before it hold their places.
        let mut values = Vec::new();
        for index in 0..names.len() {
            let value = value(self, index);
            self.locals
                .push(Local { name: String::new(), is: value.map_or(Type::Any, |it| it.is) });
            values.push(value);
        }
        let values: Option<Vec<_>> = values.into_iter().collect();
        let body = if values.is_some() { self.under_names(names, outer, body) } else { None };
        self.locals.truncate(first);

        let mut body = body?;
        for (index, value) in values?.into_iter().enumerate().rev() {
            let local = self.name_node(at, (first + index) as u32)?;
            body.node = match body.is {
                Type::Effect => self.apply(at, Op::Let, [value.node, body.node, local])?,
                _ => self.apply(at, Op::Bind, [local, value.node, body.node])?,
            };
        }
        Some(Typed { at, ..body })
    }

    /// Gives the innermost values their names, and builds the body.
    fn under_names(
        &mut self,
        names: &[&str],
        outer: Outer,
        body: impl FnOnce(&mut Self) -> Option<Typed>,
    ) -> Option<Typed> {
        let first = self.locals.len() - names.len();
        for (local, name) in self.locals[first..].iter_mut().zip(names) {
            local.name = (*name).to_owned();
        }
        let hidden = if outer == Outer::Hidden { first } else { 0 };
        let kept: Vec<_> =
            self.locals[..hidden].iter_mut().map(|it| std::mem::take(&mut it.name)).collect();
        let built = body(self);
        for (local, name) in self.locals.iter_mut().zip(kept) {
            local.name = name;
        }
        built
    }

    /// Builds `name: body`.
    pub(super) fn named_member(
        &mut self,
        source: &Value,
        at: Span,
        name: &str,
        body: &Expression,
        context: Context,
    ) -> Option<Typed> {
        if !context.it {
            let advice =
                "it goes at the start of a filter, or of a value that is read for each member";
            return self.fail(at, format!("`{name}:` has no member to name here; {advice}"));
        }
        self.check_local_name(at, name);
        let member = Typed { node: self.apply(at, Op::It, [])?, is: Type::Set, at };
        let context = Context { names_member: context.in_filter, ..context };
        let body = |builder: &mut Self| {
            let body = builder.walk(source, body, context)?;
            builder.warn_of_inner_filter(body, context);
            Some(body)
        };
        self.with_locals(at, &[name], Outer::Seen, |_, _| Some(member), body)
    }
}
