//! The geometry of a square or hex grid, in whole numbers.

#[cfg(test)]
mod tests;

use carom_protocol::{self as wire, GridShape};

use crate::limits::MAX_CELLS;

/// A cell's number, from 1, as the wire gives it. 0 stands for no cell.
pub(crate) type Cell = u16;

/// A column and a row from 0. On a hex grid the columns lean, so that each direction is one offset.
type Axial = (i32, i32);

const HEX_DIRECTIONS: [Axial; 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];
/// The four sides, and then the four corners.
const SQUARE_DIRECTIONS: [Axial; 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const SQUARE_AXES: [Axial; 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CellSet([u64; MAX_CELLS as usize / 64]);

impl CellSet {
    pub fn contains(&self, cell: Cell) -> bool {
        cell.checked_sub(1).is_some_and(|at| self.0[usize::from(at / 64)] >> (at % 64) & 1 == 1)
    }

    /// Adds a cell, and says whether it is new. 0 is never added.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let is_new = cell != 0 && !self.contains(cell);
        if is_new {
            self.0[usize::from((cell - 1) / 64)] |= 1 << ((cell - 1) % 64);
        }
        is_new
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| _ = set.insert(cell));
        set
    }
}

/// A ruleset with no grid has the default, which has no cells.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    is_hex: bool,
    diagonals: bool,
    columns: i32,
    rows: i32,
    present: CellSet,
    /// For each cell in order, the cells next to it.
    neighbours: Vec<Vec<Cell>>,
}

impl Grid {
    /// `listed` has passed validation.
    pub fn new(listed: &wire::Grid) -> Self {
        let numbers = 1..=listed.columns * listed.rows;
        let present = numbers.clone().filter(|cell| !listed.missing.contains(cell));
        let mut grid = Self {
            is_hex: listed.shape() == GridShape::Hex,
            diagonals: listed.diagonals,
            columns: listed.columns as i32,
            rows: listed.rows as i32,
            present: present.map(|cell| cell as Cell).collect(),
            neighbours: Vec::new(),
        };
        let directions: &[Axial] = match (grid.is_hex, grid.diagonals) {
            (true, _) => &HEX_DIRECTIONS,
            (false, true) => &SQUARE_DIRECTIONS,
            (false, false) => &SQUARE_DIRECTIONS[..4],
        };
        let around = |cell| directions.iter().filter_map(|&to| grid.beside(cell, to)).collect();
        grid.neighbours = numbers.map(|cell| around(cell as Cell)).collect();
        grid
    }

    /// The cell with this number, if the grid has it.
    pub fn cell(&self, number: u32) -> Option<Cell> {
        (number <= MAX_CELLS && self.present.contains(number as Cell)).then_some(number as Cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (1..=self.neighbours.len() as Cell).filter(|&cell| self.present.contains(cell))
    }

    /// The cell in this column and row, both from 1.
    pub fn at(&self, column: i32, row: i32) -> Option<Cell> {
        if !(1..=self.columns).contains(&column) || !(1..=self.rows).contains(&row) {
            return None;
        }
        self.cell(((row - 1) * self.columns + column) as u32)
    }

    pub fn column_and_row(&self, cell: Cell) -> (i32, i32) {
        let at = i32::from(cell) - 1;
        (at % self.columns + 1, at / self.columns + 1)
    }

    pub fn neighbours(&self, cell: Cell) -> &[Cell] {
        &self.neighbours[usize::from(cell) - 1]
    }

    /// The length of a shortest walk, if nothing is in the way and no cell is missing.
    pub fn steps(&self, from: Cell, to: Cell) -> i32 {
        let (x, y) = self.offset(from, to);
        if self.is_hex {
            (x.abs() + y.abs() + (x + y).abs()) / 2
        } else if self.diagonals {
            x.abs().max(y.abs())
        } else {
            x.abs() + y.abs()
        }
    }

    /// The cells strictly between two centres. Where the line runs along a border, the first list
    /// keeps to one side of it and the second to the other, whichever end it is drawn from.
    pub fn lines(&self, from: Cell, to: Cell) -> [Vec<Cell>; 2] {
        let (start, (x, y)) = (self.axial(from), self.offset(from, to));
        let length = if self.is_hex { self.steps(from, to) } else { x.abs().max(y.abs()) };
        [1, -1].map(|side| {
            let points =
                (1..length).map(|at| (start.0 * length + x * at, start.1 * length + y * at));
            points.filter_map(|point| self.at_axial(self.nearest(point, length, side))).collect()
        })
    }

    /// The most cells of the set that lie next to each other in one straight line.
    pub fn longest_row(&self, cells: &[Cell]) -> usize {
        let set: CellSet = cells.iter().copied().collect();
        let member = |cell, to| self.beside(cell, to).filter(|&next| set.contains(next));
        let axes = if self.is_hex { &HEX_DIRECTIONS[..3] } else { &SQUARE_AXES[..] };
        let rows = axes.iter().flat_map(|&(x, y)| {
            let starts = cells.iter().filter(move |&&cell| member(cell, (-x, -y)).is_none());
            starts.map(move |&start| {
                std::iter::successors(Some(start), |&cell| member(cell, (x, y))).count()
            })
        });
        rows.max().unwrap_or(0)
    }

    /// The place nearest to `point / scale`. A tie goes by `side`, which is 1 or -1.
    fn nearest(&self, point: Axial, scale: i32, side: i32) -> Axial {
        // The nudges are too small to decide anything but a tie, and add up to 0 as the axes do.
        let scale = 16 * scale;
        let (x, y) = (16 * point.0 + side, 16 * point.1 + 2 * side);
        let exact = [x, y, -x - y];
        let rounded = exact.map(|value| (2 * value + scale).div_euclid(2 * scale));
        let error = |axis: usize| (rounded[axis] * scale - exact[axis]).abs();
        // A hexagon's three coordinates add up to 0, so the one that was rounded most gives way.
        match (0..3).max_by_key(|&axis| error(axis)) {
            Some(0) if self.is_hex => (-rounded[1] - rounded[2], rounded[1]),
            Some(1) if self.is_hex => (rounded[0], -rounded[0] - rounded[2]),
            _ => (rounded[0], rounded[1]),
        }
    }

    fn lean(&self, row: i32) -> i32 {
        if self.is_hex { row.div_euclid(2) } else { 0 }
    }

    fn axial(&self, cell: Cell) -> Axial {
        let (column, row) = self.column_and_row(cell);
        (column - 1 - self.lean(row - 1), row - 1)
    }

    fn at_axial(&self, (x, y): Axial) -> Option<Cell> {
        self.at(x + self.lean(y) + 1, y + 1)
    }

    fn offset(&self, from: Cell, to: Cell) -> Axial {
        let (from, to) = (self.axial(from), self.axial(to));
        (to.0 - from.0, to.1 - from.1)
    }

    fn beside(&self, cell: Cell, direction: Axial) -> Option<Cell> {
        let (x, y) = self.axial(cell);
        self.at_axial((x + direction.0, y + direction.1))
    }
}
