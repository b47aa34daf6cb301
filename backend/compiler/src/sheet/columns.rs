//! The columns that a sheet may have, and how each one's cells are read.

use super::numbers;
use crate::{
    document::{Data, Value},
    errors::Span,
    keys::{self, Key, Shape},
};

const SPREADSHEET_ERRORS: [&str; 9] =
    ["#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"];

/// A key of a card, or of one of a card's tables.
#[derive(Clone)]
pub(super) struct Column {
    /// The key's path, with a dot after a table's name, as in `body.radius`.
    pub path: String,
    pub shape: Shape,
}

/// A cell as a name, so that `Powder Keg` is `powder_keg`.
pub(super) fn as_name(cell: &str) -> String {
    let words = cell.split(|letter: char| letter.is_whitespace() || matches!(letter, '-' | '.'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

/// Whether the cell marks a column or a row as the designer's own remark, which is ignored.
pub(super) fn is_remark(cell: &str) -> bool {
    cell.starts_with('#') && !SPREADSHEET_ERRORS.contains(&cell)
}

pub(super) struct Columns {
    /// Every column that a sheet may have. The stats and the costs come first.
    known: Vec<Column>,
    /// How many of `known` are stats and costs.
    numbers: usize,
}

impl Columns {
    pub fn of(root: &Value) -> Self {
        let whole = |path: String| Column { path, shape: Shape::Whole };
        let stats = root.get("stats").into_iter().flat_map(Value::items).filter_map(Value::as_text);
        let mut known: Vec<_> = stats.map(|stat| whole(stat.to_owned())).collect();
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
        Self { known, numbers }
    }

    pub fn find(&self, header: &str) -> Option<Column> {
        let name = as_name(header);
        if let Some(column) = self.known.iter().find(|it| it.path.replace('.', "_") == name) {
            return Some(column.clone());
        }
        let (table, key) = name.split_once('_')?;
        let shape = match table {
            "attributes" => Shape::Text,
            "cost" if header.contains('.') => Shape::Whole,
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
        matches!(self.shape, Shape::Whole | Shape::Decimal)
    }

    pub fn read(&self, cell: &str, at: Span, decimal_mark: Option<char>) -> Result<Data, String> {
        if SPREADSHEET_ERRORS.contains(&cell) {
            return Err(format!("the spreadsheet left its error `{cell}` here"));
        }
        if cell.contains(char::REPLACEMENT_CHARACTER) {
            return Err("this is not UTF-8 or UTF-16; save the sheet as \"CSV UTF-8\"".to_owned());
        }
        let text = |text: String| Data::Text { text, verbatim: false };
        Ok(match (self.shape, cell.strip_suffix('%')) {
            (Shape::Decimal, Some(percent)) => match numbers::read(percent.trim(), decimal_mark)? {
                number if number % 100 == 0 => Data::Number(number / 100),
                _ => return Err("a percentage may have one decimal place at most".to_owned()),
            },
            (Shape::Whole | Shape::Decimal, _) => Data::Number(numbers::read(cell, decimal_mark)?),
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
