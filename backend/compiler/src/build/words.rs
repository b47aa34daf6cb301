//! Names in expressions: the ruleset's own, then the language's, then cards and lanes. Named
//! values hide all of those, and a word that came after release 0.1.0 hides nothing.

use carom_rules::compiled::{EXPRESSIONS, Fallback, Names, Op, Param, Type, Word};

use super::{
    Builder, Context,
    definitions::{Argument, has_signature},
    expressions::Typed,
    names::Meaning,
};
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

impl<'a> Builder<'a> {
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
        let is_bare = receiver.is_none() && args.is_empty();
        if is_bare
            && !context.built_in
            && let Some(local) = self.local_named(name)
        {
            return self.read_local(at, local);
        }
        let (own, word) = self.meaning_of(name, receiver, args.is_empty(), context);
        match (own, word) {
            (Some(Meaning::Listed(Names::Answer, index)), _) if is_bare => {
                let name = self.name_node(at, index)?;
                Some(Typed { node: self.apply(at, Op::Answer, [name])?, is: Type::Set, at })
            }
            (Some(Meaning::Listed(Names::Answer, _)), _) => {
                self.fail(at, format!("an answer stands alone, as in `chosen == {name}`"))
            }
            (Some(Meaning::Listed(names, index)), _) => {
                self.own_word(at, receiver, names, index, context)
            }
            (Some(Meaning::Value), _) => self.value_word(at, receiver, name),
            (Some(Meaning::Zone(zone)), _) => self.zone_word(at, receiver, zone, context),
            (Some(Meaning::Definition(value)), _) if has_signature(value) => {
                let given = args.iter().map(Argument::Parsed);
                let given = receiver.map(Argument::Receiver).into_iter().chain(given).collect();
                self.defined_expression(source, at, name, given, context)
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
            (None, None) if is_bare => {
                self.warn_of_hidden_word(at, name, context);
                self.constant_named(at, name)
            }
            (None, None) if self.meanings.contains_key(name) => {
                self.fail(at, format!("`{name}` takes no arguments"))
            }
            (None, None) => self.unknown_word(at, name),
        }
    }

    /// What the name is to the ruleset and to the language, leaving out whichever is hidden here.
    fn meaning_of(
        &self,
        name: &str,
        receiver: Option<Typed>,
        has_no_args: bool,
        context: Context,
    ) -> (Option<Meaning<'a>>, Option<&'static Word>) {
        let word = built_in(name);
        if context.built_in {
            return (None, word);
        }
        let is_later = word.is_some_and(|word| word.op.is_later());
        // `me.hero` is the seat's hero even where `hero` is a kind.
        if word.is_some() && !is_later && receiver.is_some_and(|it| it.is == Type::Seats) {
            return (None, word);
        }
        let own = match self.meanings.get(name).copied() {
            own @ Some(Meaning::Definition(value)) if has_signature(value) => own,
            own if has_no_args => own,
            _ => None,
        };
        let is_constant = || {
            self.card_index(name).is_some() || self.out.catalogue.lanes.iter().any(|it| it == name)
        };
        let gives_way = is_later && has_no_args && receiver.is_none() && is_constant();
        (own, if gives_way { None } else { word })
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
            .chain(&catalogue.lanes)
            .chain(self.locals.iter().map(|local| &local.name));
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
            Names::Memory if self.out.memories[index as usize].holds_set => {
                (Op::Remembered, Type::Cards, Type::Set)
            }
            Names::Memory => (Op::RememberedNumber, Type::Cards, Type::Number),
            _ => (Op::OfKind, Type::Cards, Type::Condition),
        };
        if op == Op::Pool
            && context.is_public
            && index as usize >= self.out.catalogue.resources.len()
        {
            let message = "a counter is secret, and all can tell which phases run and who acts in \
                           them; use a resource here";
            return self.fail(at, message);
        }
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

    fn call(
        &mut self,
        source: &Value,
        at: Span,
        word: &Word,
        receiver: Option<Typed>,
        args: &[Expression],
        context: Context,
    ) -> Option<Typed> {
        self.check_word_in_value(at, word)?;
        self.check_need(at, word, context)?;
        if word.op == Op::Opponent {
            self.check_has_one_opponent(at)?;
        }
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
            given.push(Some(match param.takes {
                Type::Name(names) => self.bare_name(source, arg, param, names)?,
                _ if param.per_item => self.walk(source, arg, context.filter())?,
                _ => self.walk(source, arg, context)?,
            }));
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
                // A set as `through` asks whether the cell is in it, as in a filter.
                (Some(arg), _) if param.per_item && wanted == Type::Condition => {
                    self.coerce(*arg, wanted, context.filter())?
                }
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
        let is_target = matches!(word.op, Op::Target | Op::Targets | Op::NthTarget);
        let is = match word.gives {
            Type::Number if is_decimal => Type::Decimal,
            Type::Set if context.targets_seats && is_target => Type::Seats,
            Type::Set if word.op == Op::Cards || picks_from_cards => Type::Cards,
            other => other,
        };
        Some(Typed { node: self.apply(at, word.op, nodes)?, is, at })
    }

    /// An argument that is the name of a phase or an event, which are not words.
    fn bare_name(
        &mut self,
        source: &Value,
        arg: &Expression,
        param: &Param,
        names: Names,
    ) -> Option<Typed> {
        let at = source.part(&arg.at);
        match &arg.form {
            Form::Word { receiver: None, name, args } if args.is_empty() => {
                let index = self.resolve(at, name, names)?;
                Some(Typed { node: self.name_node(at, index)?, is: param.takes, at })
            }
            _ => self.fail(at, format!("expected just the name of the {} here", param.name)),
        }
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
}

fn signature(params: &[Param]) -> String {
    let names: Vec<_> = params.iter().map(|param| param.name).collect();
    if names.is_empty() { "nothing".to_owned() } else { format!("({})", names.join(", ")) }
}
