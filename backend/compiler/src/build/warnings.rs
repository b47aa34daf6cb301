//! Text that compiles, but does not do what its designer probably meant. A warning never changes
//! the compiled ruleset, so whatever an earlier release accepted keeps its hash.

use std::collections::BTreeSet;

use carom_rules::compiled::{Card, Op, Type};

use super::{Builder, expressions::Typed, fields::Fields};
use crate::document::{Data, Value};

impl Builder<'_> {
    /// In `seats[gold > 3]` the gold is still that of `me`, so the filter keeps all seats or none.
    pub(super) fn warn_of_filter(&mut self, set: Typed, condition: Typed) {
        if set.is == Type::Seats && !condition.is_set() && !self.reads_member(condition.node) {
            let message = "this is the same for every seat, since a missing seat is `me`; to ask \
                           about the member, write `it.` before the resource or the word";
            self.report.warn(condition.at, message);
        }
    }

    fn reads_member(&self, root: u32) -> bool {
        let (mut open, mut seen) = (vec![root], BTreeSet::new());
        while let Some(index) = open.pop() {
            let node = &self.out.nodes[index as usize];
            if node.op() == Op::It {
                return true;
            }
            open.extend(node.args.iter().filter(|&&arg| seen.insert(arg)));
        }
        false
    }

    pub(super) fn warn_of_card(&mut self, fields: Fields, card: &Card) {
        if card.hero
            && fields.get("bots_only").is_none()
            && let Some(Value { key_at, data: Data::Flag(false), .. }) = fields.get("collectible")
        {
            let message = "`collectible = false` does nothing on a hero, which any deck may name; to \
                           keep a hero from players, write `bots_only = true`";
            self.report.warn(*key_at, message);
        }
    }
}
