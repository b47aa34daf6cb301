//! Reads plain values, and reports those of the wrong shape.

use std::ops::RangeInclusive;

use carom_protocol::Point;
use unicode_normalization::UnicodeNormalization;

use super::Builder;
use crate::{
    document::{Data, Value},
    errors::Span,
    keys::{OwnKeys, Section},
    limits::{MAX_NAME_BYTES, MAX_TEXT_BYTES},
    number::written,
};

/// Each method takes a value that may be absent, and returns `None` if it is absent or wrong.
impl Builder<'_> {
    pub(super) fn mismatch<T>(&mut self, value: &Value, wanted: &str) -> Option<T> {
        self.fail(value.at, format!("expected {wanted} here, and this is {}", value.described()))
    }

    pub(super) fn entries<'v>(
        &mut self,
        value: impl Into<Option<&'v Value>>,
    ) -> Vec<(&'v str, &'v Value)> {
        match value.into() {
            Some(Value { data: Data::Table(table), .. }) => {
                table.iter().map(|(key, value)| (key.as_str(), value)).collect()
            }
            Some(other) => self.mismatch(other, "a table").unwrap_or_default(),
            None => Vec::new(),
        }
    }

    pub(super) fn check_keys(&mut self, value: &Value, section: &Section) {
        let entries = self.entries(value);
        let catalogue = &self.out.catalogue;
        let own: Vec<&str> = match section.own_keys {
            OwnKeys::None => Vec::new(),
            OwnKeys::Stats => catalogue.stats.iter().map(String::as_str).collect(),
            OwnKeys::Zones => catalogue.zones.iter().map(|zone| zone.name.as_str()).collect(),
        };
        let known = section.keys().map(|key| key.name).chain(own.iter().copied());
        for (key, value) in entries {
            if known.clone().all(|known| known != key) {
                self.report.unknown(
                    value.key_at,
                    &format!("{} key", section.name),
                    key,
                    known.clone(),
                );
            }
        }
    }

    /// Checks a table's keys against the section, and returns a way to look them up.
    pub(super) fn section<'v>(
        &mut self,
        value: impl Into<Option<&'v Value>> + 'v,
        section: &Section,
    ) -> Fields<'v> {
        let value = value.into();
        if let Some(value) = value {
            self.check_keys(value, section);
        }
        Fields { own: value, inherited: None }
    }

    pub(super) fn required<'v>(&mut self, table: &'v Value, key: &str) -> Option<&'v Value> {
        let is_table = matches!(table.data, Data::Table(_));
        if is_table && table.get(key).is_none() {
            self.report.error(table.key_at, format!("this needs the key `{key}`"));
        }
        table.get(key)
    }

    pub(super) fn text(&mut self, value: Option<&Value>) -> Option<String> {
        let value = value?;
        let text = value.as_text().or_else(|| self.mismatch(value, "text in quotes"))?;
        if text.len() > MAX_TEXT_BYTES || text.contains('\0') {
            return self.fail(
                value.at,
                format!("text may have {MAX_TEXT_BYTES} bytes at most, and no NUL"),
            );
        }
        // Normalise the text, because macOS may type an accent as a character of its own.
        Some(text.nfc().collect())
    }

    pub(super) fn check_name(&mut self, at: Span, name: &str) {
        let is_plain =
            |letter: u8| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == b'_';
        let starts_well = name.starts_with(|letter: char| letter.is_ascii_lowercase());
        if !starts_well || !name.bytes().all(is_plain) || name.len() > MAX_NAME_BYTES {
            let rule = format!(
                "a name starts with a to z, goes on with those, digits and _, and has {MAX_NAME_BYTES} at most"
            );
            self.report.error(at, rule);
        }
    }

    pub(super) fn flag(&mut self, value: Option<&Value>) -> Option<bool> {
        match value?.data {
            Data::Flag(flag) => Some(flag),
            _ => self.mismatch(value?, "true or false"),
        }
    }

    pub(super) fn whole(
        &mut self,
        value: Option<&Value>,
        range: RangeInclusive<i32>,
    ) -> Option<i32> {
        let value = value?;
        let Data::Number(thousandths) = value.data else {
            return self.mismatch(value, "a whole number");
        };
        let whole = (thousandths / 1_000) as i32;
        if thousandths % 1_000 != 0 || !range.contains(&whole) {
            return self.fail(
                value.at,
                format!("expected a whole number from {} to {}", range.start(), range.end()),
            );
        }
        Some(whole)
    }

    pub(super) fn count(
        &mut self,
        value: Option<&Value>,
        range: RangeInclusive<u32>,
    ) -> Option<u32> {
        self.whole(value, *range.start() as i32..=*range.end() as i32).map(i32::cast_unsigned)
    }

    /// Reads a decimal. The range and the result are in thousandths.
    pub(super) fn decimal(
        &mut self,
        value: Option<&Value>,
        range: RangeInclusive<i32>,
    ) -> Option<i32> {
        let value = value?;
        let Data::Number(thousandths) = value.data else { return self.mismatch(value, "a number") };
        i32::try_from(thousandths).ok().filter(|number| range.contains(number)).or_else(|| {
            let (least, most) = (written(*range.start()), written(*range.end()));
            self.fail(value.at, format!("expected a number from {least} to {most}"))
        })
    }

    pub(super) fn pair<'v>(&mut self, value: Option<&'v Value>) -> Option<[Option<&'v Value>; 2]> {
        match value?.items() {
            [first, second] => Some([Some(first), Some(second)]),
            _ => self.fail(value?.at, "expected two numbers here, as in `[1, 2]`"),
        }
    }

    pub(super) fn point(
        &mut self,
        value: Option<&Value>,
        range: RangeInclusive<i32>,
    ) -> Option<Point> {
        let [x, y] = self.pair(value)?.map(|side| self.decimal(side, range.clone()));
        Some(Point { x: x?, y: y? })
    }

    /// Reads a lower and an upper bound, in that order.
    pub(super) fn bounds(
        &mut self,
        value: Option<&Value>,
        range: RangeInclusive<i32>,
    ) -> Option<(i32, i32)> {
        let [least, most] = self.pair(value)?;
        let least = self.whole(least, range.clone())?;
        Some((least, self.whole(most, least..=*range.end())?))
    }

    /// Reads a number, or a lower and an upper bound.
    pub(super) fn whole_or_bounds(
        &mut self,
        value: Option<&Value>,
        range: RangeInclusive<i32>,
    ) -> Option<(i32, i32)> {
        match value?.data {
            Data::List(_) => self.bounds(value, range),
            _ => self.whole(value, range).map(|number| (number, number)),
        }
    }

    /// Reads one of a few settings, all of which an error lists.
    pub(super) fn switch(
        &mut self,
        value: Option<&Value>,
        settings: &[&'static str],
    ) -> Option<&'static str> {
        let (last, others) = settings.split_last()?;
        let what = format!("setting (there are `{}` and `{last}`):", others.join("`, `"));
        self.one_of(value, &what, settings).map(|at| settings[at as usize])
    }

    /// The index in `known` of the name that a value holds.
    pub(super) fn one_of(
        &mut self,
        value: Option<&Value>,
        what: &str,
        known: &[impl AsRef<str>],
    ) -> Option<u32> {
        let value = value?;
        let name = value.as_text().or_else(|| self.mismatch(value, "a name in quotes"))?;
        self.index_of(value.at, name, what, known)
    }

    pub(super) fn index_of(
        &mut self,
        at: Span,
        name: &str,
        what: &str,
        known: &[impl AsRef<str>],
    ) -> Option<u32> {
        let index = known.iter().position(|known| known.as_ref() == name);
        if index.is_none() {
            self.report.unknown(at, what, name, known.iter().map(AsRef::as_ref));
        }
        index.map(|index| index as u32)
    }

    /// Cuts a list down to its limit, and reports that at the first item too many.
    pub(super) fn limit<T>(
        &mut self,
        items: &mut Vec<T>,
        most: usize,
        what: &str,
        at: impl Fn(&T) -> Span,
    ) {
        if let Some(extra) = items.get(most) {
            self.report.error(at(extra), format!("there may be {most} {what} at most"));
            items.truncate(most);
        }
    }
}

/// A table that may be absent, with a second table from which it inherits the keys that it leaves
/// out.
#[derive(Clone, Copy)]
pub(super) struct Fields<'v> {
    pub own: Option<&'v Value>,
    pub inherited: Option<&'v Value>,
}

impl<'v> Fields<'v> {
    pub fn get(self, key: &str) -> Option<&'v Value> {
        self.both(key).next()
    }

    /// The key's value in each of the two tables, the own one first.
    pub fn both(self, key: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
        [self.own, self.inherited].map(|table| table?.get(key)).into_iter().flatten()
    }

    /// The items of a list, from both tables.
    pub fn items(self, key: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
        self.both(key).flat_map(Value::items)
    }

    /// The own table laid over the inherited one, key by key.
    pub fn overlaid(self) -> Option<Value> {
        let mut merged = self.own.or(self.inherited)?.clone();
        if let (Data::Table(own), Some(Value { data: Data::Table(inherited), .. })) =
            (&mut merged.data, self.inherited)
        {
            for (key, value) in inherited {
                own.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
        Some(merged)
    }

    /// The table under a key, inheriting key by key.
    pub fn inner(self, key: &str) -> Self {
        let [own, inherited] = [self.own, self.inherited].map(|table| table?.get(key));
        Self { own, inherited }
    }
}
