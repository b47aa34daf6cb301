//! The effects that wrap the rest of their table.

use carom_rules::compiled::{EventName, Names, Op, Type, Word};

use super::{
    Builder, Context,
    effects::{Rest, take},
    expressions::Typed,
    locals::Outer,
    triggers::{Subjects, about_key},
};
use crate::{document::Value, errors::Span};

/// Outermost first.
pub(super) const WRAPPERS: [Op; 7] =
    [Op::If, Op::Let, Op::ForEach, Op::Repeat, Op::After, Op::AtNext, Op::Cue];

impl Builder<'_> {
    /// `lead` is the value of the wrapper's own key, and `also` is as for [`Self::effect_table`].
    pub(super) fn wrapper(
        &mut self,
        at: Span,
        word: &Word,
        lead: &Value,
        mut rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Option<u32> {
        match word.op {
            Op::Let => return self.let_values(at, lead, rest, also, context),
            Op::AtNext => return self.at_next(at, lead, rest, also, context),
            _ => {}
        }
        let mut args = vec![self.first_argument(word, lead, context)];
        let otherwise = (word.op == Op::If).then(|| take(&mut rest, "else"));
        let inner = match word.op {
            Op::ForEach => Context { each: true, ..context },
            // The event that a `before` trigger was looking at is over by then.
            Op::After => Context { before: None, ..context },
            _ => context,
        };
        let is_lone_cue = word.op == Op::Cue && rest.is_empty();
        args.push(if is_lone_cue { Some(0) } else { self.effect_table(at, rest, also, inner) });
        args.extend(otherwise.map(|value| value.map_or(Some(0), |it| self.effect(it, context))));
        self.apply(at, word.op, args.into_iter().collect::<Option<Vec<_>>>()?)
    }

    fn let_values(
        &mut self,
        at: Span,
        table: &Value,
        rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Option<u32> {
        let (names, values): (Vec<_>, Vec<_>) = self.entries(table).into_iter().unzip();
        for (name, value) in names.iter().zip(&values) {
            self.check_local_name(value.key_at, name);
        }
        let value = |builder: &mut Self, index: usize| builder.typed(values[index], context);
        let body = |builder: &mut Self| {
            let node = builder.effect_table(at, rest, also, context)?;
            Some(Typed { node, is: Type::Effect, at })
        };
        self.with_locals(table.key_at, &names, Outer::Seen, value, body).map(|typed| typed.node)
    }

    fn at_next(
        &mut self,
        at: Span,
        lead: &Value,
        mut rest: Rest,
        also: &[&str],
        context: Context,
    ) -> Option<u32> {
        let name = EventName::from_index(self.named(Some(lead), Names::Event)?);
        let event = name.event();
        let subjects = Subjects { of: take(&mut rest, "of"), by: take(&mut rest, "by") };
        let about = about_key(event).and_then(|key| take(&mut rest, key));
        let within = take(&mut rest, "within");

        let body = Context { event: true, before: None, ..context };
        let usual = if context.of_seat || event.is_of_seat() { "mine" } else { "self" };
        let conditions = self.subject_conditions(lead.at, event, subjects, Some(usual), body);
        let also = [also, &["of", "by", "within"], about_key(event).as_slice()].concat();
        let args = [
            self.name_node(lead.at, name.index()),
            self.effect_table(at, rest, &also, body),
            self.all_of(lead.at, conditions),
            about.map_or(Some(0), |value| {
                let index = self.about(event, value)?;
                self.constant(value.at, index as i32)
            }),
            within.map_or(Some(0), |turns| self.expression(turns, Type::Number, context)),
        ];
        self.apply(at, Op::AtNext, args.into_iter().collect::<Option<Vec<_>>>()?)
    }
}
