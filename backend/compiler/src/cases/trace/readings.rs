//! Says what an expression read, in the words in which the designer wrote it.

use carom_rules::{
    compiled::{Node, Op, Type},
    trace::Sight,
};

use crate::{
    cases::{Game, explain::listed},
    errors::Span,
    number::written,
    syntax::{self, Expression, Form},
};

/// A reason names this many values at most.
const MAX_VALUES: usize = 6;

/// Reads the nodes of one trigger, ability or aura.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub game: &'a Game,
    /// All that was written for the trigger, the ability or the aura.
    pub owner: Span,
    pub sight: Sight<'a>,
}

impl<'a> Reader<'a> {
    pub fn node(&self, node: u32) -> &'a Node {
        &self.game.compiled.nodes[node as usize]
    }

    /// The node as it was written, with its type.
    pub fn written(&self, node: u32) -> Option<(String, Type)> {
        let (_, written) = self.game.map.expression(node, self.owner)?;
        let whole = syntax::parse(&written.source).ok()?;
        let part = find(&whole, written.part.start)?;
        Some((crate::quoting::quoted(part), written.value_type))
    }

    /// Where the node was written, if that is inside the owner or in one place only, as in a definition.
    pub fn place(&self, node: u32) -> Option<Span> {
        let (at, _) = self.game.map.expression(node, self.owner)?;
        let is_inside = (self.owner.start..=self.owner.end).contains(&at.start);
        let is_only_place = self.game.map.places_of(node).all(|other| other == at);
        ((at.file == self.owner.file && is_inside) || is_only_place).then_some(at)
    }

    /// Whether the node rolls dice, so that reading it again would not tell what it gave.
    pub fn is_random(&self, node: u32) -> bool {
        // Arguments are earlier nodes, so going downwards meets each node once.
        let mut left = std::collections::BTreeSet::from([node]);
        while let Some(node) = left.pop_last().map(|it| self.node(it)) {
            if matches!(node.op(), Op::Roll | Op::Random) {
                return true;
            }
            left.extend(&node.args);
        }
        false
    }

    pub fn value(&self, node: u32, value_type: Type) -> Option<String> {
        Some(match value_type {
            Type::Place => return None,
            _ if self.is_random(node) => "random".to_owned(),
            Type::Condition => (self.sight.number(node) != 0).to_string(),
            Type::Decimal => written(self.sight.number(node)),
            Type::Number => self.sight.number(node).to_string(),
            _ => listed(&self.sight.members(node)),
        })
    }

    /// Such as "`attack` is 0".
    pub fn reading(&self, node: u32) -> Option<String> {
        let (text, value_type) = self.written(node)?;
        Some(format!("`{text}` is {}", self.value(node, value_type)?))
    }

    /// The first part of an `and` that is false, or else the condition itself.
    pub fn false_part(&self, mut node: u32) -> u32 {
        while self.node(node).op() == Op::And && !self.is_random(node) {
            let sides = &self.node(node).args;
            node = if self.sight.number(sides[0]) == 0 { sides[0] } else { sides[1] };
        }
        node
    }

    /// Why a condition is false, with the values that it read.
    pub fn why_false(&self, condition: u32) -> String {
        let part = self.false_part(condition);
        let mut operands = Vec::new();
        self.gather_operands(part, &mut operands);
        let values =
            operands.into_iter().filter(|&it| it != part).filter_map(|it| self.reading(it));
        let values = values.collect::<Vec<_>>().join(", and ");
        match self.written(part) {
            Some((text, _)) if values.is_empty() => format!("`{text}` is false"),
            Some((text, _)) => format!("`{text}` is false, as {values}"),
            None if values.is_empty() => "it is false".to_owned(),
            None => values,
        }
    }

    /// Why the event's source or target does not pass the condition that an `of` or a `by` made.
    pub fn why_unfit(&self, key: &str, condition: u32) -> String {
        let filter = self.node(condition).args.first().map(|&it| &self.node(it).args[..]);
        let Some(&[who, fits]) = filter else { return self.why_false(condition) };
        // A set as a filter asks whether the member is in it, and only the set was written.
        let wanted = self.written(fits).or_else(|| self.written(*self.node(fits).args.last()?));
        let wanted = wanted.map_or(String::new(), |(text, _)| text);
        let rule = format!("`{key} = \"{wanted}\"`");
        let Some(name) = self.sight.members(who).pop() else {
            return format!("{rule}, and this event has no source");
        };
        let why = Self { sight: self.sight.at_first_of(who), ..*self }.why_false(fits);
        if why == format!("`{wanted}` is false") || why == "it is false" {
            format!("{rule} does not fit {name}")
        } else {
            format!("{rule} does not fit {name}: {why}")
        }
    }

    /// Gathers what a condition compares or joins, leaving out what a reader already knows.
    fn gather_operands(&self, node: u32, operands: &mut Vec<u32>) {
        use Op::*;
        let (op, args) = (self.node(node).op(), &self.node(node).args);
        let is_known = matches!(op, Nothing | Number | Name | Card | Answer | NoMembers | It | Me);
        if is_known || operands.len() == MAX_VALUES || operands.contains(&node) {
            return;
        }
        let value_type = self.written(node).map(|(_, value_type)| value_type);
        let joins = matches!(op, Not | And | Or | Equal | Less | Same | In | Is | Any);
        if joins || value_type.is_none() {
            return args.iter().for_each(|&arg| self.gather_operands(arg, operands));
        }
        operands.push(node);
        // `event.source.unit` is best explained by what the source is.
        if let (Some(Type::Condition), Some(&of)) = (value_type, args.first())
            && self.node(of).op() != This
        {
            self.gather_operands(of, operands);
        }
    }
}

/// The part of an expression whose name or operator starts at this byte.
fn find<'e>(whole: &'e Expression<'e>, start: usize) -> Option<&'e Expression<'e>> {
    if whole.at.start == start {
        return Some(whole);
    }
    match &whole.form {
        Form::Number(_) => None,
        Form::Named(_, inner) | Form::Not(inner) => find(inner, start),
        Form::Filter(parts) | Form::Binary(_, parts) => parts.iter().find_map(|it| find(it, start)),
        Form::Word { receiver, args, .. } => {
            receiver.as_deref().into_iter().chain(args).find_map(|it| find(it, start))
        }
    }
}
