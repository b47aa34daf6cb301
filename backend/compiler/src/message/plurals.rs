//! Which numbers take which form in a language, by the Unicode CLDR's rules.

use carom_protocol::PluralForm;
use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRules};

use super::{Fault, Form, Name};

/// A [`PluralForm`] lists the numbers below this, and every other number counts as one of them.
const LISTED: u32 = 200;
/// The highest `N` in `=N`. From 100 on, a listed number stands for many.
pub(super) const MAX_EXACT: u32 = 99;

pub(super) const CATEGORIES: [(&str, PluralCategory); 6] = [
    ("zero", PluralCategory::Zero),
    ("one", PluralCategory::One),
    ("two", PluralCategory::Two),
    ("few", PluralCategory::Few),
    ("many", PluralCategory::Many),
    ("other", PluralCategory::Other),
];

/// What stands before a form's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selector {
    Exactly(u32),
    Category(PluralCategory),
}

impl Selector {
    pub const OTHER: Self = Self::Category(PluralCategory::Other);
}

/// One language's rules.
pub(crate) struct Plurals {
    tag: String,
    /// The category of each listed number.
    of_numbers: Vec<PluralCategory>,
    /// With those that only fractions or millions take.
    categories: Vec<PluralCategory>,
}

impl Plurals {
    /// `None` if this is no language tag. A language that the CLDR lacks has only `other`.
    pub fn of(tag: &str) -> Option<Self> {
        let rules = PluralRules::try_new_cardinal(Locale::try_from_str(tag).ok()?.into()).ok()?;
        Some(Self {
            tag: tag.to_owned(),
            of_numbers: (0..LISTED).map(|number| rules.category_for(number)).collect(),
            categories: rules.categories().collect(),
        })
    }

    /// The numbers for which each form is shown. An exact number wins over a category, and `other`
    /// takes all that is left.
    pub(super) fn numbers_of(&self, forms: &[Form]) -> Vec<PluralForm> {
        let form_with = |selector| forms.iter().position(|form| form.selector == selector);
        let mut lists = vec![PluralForm::default(); forms.len()];
        for (number, &category) in (0..).zip(&self.of_numbers) {
            let form = form_with(Selector::Exactly(number))
                .or_else(|| form_with(Selector::Category(category)))
                .unwrap_or(forms.len() - 1);
            lists[form].numbers.push(number);
        }
        lists
    }

    pub(super) fn check(&self, name: &Name, forms: &[Form]) -> Vec<Fault> {
        let (tag, mut warnings) = (&self.tag, Vec::new());
        let form_with = |selector| forms.iter().find(|form| form.selector == selector);
        for (word, category) in CATEGORIES {
            let mut numbers = (0..LISTED).filter(|&number| {
                self.of_numbers[number as usize] == category
                    && form_with(Selector::Exactly(number)).is_none()
            });
            match (form_with(Selector::Category(category)), numbers.next()) {
                (None, Some(number)) => warnings.push(Fault {
                    at: name.at.clone(),
                    message: format!(
                        "the language `{tag}` needs the form `{word}` here, such as for {number}"
                    ),
                }),
                (Some(form), _) if !self.categories.contains(&category) => {
                    let advice = match category {
                        PluralCategory::Zero => "; for just 0, write `=0`",
                        PluralCategory::One => "; for just 1, write `=1`",
                        PluralCategory::Two => "; for just 2, write `=2`",
                        _ => "",
                    };
                    warnings.push(Fault {
                        at: form.selector_at.clone(),
                        message: format!(
                            "the language `{tag}` has no form `{word}`, so this is never shown{advice}"
                        ),
                    });
                }
                _ => {}
            }
        }
        warnings
    }
}
