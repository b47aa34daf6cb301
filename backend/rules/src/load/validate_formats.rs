//! Checks a decoded ruleset's formats.

use super::validate::{Checked, ensure};
use crate::{
    compiled::Compiled,
    limits::{MAX_FORMATS, MAX_SETS},
};

impl Compiled {
    pub(super) fn check_formats(&self) -> Checked {
        let (formats, default) = (&self.catalogue.formats, &self.catalogue.default_format);
        ensure(formats.len() <= MAX_FORMATS, "there are too many formats")?;
        for (index, format) in formats.iter().enumerate() {
            let is_new = formats[..index].iter().all(|earlier| earlier.name != format.name);
            ensure(is_new && !format.name.is_empty(), "a format has no name of its own")?;
            ensure(format.sets.len() <= MAX_SETS, "a format has too many sets")?;
            let bans_cards = format.banned.is_sorted_by(|a, b| a < b)
                && format.banned.iter().all(|&card| (card as usize) < self.cards.len());
            ensure(bans_cards, "a format's bans are not cards in ascending order")?;
        }
        let has_default = default.is_empty() || formats.iter().any(|it| it.name == *default);
        ensure(has_default, "the default format is missing")
    }
}
