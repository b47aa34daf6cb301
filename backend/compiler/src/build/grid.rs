//! The grid, its map, and cells as a designer writes them.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, GridShape};
use carom_rules::{
    compiled::Names,
    limits::{MAX_CELLS, MAX_ZONE_CARDS},
};
use unicode_normalization::UnicodeNormalization;

use super::Builder;
use crate::{document::Value, errors::Span, keys, text::with_look_alike};

const PLAIN: char = '.';
const MISSING: char = '-';

/// The characters of a map's row, or of a key of `terrain`. macOS may type an accent as a character
/// of its own, and an emoji may come with a selector of its style.
fn marks(text: &str) -> Vec<char> {
    text.nfc()
        .filter(|mark| !mark.is_whitespace() && !matches!(mark, '\u{fe0e}' | '\u{fe0f}'))
        .collect()
}

impl Builder<'_> {
    pub(super) fn grid(&mut self) {
        let Some(value) = self.root.get("grid") else { return };
        let fields = self.section(value, &keys::GRID);
        let is_hex = self.switch(fields.get("shape"), keys::GRID_SHAPES) == Some("hex");
        let diagonals = self.flag(fields.get("diagonals")).unwrap_or(false);
        if let Some(key) = fields.get("diagonals")
            && diagonals
            && is_hex
        {
            self.report
                .error(key.key_at, "only squares have diagonals; a hexagon has six neighbours");
        }
        self.out.game.cell_limit =
            self.count(fields.get("cell_limit"), 1..=MAX_ZONE_CARDS).unwrap_or(1);
        let legend = self.legend(fields.get("terrain"));
        let map = fields.get("map").map(|map| self.map_rows(map));
        if let Some(terrain) = fields.get("terrain")
            && map.is_none()
        {
            self.report.error(terrain.key_at, "`terrain` needs a `map` that says where it is");
        }
        let Some((columns, rows)) = self.grid_size(value, map.as_deref()) else { return };
        let shape = if is_hex { GridShape::Hex } else { GridShape::Square };
        let mut grid =
            wire::Grid { shape: shape.into(), columns, rows, diagonals, ..Default::default() };
        if let Some(map) = map {
            self.lay_out(&mut grid, &map, &legend);
        }
        if grid.missing.len() as u32 == columns * rows {
            self.report.error(value.key_at, "this grid has no cell; `.` in the map is a plain one");
        }
        self.out.catalogue.grid = Some(grid);
        if let Some(heroes) = fields.get("heroes") {
            self.hero_cells(heroes);
        }
    }

    /// The map's rows from the top. One text may hold several lines.
    fn map_rows(&mut self, map: &Value) -> Vec<(Span, Vec<char>)> {
        let mut rows = Vec::new();
        for item in map.items() {
            let text = item.as_text().or_else(|| self.mismatch(item, "a row in quotes"));
            let lines = text.unwrap_or_default().lines().map(marks).filter(|row| !row.is_empty());
            rows.extend(lines.take(MAX_CELLS as usize + 1).map(|row| (item.at, row)));
        }
        rows
    }

    fn grid_size(&mut self, grid: &Value, map: Option<&[(Span, Vec<char>)]>) -> Option<(u32, u32)> {
        let (at, columns, rows) = match (grid.get("size"), map) {
            (Some(size), _) => {
                let [columns, rows] =
                    self.pair(Some(size))?.map(|it| self.count(it, 1..=MAX_CELLS));
                (size.at, columns? as usize, rows? as usize)
            }
            (None, Some(map @ [(at, first), ..])) => (*at, first.len(), map.len()),
            (None, _) => return self.fail(grid.key_at, "a grid needs a `size` or a `map`"),
        };
        let cells = columns.saturating_mul(rows);
        if cells > MAX_CELLS as usize {
            return self.fail(
                at,
                format!("a grid may have {MAX_CELLS} cells at most, and this has {cells}"),
            );
        }
        if let Some(map) = map {
            if map.len() != rows {
                return self
                    .fail(at, format!("the size says {rows} rows, and the map has {}", map.len()));
            }
            if let Some((at, row)) = map.iter().find(|(_, row)| row.len() != columns) {
                let (text, length) = (String::from_iter(row.iter().take(80)), row.len());
                let advice = format!("write `{MISSING}` where there is no cell");
                return self.fail(*at, format!("the row `{text}` has {length} cells, and the grid has {columns} columns; {advice}"));
            }
        }
        Some((columns as u32, rows as u32))
    }

    /// The terrain of each character, as [`wire::Grid::terrain`] holds it.
    fn legend(&mut self, terrain: Option<&Value>) -> BTreeMap<char, u32> {
        let mut legend = BTreeMap::from([(PLAIN, 0), (MISSING, 0)]);
        for (key, value) in self.entries(terrain) {
            let card = self.named(Some(value), Names::Card).map_or(0, |card| card + 1);
            match marks(key)[..] {
                [mark] if legend.insert(mark, card).is_none() => {}
                [mark] => self.report.error(
                    value.key_at,
                    format!("`{mark}` already has a meaning in the map; choose another character"),
                ),
                _ => self
                    .report
                    .error(value.key_at, "a key of `terrain` is one character of the map"),
            }
        }
        legend
    }

    fn lay_out(
        &mut self,
        grid: &mut wire::Grid,
        map: &[(Span, Vec<char>)],
        legend: &BTreeMap<char, u32>,
    ) {
        let cells = map.iter().rev().flat_map(|(at, row)| row.iter().map(move |mark| (*at, *mark)));
        for (cell, (at, mark)) in (1..).zip(cells) {
            if mark == MISSING {
                grid.missing.push(cell);
            }
            if !legend.contains_key(&mark) {
                let message = format!(
                    "`{mark}` is not in `terrain`; `{PLAIN}` is a plain cell, and `{MISSING}` is none"
                );
                self.report.error(at, with_look_alike(&message, &mark.to_string()));
            }
            grid.terrain.push(legend.get(&mark).copied().unwrap_or(0));
        }
        if grid.terrain.iter().all(|&terrain| terrain == 0) {
            grid.terrain.clear();
        }
    }

    fn hero_cells(&mut self, heroes: &Value) {
        let cells = heroes.items();
        let seats = self.most_seats();
        if cells.len() != seats || cells.iter().any(|cell| cell.items().len() != 2) {
            return self.report.error(
                heroes.at,
                format!("expected a cell for each seat, {seats} in all, as in `[[4, 1], [4, 7]]`"),
            );
        }
        self.out.game.hero_cells =
            cells.iter().filter_map(|cell| self.existing_cell(Some(cell))).collect();
        let (cells, limit) = (&self.out.game.hero_cells, self.out.game.cell_limit);
        let heroes_on = |cell| cells.iter().filter(|&other| other == cell).count();
        let most = cells.iter().map(heroes_on).max().unwrap_or(0);
        if most > limit as usize {
            self.report.error(
                heroes.at,
                format!("{most} heroes are on one cell, and `cell_limit` is {limit}"),
            );
        }
    }

    pub(super) fn is_terrain(&self, card: &str) -> bool {
        let (grid, card) = (self.out.catalogue.grid.as_ref(), self.card_index(card));
        grid.zip(card).is_some_and(|(grid, card)| grid.terrain.contains(&(card + 1)))
    }

    /// The number of the cell at `[column, row]`, even if the map leaves it out.
    pub(super) fn cell(&mut self, value: Option<&Value>) -> Option<u32> {
        if self.root.get("grid").is_none() {
            return self.fail(value?.key_at, "`cell` needs a `[grid]`");
        }
        let &wire::Grid { columns, rows, .. } = self.out.catalogue.grid.as_ref()?;
        let [column, row] = self.pair(value)?;
        let (column, row) = (self.count(column, 1..=columns), self.count(row, 1..=rows));
        Some((row? - 1) * columns + column?)
    }

    pub(super) fn existing_cell(&mut self, value: Option<&Value>) -> Option<u32> {
        let cell = self.cell(value)?;
        if self.out.catalogue.grid.as_ref()?.missing.contains(&cell) {
            return self
                .fail(value?.at, "the map has no cell there; rows count from 1 at the bottom");
        }
        Some(cell)
    }
}
