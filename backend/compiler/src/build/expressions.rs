//! Expressions: their types, and their operators.

use carom_rules::{
    compiled::{Names, Op, Type},
    limits::MAX_NUMBER,
};

use super::{Builder, Context};
use crate::{
    document::{Data, Value},
    errors::Span,
    syntax::{self, Expression, Form},
};

/// A node, its type, and where it was written.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub node: u32,
    pub is: Type,
    pub at: Span,
}

impl Typed {
    pub fn is_set(self) -> bool {
        matches!(self.is, Type::Set | Type::Seats | Type::Cards)
    }
}

fn described(written: Type) -> &'static str {
    match written {
        Type::Number => "a whole number",
        Type::Condition => "a condition",
        Type::Decimal => "a length or a decimal",
        Type::Set => "entities",
        Type::Seats => "a seat, such as `me` or `target.owner`",
        Type::Cards => "printed cards",
        Type::Place => "a place",
        Type::Name(_) => "a bare name",
        _ => "an effect",
    }
}

impl Builder<'_> {
    /// The node of a value that may be absent. It is node 0 if the value is absent or wrong.
    pub(super) fn optional(
        &mut self,
        value: Option<&Value>,
        wanted: Type,
        context: Context,
    ) -> u32 {
        value.and_then(|value| self.expression(value, wanted, context)).unwrap_or(0)
    }

    pub(super) fn expression(
        &mut self,
        value: &Value,
        wanted: Type,
        context: Context,
    ) -> Option<u32> {
        if wanted == Type::Cards
            && let Some(card) = value.as_text().and_then(|name| self.card_index(name))
        {
            return self.printed_card(value.at, card).map(|typed| typed.node);
        }
        let typed = self.typed(value, context)?;
        self.coerce(typed, wanted, context)
    }

    pub(super) fn printed_card(&mut self, at: Span, card: u32) -> Option<Typed> {
        let name = self.name_node(at, card)?;
        Some(Typed { node: self.apply(at, Op::Card, [name])?, is: Type::Cards, at })
    }

    pub(super) fn typed(&mut self, value: &Value, context: Context) -> Option<Typed> {
        match &value.data {
            Data::Number(thousandths) => self.literal(value.at, *thousandths),
            Data::Flag(flag) => self.truth(value.at, *flag),
            Data::Text { text, .. } => match syntax::parse(text) {
                Ok(parsed) => self.walk(value, &parsed, context),
                Err(fault) => self.fail(value.part(&fault.at), fault.message),
            },
            _ => self.mismatch(value, "a number, or an expression in quotes"),
        }
    }

    pub(super) fn truth(&mut self, at: Span, flag: bool) -> Option<Typed> {
        Some(Typed { node: self.constant(at, flag.into())?, is: Type::Condition, at })
    }

    pub(super) fn literal(&mut self, at: Span, thousandths: i64) -> Option<Typed> {
        let (number, is) = match thousandths % 1_000 {
            0 => (thousandths / 1_000, Type::Number),
            _ => (thousandths, Type::Decimal),
        };
        Some(Typed { node: self.bounded_constant(at, number)?, is, at })
    }

    fn bounded_constant(&mut self, at: Span, number: i64) -> Option<u32> {
        if number.abs() > i64::from(MAX_NUMBER) {
            return self
                .fail(at, format!("a length or a decimal may be {} at most", MAX_NUMBER / 1_000));
        }
        self.constant(at, number as i32)
    }

    pub(super) fn walk(
        &mut self,
        source: &Value,
        parsed: &Expression,
        context: Context,
    ) -> Option<Typed> {
        let at = source.part(&parsed.at);
        let typed = self.nested(at, |builder| match &parsed.form {
            Form::Number(thousandths) => builder.literal(at, *thousandths),
            Form::Word { receiver, name, args } => {
                builder.word(source, at, receiver.as_deref(), name, args, context)
            }
            Form::Named(name, body) => builder.named_member(source, at, name, body, context),
            Form::Not(operand) => {
                let operand = builder.walk(source, operand, context)?;
                let operand = builder.coerce(operand, Type::Condition, context)?;
                Some(Typed {
                    node: builder.apply(at, Op::Not, [operand])?,
                    is: Type::Condition,
                    at,
                })
            }
            Form::Filter(parts) => {
                let set = builder.walk(source, &parts[0], context);
                let condition = builder.walk(source, &parts[1], context.filter());
                builder.warn_of_filter(set?, condition?);
                builder.filter(set?, condition?, context)
            }
            Form::Binary(operator, sides) => {
                let [left, right] = [0, 1].map(|side| builder.walk(source, &sides[side], context));
                builder.binary(at, operator, left?, right?, context)
            }
        })?;
        self.map_expression(source, parsed, typed);
        Some(typed)
    }

    pub(super) fn filter(
        &mut self,
        set: Typed,
        condition: Typed,
        context: Context,
    ) -> Option<Typed> {
        let args = [
            self.coerce(set, Type::Cards, context)?,
            self.coerce(condition, Type::Condition, context.filter())?,
        ];
        Some(Typed { node: self.apply(set.at, Op::Filter, args)?, ..set })
    }

    /// `it` inside a filter, and `self` elsewhere.
    pub(super) fn subject(&mut self, at: Span, context: Context) -> Option<u32> {
        self.apply(at, if context.in_filter { Op::It } else { Op::This }, [])
    }

    pub(super) fn coerce(&mut self, typed: Typed, wanted: Type, context: Context) -> Option<u32> {
        use Type::{Cards, Condition, Decimal, Number, Place, Seats, Set};
        let Typed { node, is, at } = typed;
        match (is, wanted) {
            _ if is == wanted => Some(node),
            (Number | Condition, Number | Condition) | (Seats, Set) | (Set | Seats, Cards) => {
                Some(node)
            }
            (Number | Condition, Decimal) => self.times_thousand(at, node),
            // Among more than two seats, a choice may pick several, and `owner` gives only one.
            (Set, Seats) if self.has_seatings() && self.may_hold_seats(node) => Some(node),
            (Set, Seats) if self.may_hold_seats(node) => self.apply(at, Op::Owner, [node]),
            (Set | Seats, Place) => self.apply(at, Op::PositionOf, [node]),
            // In a filter, `foes[wolf]` and `foes[neighbours]` ask about the member.
            (Set | Seats | Cards, Condition) if context.in_filter => {
                self.warn_of_inner_filter(typed, context);
                let it = self.subject(at, context)?;
                self.apply(at, if is == Cards { Op::Is } else { Op::In }, [it, node])
            }
            (Set | Seats, Condition) => self.apply(at, Op::Any, [node]),
            _ => self.fail(
                at,
                format!("expected {} here, and this gives {}", described(wanted), described(is)),
            ),
        }
    }

    /// Whether a set that is not known to be of seats may be, as `chosen` is after a choice of one.
    fn may_hold_seats(&self, node: u32) -> bool {
        use Op::*;
        let node = &self.out.nodes[node as usize];
        match node.op() {
            It | Each | Chosen | Offered | EventTarget | Remembered | Local | NoMembers => true,
            Filter | Without | Union | OrElse | Random | Highest | Lowest | First | Newest => {
                self.may_hold_seats(node.args[0])
            }
            Bind => self.may_hold_seats(node.args[2]),
            other => other.word().is_some_and(|word| word.gives == Type::Seats),
        }
    }

    /// A set, or the members of each set in a list.
    pub(super) fn set_or_list(&mut self, value: &Value, context: Context) -> Option<u32> {
        let sets: Vec<_> =
            value.items().iter().map(|item| self.expression(item, Type::Cards, context)).collect();
        self.joined(value.at, Op::Union, &sets.into_iter().collect::<Option<Vec<_>>>()?)
    }

    /// Joins the nodes in halves, so that a long list does not nest deeply.
    fn joined(&mut self, at: Span, op: Op, nodes: &[u32]) -> Option<u32> {
        if nodes.len() < 2 {
            return Some(nodes.first().copied().unwrap_or(0));
        }
        let (left, right) = nodes.split_at(nodes.len() / 2);
        let halves = [self.joined(at, op, left)?, self.joined(at, op, right)?];
        self.apply(at, op, halves)
    }

    fn times_thousand(&mut self, at: Span, node: u32) -> Option<u32> {
        let held = &self.out.nodes[node as usize];
        if held.op() == Op::Number {
            return self.bounded_constant(at, i64::from(held.value) * 1_000);
        }
        let thousand = self.constant(at, 1_000)?;
        self.apply(at, Op::Multiply, [node, thousand])
    }

    fn both(&mut self, sides: [Typed; 2], wanted: Type, context: Context) -> Option<[u32; 2]> {
        let [left, right] = sides.map(|side| self.coerce(side, wanted, context));
        Some([left?, right?])
    }

    fn binary(
        &mut self,
        at: Span,
        operator: &str,
        left: Typed,
        right: Typed,
        context: Context,
    ) -> Option<Typed> {
        let sides = [left, right];
        let nothing =
            sides.iter().position(|side| self.out.nodes[side.node as usize].op() == Op::NoMembers);
        let other = nothing.map(|index| sides[1 - index]).filter(|other| other.is_set());
        if let (Some(other), "==" | "!=") = (other, operator) {
            // `==` compares the first members of sets, and an empty set has none.
            let any = self.apply(at, Op::Any, [other.node])?;
            let node = if operator == "==" { self.apply(at, Op::Not, [any])? } else { any };
            return Some(Typed { node, is: Type::Condition, at });
        }
        // `nothing` is of the same sort as the set beside it.
        let sides @ [left, right] =
            sides.map(|side| Typed { is: other.unwrap_or(side).is, ..side });
        let is_decimal = sides.map(|side| side.is == Type::Decimal);
        let number = if is_decimal.contains(&true) { Type::Decimal } else { Type::Number };
        let set = if left.is == right.is { left.is } else { Type::Set };
        let same = if right.is == Type::Cards { Op::Is } else { Op::Same };
        let (op, operands, is) = match operator {
            "and" => (Op::And, Type::Condition, Type::Condition),
            "or" => (Op::Or, Type::Condition, Type::Condition),
            "in" if right.is == Type::Cards => (Op::Is, Type::Cards, Type::Condition),
            "in" => (Op::In, Type::Set, Type::Condition),
            "==" | "!=" if left.is == Type::Cards => (Op::Is, Type::Cards, Type::Condition),
            "==" | "!=" if left.is_set() => (same, Type::Cards, Type::Condition),
            "==" | "!=" => (Op::Equal, number, Type::Condition),
            "<" | ">" | "<=" | ">=" => (Op::Less, number, Type::Condition),
            "+" if left.is_set() => (Op::Union, set, set),
            "-" if left.is_set() => (Op::Without, set, set),
            "+" => (Op::Add, number, number),
            "-" => (Op::Subtract, number, number),
            "%" => (Op::Remainder, number, number),
            "/" if is_decimal[1] => (Op::Divide, Type::Decimal, Type::Number),
            "*" if is_decimal == [true; 2] => {
                return self.fail(at, "one side of `*` must be a whole number");
            }
            _ => {
                // A decimal times or over a whole number is a decimal, with no scaling.
                let sides = sides.map(|side| Typed {
                    is: if side.is == number { Type::Number } else { side.is },
                    ..side
                });
                let args = self.both(sides, Type::Number, context)?;
                let op = if operator == "*" { Op::Multiply } else { Op::Divide };
                return Some(Typed { node: self.apply(at, op, args)?, is: number, at });
            }
        };
        let mut args = self.both(sides, operands, context)?;
        if matches!(operator, ">" | "<=") {
            args.reverse();
        }
        let mut node = self.apply(at, op, args)?;
        if matches!(operator, "!=" | "<=" | ">=") {
            node = self.apply(at, Op::Not, [node])?;
        }
        Some(Typed { node, is, at })
    }

    /// A table of stats or resources, each with a number.
    pub(super) fn amounts(&mut self, value: &Value, names: Names, context: Context) -> Option<u32> {
        let mut args = Vec::new();
        for (name, amount) in self.entries(value) {
            let index = self.resolve(amount.key_at, name, names);
            args.push(index.and_then(|index| self.name_node(amount.at, index)));
            args.push(self.expression(amount, Type::Number, context));
        }
        self.apply(value.at, Op::Amounts, args.into_iter().collect::<Option<Vec<_>>>()?)
    }
}
