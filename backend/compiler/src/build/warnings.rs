//! Text that compiles, but does not do what its designer probably meant. A warning never changes
//! the compiled ruleset, so whatever an earlier release accepted keeps its hash.

use carom_rules::compiled::Card;

use super::{Builder, fields::Fields};
use crate::document::{Data, Value};

impl Builder<'_> {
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
