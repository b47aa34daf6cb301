//! The words of a grid, against plane geometry that shares nothing with the engine's.

use std::{collections::BTreeMap, fmt::Write};

use carom_compiler::Sources;

use super::{cases::failures, table::Picker};

/// A column and a row.
type Cell = (i32, i32);

#[derive(Clone, Copy, Debug)]
enum Shape {
    Squares,
    SquaresWithDiagonals,
    Hexagons,
}

impl Shape {
    fn keys(self) -> &'static str {
        match self {
            Self::Squares => "shape = 'square'",
            Self::SquaresWithDiagonals => "diagonals = true",
            Self::Hexagons => "shape = 'hex'",
        }
    }

    /// Two cells that share a side have centres 1 apart.
    fn centre(self, (column, row): Cell) -> (f64, f64) {
        let (x, y) = (f64::from(column), f64::from(row));
        match self {
            Self::Hexagons => (if row % 2 == 0 { x + 0.5 } else { x }, y * 0.75_f64.sqrt()),
            _ => (x, y),
        }
    }

    fn are_neighbours(self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.centre(a), self.centre(b));
        let reach = if matches!(self, Self::SquaresWithDiagonals) { 1.5 } else { 1.1 };
        (0.1..reach).contains(&(a.0 - b.0).hypot(a.1 - b.1))
    }

    /// The length of the shortest walk to each of `open` that has one, and 0 for the start.
    fn walks(self, from: Cell, open: &[Cell]) -> BTreeMap<Cell, usize> {
        let mut lengths = BTreeMap::from([(from, 0)]);
        let mut edge = vec![from];
        for length in 1..=open.len() {
            let unseen = open.iter().copied().filter(|cell| !lengths.contains_key(cell));
            edge = unseen.filter(|&a| edge.iter().any(|&b| self.are_neighbours(a, b))).collect();
            lengths.extend(edge.iter().map(|&cell| (cell, length)));
        }
        lengths
    }
}

const SIDE: i32 = 16;

fn written((column, row): Cell) -> String {
    format!("cell_at({column}, {row})")
}

fn ruleset(shape: Shape, open: &[Cell]) -> String {
    let symbol = |cell| if open.contains(&cell) { '.' } else { '#' };
    let row = |row| (1..=SIDE).map(|column| symbol((column, row))).collect();
    let map: Vec<String> = (1..=SIDE).rev().map(row).collect();
    format!(
        "name = 'geometry'
        grid = {{ {}, map = {map:?}, terrain = {{ '#' = 'rock' }} }}
        deck.size = 0
        kinds.ground = {{}}
        cards.rock.kind = 'ground'",
        shape.keys()
    )
}

fn expectations(shape: Shape, all: &[Cell], open: &[Cell], from: Cell, to: Cell) -> Vec<String> {
    let (a, b) = (written(from), written(to));
    let (direct, walks) = (shape.walks(from, all), shape.walks(from, open));
    let within =
        |lengths: &BTreeMap<_, usize>, most| lengths.values().filter(|&&it| it <= most).count();
    let path = format!("path({a}, {b}, not ground)");
    let line = format!("between({a}, {b})");
    let mut expected = vec![
        format!("count(adjacent({a})) == {}", within(&direct, 1) - 1),
        format!("steps({a}, {b}) == {}", direct[&to]),
        format!("count(cells.in_range(5, {a})) == {}", within(&direct, 5)),
        format!("count(reachable({a}, 7, not ground)) == {}", within(&walks, 7) - 1),
        format!("count({path}) == {}", walks.get(&to).unwrap_or(&0)),
        format!("not {path}[ground]"),
        format!("sees({a}, {b}, not ground) == sees({b}, {a}, not ground)"),
    ];
    // A line has one cell for each step of a king, or of a walk over hexagons.
    let king = (from.0 - to.0).abs().max((from.1 - to.1).abs()) as usize;
    let length = if matches!(shape, Shape::Hexagons) { direct[&to] } else { king };
    expected.push(format!("count({line}) == {}", length.saturating_sub(1)));
    // Only a line of even length can run along a border, and then a clear side of it is enough.
    let relation = if length % 2 == 0 { ">=" } else { "==" };
    expected.push(format!("sees({a}, {b}, not ground) {relation} (count({line}[ground]) == 0)"));
    // No cell of a line is further from it than a cell's corner is from its centre.
    let ((x1, y1), (x2, y2)) = (shape.centre(from), shape.centre(to));
    let is_near = |&&cell: &&Cell| {
        let (x, y) = shape.centre(cell);
        ((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)).abs() <= 0.71 * (x2 - x1).hypot(y2 - y1)
    };
    for row in 1..=SIDE {
        let near = all.iter().filter(|cell| cell.1 == row).filter(is_near).map(|cell| cell.0);
        let (left, right) = (near.clone().min().unwrap_or(0), near.max().unwrap_or(0));
        expected
            .push(format!("not {line}[row == {row} and (column < {left} or column > {right})]"));
    }
    expected
}

#[test]
fn distances_paths_and_sight_agree_with_plane_geometry_on_256_cells() {
    let all: Vec<_> = (1..=SIDE).flat_map(|row| (1..=SIDE).map(move |it| (it, row))).collect();
    let mut picker = Picker::new(11);
    for shape in [Shape::Squares, Shape::SquaresWithDiagonals, Shape::Hexagons] {
        let open: Vec<_> = all.iter().copied().filter(|_| picker.below(10) >= 3).collect();
        let mut cases = String::new();
        for case in 0..60 {
            let (from, to) = (picker.among(&open), picker.among(&open));
            let expected = expectations(shape, &all, &open, from, to);
            writeln!(cases, "cases.pair_{case}.expect = {expected:#?}").unwrap();
        }
        let mut sources = Sources::default();
        sources.insert("ruleset.toml", ruleset(shape, &open));
        sources.insert("tests/cases.toml", cases);

        let failed = failures(&sources);
        assert!(failed.is_empty(), "{shape:?}:\n{}", failed.join("\n"));
    }
}
