//! The printed number of an expression: what it gives when the stats, costs, tags and kinds of
//! `self` and of named cards are as printed, and every other word gives 0.

use carom_rules::{
    compiled::{Node, Op},
    limits::MAX_NUMBER,
};

use super::{Builder, fields::Fields};
use crate::document::{Data, Value};

#[derive(Clone, Copy)]
pub(super) struct Printed {
    /// `None` if the expression reads `self`, and no card was given for that.
    pub number: Option<i32>,
    /// Whether the expression gives this number in every state of every match.
    is_fixed: bool,
}

impl Printed {
    pub fn fixed(self) -> Option<i32> {
        if self.is_fixed { self.number } else { None }
    }
}

impl<'a> Builder<'a> {
    /// `card` is what `self` is.
    pub(super) fn printed(&self, node: u32, card: Option<Fields<'a>>) -> Printed {
        let mut reader =
            Reader { builder: self, card, locals: Vec::new(), is_fixed: true, lacks_card: false };
        let number = reader.number(node) as i32;
        Printed { number: (!reader.lacks_card).then_some(number), is_fixed: reader.is_fixed }
    }
}

/// What a node is known to give outside a match.
#[derive(Clone, Copy)]
enum Known<'a> {
    Number(i64),
    Card(Fields<'a>),
    Nothing,
}

struct Reader<'b, 'a> {
    builder: &'b Builder<'a>,
    card: Option<Fields<'a>>,
    /// The named values, innermost last.
    locals: Vec<(usize, Known<'a>)>,
    is_fixed: bool,
    lacks_card: bool,
}

impl<'a> Reader<'_, 'a> {
    fn number(&mut self, node: u32) -> i64 {
        let most = i64::from(MAX_NUMBER);
        if let Known::Number(number) = self.read(node) { number.clamp(-most, most) } else { 0 }
    }

    fn read(&mut self, node: u32) -> Known<'a> {
        let builder = self.builder;
        let node = &builder.out.nodes[node as usize];
        match node.op() {
            Op::This => {
                self.is_fixed = false;
                self.lacks_card |= self.card.is_none();
                self.card.map_or(Known::Nothing, Known::Card)
            }
            Op::Card => {
                let card = &builder.out.catalogue.cards[self.name(node, 0)];
                Known::Card(builder.fields_of_card(&card.name))
            }
            Op::Local => {
                let local = self.locals.iter().rfind(|(name, _)| *name == self.name(node, 0));
                local.map_or(Known::Nothing, |&(_, known)| known)
            }
            Op::Bind => {
                let value = self.read(node.args[1]);
                self.locals.push((self.name(node, 0), value));
                let body = self.read(node.args[2]);
                self.locals.pop();
                body
            }
            Op::Stat | Op::Tagged | Op::OfKind => match self.read(node.args[0]) {
                Known::Card(card) => Known::Number(self.property(node, card)),
                _ => Known::Nothing,
            },
            _ => self.arithmetic(node).map_or_else(
                || {
                    self.is_fixed = false;
                    Known::Nothing
                },
                Known::Number,
            ),
        }
    }

    /// `None` for a word that reads the match.
    fn arithmetic(&mut self, node: &Node) -> Option<i64> {
        let mut arg = |index: usize| self.number(node.args[index]);
        Some(match node.op() {
            Op::Number => node.value.into(),
            Op::Add => arg(0) + arg(1),
            Op::Subtract => arg(0) - arg(1),
            Op::Multiply => arg(0) * arg(1),
            Op::Divide => arg(0).checked_div(arg(1)).unwrap_or(0),
            Op::Remainder => arg(0).checked_rem(arg(1)).unwrap_or(0),
            Op::Min => arg(0).min(arg(1)),
            Op::Max => arg(0).max(arg(1)),
            Op::Abs => arg(0).abs(),
            Op::Equal => (arg(0) == arg(1)).into(),
            Op::Less => (arg(0) < arg(1)).into(),
            Op::Not => (arg(0) == 0).into(),
            Op::And => (arg(0) != 0 && arg(1) != 0).into(),
            Op::Or => (arg(0) != 0 || arg(1) != 0).into(),
            Op::Either if arg(0) != 0 => arg(1),
            Op::Either => arg(2),
            Op::WithoutAuras => arg(0),
            _ => return None,
        })
    }

    /// Cards are read from the document, since a value may name one that is built later.
    fn property(&self, node: &Node, card: Fields) -> i64 {
        let (catalogue, index) = (&self.builder.out.catalogue, self.name(node, 1));
        let is = |value: &Value, name: &str| value.as_text() == Some(name);
        let written = match (node.op(), index.checked_sub(catalogue.stats.len())) {
            (Op::Tagged, _) => {
                let mut tags = card.items("tags").chain(card.items("keywords"));
                return tags.any(|tag| is(tag, &catalogue.tags[index])).into();
            }
            (Op::OfKind, _) => {
                return card
                    .get("kind")
                    .is_some_and(|it| is(it, &self.builder.kinds[index]))
                    .into();
            }
            (_, None) => card.get(&catalogue.stats[index]),
            (_, Some(resource)) => card
                .get("cost")
                .map(|cost| cost.get(&catalogue.resources[resource]).unwrap_or(cost)),
        };
        match written {
            Some(Value { data: Data::Number(thousandths), .. }) => thousandths / 1_000,
            _ => 0,
        }
    }

    /// The index that the node's argument, an [`Op::Name`], holds.
    fn name(&self, node: &Node, arg: usize) -> usize {
        self.builder.out.nodes[node.args[arg] as usize].value as usize
    }
}
