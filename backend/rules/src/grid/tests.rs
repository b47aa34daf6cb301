use std::collections::VecDeque;

use super::*;

fn grid(shape: GridShape, diagonals: bool) -> Grid {
    Grid::new(&wire::Grid {
        shape: shape.into(),
        columns: 9,
        rows: 8,
        diagonals,
        ..Default::default()
    })
}

fn grids() -> [Grid; 3] {
    [grid(GridShape::Hex, false), grid(GridShape::Square, false), grid(GridShape::Square, true)]
}

#[test]
fn an_even_row_of_hexagons_lies_half_a_cell_to_the_right() {
    let hex = grid(GridShape::Hex, false);
    let around = |column, row| -> Vec<_> {
        let cells = hex.neighbours(hex.at(column, row).unwrap());
        cells.iter().map(|&cell| hex.column_and_row(cell)).collect()
    };
    assert_eq!(around(3, 2), [(4, 2), (4, 3), (3, 3), (2, 2), (3, 1), (4, 1)]);
    assert_eq!(around(1, 1), [(2, 1), (1, 2)]);
}

#[test]
fn steps_are_the_length_of_a_shortest_walk() {
    for grid in grids() {
        for from in grid.cells() {
            let (mut seen, mut open) = (CellSet::from_iter([from]), VecDeque::from([(from, 0)]));
            while let Some((cell, steps)) = open.pop_front() {
                assert_eq!(grid.steps(from, cell), steps, "{from} to {cell} of {grid:?}");
                let new = grid.neighbours(cell).iter().filter(|&&next| seen.insert(next));
                open.extend(new.map(|&next| (next, steps + 1)));
            }
        }
    }
}

#[test]
fn a_line_is_the_same_from_either_end_and_has_no_gap() {
    for grid in [grid(GridShape::Hex, false), grid(GridShape::Square, true)] {
        for (from, to) in grid.cells().flat_map(|from| grid.cells().map(move |to| (from, to))) {
            let mut back = grid.lines(to, from);
            back.iter_mut().for_each(|line| line.reverse());
            assert_eq!(grid.lines(from, to), back);
            for line in back.iter().filter(|line| line.len() as i32 == grid.steps(from, to) - 1) {
                let walk = [&[from], &line[..], &[to]].concat();
                assert!(walk.windows(2).all(|pair| grid.steps(pair[0], pair[1]) == 1), "{walk:?}");
            }
        }
    }
}

#[test]
fn a_line_along_a_border_is_given_on_both_sides_of_it() {
    let hex = grid(GridShape::Hex, false);
    let at = |column, row| hex.at(column, row).unwrap();
    let mut lines = hex.lines(at(3, 1), at(3, 3));
    lines.sort();
    assert_eq!(lines, [[at(2, 2)], [at(3, 2)]]);
}

#[test]
fn a_row_does_not_wrap_round_the_edge() {
    let square = grid(GridShape::Square, false);
    assert_eq!(square.longest_row(&[8, 9, 10, 11, 12]), 3);
    assert_eq!(square.longest_row(&[4, 12, 20, 28, 5]), 4);
    assert_eq!(square.longest_row(&[]), 0);
}
