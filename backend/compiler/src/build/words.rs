//! Names in expressions: the ruleset's own, then the language's, then cards and lanes.

use carom_rules::compiled::{EXPRESSIONS, Event, Fallback, Names, Need, Op, Param, Type, Word};

use super::{Builder, Context, expressions::Typed, names::Meaning};
use crate::{
    document::{Data, Value},
    errors::Span,
    syntax::{Expression, Form},
};

fn built_in(name: &str) -> Option<&'static Word> {
    EXPRESSIONS.iter().find(|word| word.name == name)
}

/// A text value that the designer did not write, such as a default. Errors in it are reported at
/// `at`.
pub(super) fn implied(at: Span, text: &str) -> Value {
    Value { at, key_at: at, data: Data::Text { text: text.to_owned(), verbatim: false } }
}

impl Builder<'_> {
    pub(super) fn word(
        &mut self,
        source: &Value,
        at: Span,
        receiver: Option<&Expression>,
        name: &str,
        args: &[Expression],
        context: Context,
    ) -> Option<Typed> {
        if let Some(Form::Word { receiver: None, name: head @ ("event" | "last"), .. }) =
            receiver.map(|it| &it.form)
        {
            return self.word(source, at, None, &format!("{head}.{name}"), args, context);
        }
        let receiver = match receiver {
            Some(receiver) => Some(self.walk(source, receiver, context)?),
            None => None,
        };
        let word = built_in(name);
        // `me.hero` is the seat's hero even where `hero` is a kind.
        let is_of_seat = word.is_some() && receiver.is_some_and(|it| it.is == Type::Seats);
        let may_be_own = args.is_empty() && !is_of_seat && !context.built_in;
        let own = if may_be_own { self.meanings.get(name) } else { None };
        let is_bare = receiver.is_none() && args.is_empty();
        match (own.copied(), word) {
            (Some(Meaning::Listed(names, index)), _) => {
                self.own_word(at, receiver, names, index, context)
            }
            (Some(Meaning::Definition(value)), _) if is_bare => {
                let typed = self.expand(at, name, |builder| builder.typed(value, context))?;
                Some(Typed { at, ..typed })
            }
            (Some(Meaning::Definition(_)), _) => self.fail(
                at,
                format!("a definition stands alone; to ask it of a set, write `set[{name}]`"),
            ),
            (None, Some(word)) => self.call(source, at, word, receiver, args, context),
            (None, None) if is_bare => self.constant_named(at, name),
            (None, None) => self.unknown_word(at, name),
        }
    }

    fn constant_named(&mut self, at: Span, name: &str) -> Option<Typed> {
        if let Ok(flag) = name.parse() {
            self.truth(at, flag)
        } else if let Some(card) = self.card_index(name) {
            self.printed_card(at, card)
        } else if let Some(lane) = self.out.catalogue.lanes.iter().position(|lane| lane == name) {
            self.literal(at, (lane as i64 + 1) * 1_000)
        } else {
            self.unknown_word(at, name)
        }
    }

    fn unknown_word(&mut self, at: Span, name: &str) -> Option<Typed> {
        let catalogue = &self.out.catalogue;
        let own = self
            .meanings
            .keys()
            .chain(catalogue.cards.iter().map(|card| &card.name))
            .chain(&catalogue.lanes);
        let known = own.map(String::as_str).chain(EXPRESSIONS.iter().map(|word| word.name));
        self.report.unknown(at, "name", name, known);
        None
    }

    fn own_word(
        &mut self,
        at: Span,
        receiver: Option<Typed>,
        names: Names,
        index: u32,
        context: Context,
    ) -> Option<Typed> {
        let (op, of, is) = match names {
            Names::Stat => (Op::Stat, Type::Cards, Type::Number),
            Names::Pool => (Op::Pool, Type::Seats, Type::Number),
            Names::Tag => (Op::Tagged, Type::Cards, Type::Condition),
            _ => (Op::OfKind, Type::Cards, Type::Condition),
        };
        let holder = match receiver {
            Some(Typed { is: Type::Seats, .. }) if op == Op::Stat => {
                return self.fail(at, "a seat has no stats; its hero does, as in `me.hero`");
            }
            Some(receiver) => self.coerce(receiver, of, context)?,
            None if op == Op::Pool => self.apply(at, Op::Me, [])?,
            None => self.subject(at, context)?,
        };
        let name = self.name_node(at, index)?;
        Some(Typed { node: self.apply(at, op, [holder, name])?, is, at })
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

    pub(super) fn check_unused_definitions(&mut self) {
        let anywhere = Context {
            target: true,
            aim: true,
            event: true,
            it: true,
            each: true,
            offer: true,
            running: true,
            before: Some(Event::Damage),
            ..Context::default()
        };
        let kept = self.out.clone();
        for (name, value) in self.entries(self.root.get("define")) {
            if !self.used_definitions.contains(name) {
                self.expand(value.at, name, |builder| match value.data {
                    Data::List(_) | Data::Table(_) => builder.effect(value, anywhere),
                    _ => builder.typed(value, anywhere).map(|typed| typed.node),
                });
            }
        }
        self.out = kept;
    }

    fn call(
        &mut self,
        source: &Value,
        at: Span,
        word: &Word,
        receiver: Option<Typed>,
        args: &[Expression],
        context: Context,
    ) -> Option<Typed> {
        self.check_need(at, word, context)?;
        let params = word.params;
        let first_is_implied =
            params.first().is_some_and(|first| first.fallback != Fallback::Required);
        let skipped =
            usize::from(receiver.is_some() || (first_is_implied && args.len() < params.len()));
        if skipped + args.len() > params.len() {
            return self.fail(at, format!("`{}` takes {}", word.name, signature(params)));
        }
        let mut given = vec![receiver; skipped];
        for (param, arg) in params[skipped..].iter().zip(args) {
            given.push(Some(self.walk(
                source,
                arg,
                if param.per_item { context.filter() } else { context },
            )?));
        }
        given.resize(params.len(), None);

        // Words that pick among numbers, or compare them, take decimals as well.
        let takes_decimals = matches!(
            word.op,
            Op::Min | Op::Max | Op::Abs | Op::Either | Op::Sum | Op::Highest | Op::Lowest
        );
        let is_decimal =
            takes_decimals && given.iter().flatten().any(|arg| arg.is == Type::Decimal);
        let mut nodes = Vec::new();
        for (param, arg) in params.iter().zip(&given) {
            let wanted = match param.takes {
                Type::Number if is_decimal && param.name != "count" => Type::Decimal,
                Type::Set => Type::Cards,
                other => other,
            };
            nodes.push(match (arg, param.fallback) {
                (Some(arg), _) => self.coerce(*arg, wanted, context)?,
                (None, Fallback::Required) => {
                    return self.fail(at, format!("`{}` takes {}", word.name, signature(params)));
                }
                (None, _) => self.fallback(at, param, context)?,
            });
        }
        let picks_from_cards = given
            .first()
            .copied()
            .flatten()
            .is_some_and(|set| set.is == Type::Cards && params[0].name != "entity");
        let is = match word.gives {
            Type::Number if is_decimal => Type::Decimal,
            Type::Set if word.op == Op::Cards || picks_from_cards => Type::Cards,
            other => other,
        };
        Some(Typed { node: self.apply(at, word.op, nodes)?, is, at })
    }

    /// The node for a parameter that was left out.
    pub(super) fn fallback(&mut self, at: Span, param: &Param, context: Context) -> Option<u32> {
        match param.fallback {
            Fallback::Required => self.fail(at, format!("this needs the key `{}`", param.name)),
            Fallback::Nothing => Some(0),
            Fallback::Subject => self.subject(at, context),
            Fallback::Text("target") if !context.target => self.fail(
                at,
                format!("there is no target here, so this needs the key `{}`", param.name),
            ),
            Fallback::Text("aim") if !context.aim => self
                .fail(at, format!("nothing is aimed here, so this needs the key `{}`", param.name)),
            Fallback::Text(text) => {
                self.argument(&implied(at, text), param, Context { built_in: true, ..context })
            }
        }
    }

    pub(super) fn check_need(&mut self, at: Span, word: &Word, context: Context) -> Option<()> {
        let (is_met, needed) = match word.needs {
            Need::Nothing => (true, ""),
            Need::Target => (context.target, "a card or an ability with a `target`, or a `hit`"),
            Need::Aim => (context.aim, "a card or an ability with an `aim`"),
            Need::Event => (context.event, "a trigger or a `hit`"),
            Need::It => (context.it, "a filter, or an amount that is read for each target"),
            Need::Each => (context.each, "a `for_each`"),
            Need::Offer => (context.offer, "the `default` of a `choose`"),
            Need::Running => {
                (context.running, "a running effect; in a trigger's `if`, move the `if` under `do`")
            }
            Need::Arena => (self.out.catalogue.arena.is_some(), "an `[arena]`"),
            Need::BeforeTrigger if word.op == Op::Adjust => (
                context.before.is_some_and(Event::can_be_adjusted),
                "`before.damage` or `before.heal`",
            ),
            Need::BeforeTrigger if word.op == Op::Redirect => (
                context.before.is_some_and(Event::can_be_redirected),
                "a `before` trigger of an event with a target",
            ),
            Need::BeforeTrigger => (context.before.is_some(), "a `before` trigger"),
        };
        if is_met { Some(()) } else { self.fail(at, format!("`{}` needs {needed}", word.name)) }
    }
}

fn signature(params: &[Param]) -> String {
    let names: Vec<_> = params.iter().map(|param| param.name).collect();
    if names.is_empty() { "nothing".to_owned() } else { format!("({})", names.join(", ")) }
}
