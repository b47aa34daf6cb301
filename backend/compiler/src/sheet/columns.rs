//! The columns that a sheet may have, and how each one's cells are read.

use std::collections::BTreeMap;

use super::{
    cells::{as_name, check_undamaged},
    numbers,
};
use crate::{
    document::{Data, Value},
    errors::Span,
    keys::{self, Key, Shape},
};

/// A key of a card, or of one of a card's tables.
#[derive(Clone)]
pub(super) struct Column {
    /// The key's path, with a dot after a table's name, as in `body.radius`.
    pub path: String,
    pub shape: Shape,
}

pub(super) struct Columns {
    /// Every column that a sheet may have. The stats and the costs come first.
    known: Vec<Column>,
    /// How many of `known` are stats and costs.
    numbers: usize,
    /// The index in `known` of the first column that a header, as a name, may mean.
    by_name: BTreeMap<String, usize>,
    has_values: bool,
}

/// The names that a list at the top of the ruleset declares.
fn declared<'v>(root: &'v Value, key: &str) -> impl Iterator<Item = &'v str> + use<'v> {
    root.get(key).into_iter().flat_map(Value::items).filter_map(Value::as_text)
}

impl Columns {
    pub fn of(root: &Value) -> Self {
        let whole = |path: String| Column { path, shape: Shape::Whole };
        let mut known: Vec<_> = declared(root, "stats").map(|it| whole(it.to_owned())).collect();
        if let Some(Value { data: Data::Table(resources), .. }) = root.get("resources") {
            let path =
                |name| if resources.len() == 1 { "cost".into() } else { format!("cost.{name}") };
            known.extend(resources.keys().map(|name| whole(path(name))));
        }
        let numbers = known.len();
        let plain = |prefix: &str, key: &Key| {
            use Shape::{Decimal, Flag, List, Name, NameOr, OneOf, Text, Whole};
            matches!(
                key.shape,
                Text | Name | NameOr(_) | OneOf(_) | Flag | Whole | Decimal | List(Name)
            )
            .then(|| Column { path: format!("{prefix}{}", key.name), shape: key.shape })
        };
        let card_keys = keys::CARD.keys().filter(|key| !keys::LATER_CARD_KEYS.contains(&key.name));
        known.extend(card_keys.filter_map(|key| plain("", key)));
        known.extend(keys::BODY.keys().filter_map(|key| plain("body.", key)));
        // Release 0.1.0 ignored these columns, and refused the keys that bring them.
        let value = |name| Column { path: format!("values.{name}"), shape: Shape::Expression };
        known.extend(declared(root, "values").map(value));
        if root.get("sets").is_some() {
            known.push(Column { path: "set".to_owned(), shape: Shape::Name });
        }
        let by_name =
            known.iter().enumerate().rev().map(|(at, it)| (it.path.replace('.', "_"), at));
        let has_values = root.get("values").is_some();
        Self { by_name: by_name.collect(), known, numbers, has_values }
    }

    pub fn find(&self, header: &str) -> Option<Column> {
        let name = as_name(header);
        if let Some(&index) = self.by_name.get(&name) {
            return Some(self.known[index].clone());
        }
        let (table, key) = name.split_once('_')?;
        let shape = match table {
            "attributes" => Shape::Text,
            "cost" if header.contains('.') => Shape::Whole,
            "values" if self.has_values && header.contains('.') => Shape::Expression,
            _ => return None,
        };
        Some(Column { path: format!("{table}.{key}"), shape })
    }

    /// The column that an unknown header, such as `helth`, `radius` or `Cost (mana)`, was probably
    /// meant to be.
    pub fn near(&self, header: &str) -> Option<String> {
        let name = as_name(header);
        let stem = name.split(['(', '[', ':']).next().unwrap_or_default().trim_end_matches('_');
        let paths = self.known.iter().map(|column| column.path.as_str());
        let part = paths.clone().find(|path| path.split('.').any(|part| part == stem));
        part.map(str::to_owned).or_else(|| crate::errors::nearest(stem, paths))
    }

    /// The paths of the columns of stats and costs.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.known[..self.numbers].iter().map(|column| column.path.as_str())
    }
}

impl Column {
    pub fn holds_numbers(&self) -> bool {
        matches!(self.shape, Shape::Whole | Shape::Decimal | Shape::Expression)
    }

    pub fn read(&self, cell: &str, at: Span, decimal_mark: Option<char>) -> Result<Data, String> {
        check_undamaged(cell)?;
        let text = |text: String| Data::Text { text, verbatim: false };
        Ok(match (self.shape, cell.strip_suffix('%')) {
            (Shape::Decimal, Some(percent)) => match numbers::read(percent.trim(), decimal_mark)? {
                number if number % 100 == 0 => Data::Number(number / 100),
                _ => return Err("a percentage may have one decimal place at most".to_owned()),
            },
            (Shape::Whole | Shape::Decimal, _) => Data::Number(numbers::read(cell, decimal_mark)?),
            (Shape::Expression, _) => match numbers::read(cell, decimal_mark) {
                Ok(number) => Data::Number(number),
                // With no letter, `1/2` or `3-4` is more likely a date than arithmetic.
                Err(_) if cell.contains(char::is_alphabetic) => text(cell.to_owned()),
                Err(fault) => return Err(fault),
            },
            (Shape::Flag, _) => match cell.to_lowercase().as_str() {
                "true" | "yes" | "1" => Data::Flag(true),
                "false" | "no" | "0" => Data::Flag(false),
                _ => return Err("expected true or false here".to_owned()),
            },
            (Shape::List(_), _) => {
                let names =
                    cell.split([',', ';', '|', '\n']).map(as_name).filter(|it| !it.is_empty());
                Data::List(names.map(|name| Value { at, key_at: at, data: text(name) }).collect())
            }
            (Shape::Text, _) => text(cell.to_owned()),
            _ => text(as_name(cell)),
        })
    }
}
