//! Evaluates the words of a grid. Wherever they take a cell, an entity stands for its own.

use super::Evaluator;
use crate::{
    grid::{Cell, CellSet},
    nodes::{GridNumber, GridSet, NodeId},
    state::Item,
    work,
};

/// What `steps` gives if either end is on no cell. It is further than any grid reaches.
const OUT_OF_REACH: i32 = 1_000;

impl Evaluator<'_> {
    /// The cells of a set's members, each once.
    pub fn cells(&mut self, set: NodeId) -> Vec<Cell> {
        let (members, mut seen) = (self.set(set), CellSet::default());
        let cells = members.into_iter().filter_map(|item| self.cell_of(item));
        cells.filter(|&cell| seen.insert(cell)).collect()
    }

    pub(super) fn cell_of(&self, item: Item) -> Option<Cell> {
        match item {
            Item::Cell(cell) => Some(cell),
            _ => Some(self.entity_of(item)?.cell).filter(|&cell| cell != 0),
        }
    }

    fn first_cell(&mut self, set: NodeId) -> Option<Cell> {
        let item = self.first(set)?;
        self.cell_of(item)
    }

    fn holds_for(&mut self, cell: Cell, condition: NodeId) -> bool {
        self.with(Item::Cell(cell), |evaluator| evaluator.holds(condition))
    }

    pub(super) fn grid_number(&mut self, node: &GridNumber) -> Option<i32> {
        let grid = &self.rules.grid;
        Some(match *node {
            GridNumber::Column { of } => grid.column_and_row(self.first_cell(of)?).0,
            GridNumber::Row { of } => grid.column_and_row(self.first_cell(of)?).1,
            GridNumber::Empty { of } => {
                let cell = self.first_cell(of)?;
                (!self.occupied().contains(cell)).into()
            }
            GridNumber::Steps { from, to } => {
                let ends = self.first_cell(from).zip(self.first_cell(to));
                ends.map_or(OUT_OF_REACH, |(from, to)| grid.steps(from, to))
            }
            GridNumber::Sees { from, to, through } => {
                let [one, other] = self.lines(from, to)?;
                let mut is_clear =
                    |line: &[Cell]| line.iter().all(|&it| self.holds_for(it, through));
                (is_clear(&one) || (one != other && is_clear(&other))).into()
            }
            GridNumber::InARow { set } => {
                let cells = self.cells(set);
                self.charge(4 * work::CELL * cells.len());
                grid.longest_row(&cells) as i32
            }
        })
    }

    pub(super) fn grid_set(&mut self, node: &GridSet) -> Option<Vec<Item>> {
        let grid = &self.rules.grid;
        let cells = match *node {
            GridSet::Cells => grid.cells().collect(),
            GridSet::CellsOf { set } => self.cells(set),
            GridSet::Adjacent { of } => grid.neighbours(self.first_cell(of)?).to_vec(),
            GridSet::InRange { set, steps, of } => {
                let (steps, centre) = (self.number(steps), self.first_cell(of)?);
                let mut members = self.set(set);
                self.charge(members.len());
                members.retain(|&it| {
                    self.cell_of(it).is_some_and(|it| grid.steps(centre, it) <= steps)
                });
                return Some(members);
            }
            GridSet::Reachable { from, steps, through } => {
                let (from, steps) = (self.first_cell(from)?, self.number(steps));
                self.walk(from, steps, None, through)[1..].iter().map(|it| it.cell).collect()
            }
            GridSet::Path { from, to, through } => {
                let (from, to) = (self.first_cell(from)?, self.first_cell(to)?);
                let walk = self.walk(from, OUT_OF_REACH, Some(to), through);
                let end = walk.last().filter(|end| end.cell == to);
                let back = std::iter::successors(end, |reached| Some(&walk[reached.after]));
                let mut path: Vec<_> =
                    back.take_while(|it| it.steps > 0).map(|it| it.cell).collect();
                path.reverse();
                path
            }
            GridSet::Between { from, to } => {
                // Along the grid's edge, one of the two lines may run outside it.
                let [one, other] = self.lines(from, to)?;
                if other.len() > one.len() { other } else { one }
            }
        };
        Some(cells.into_iter().map(Item::Cell).collect())
    }

    fn lines(&mut self, from: NodeId, to: NodeId) -> Option<[Vec<Cell>; 2]> {
        let (grid, from, to) = (&self.rules.grid, self.first_cell(from)?, self.first_cell(to)?);
        self.charge(4 + 2 * work::CELL * grid.steps(from, to) as usize);
        Some(grid.lines(from, to))
    }

    /// The cells that can be walked to, nearest first, from the start itself. The list stops at `goal`.
    fn walk(
        &mut self,
        start: Cell,
        most_steps: i32,
        goal: Option<Cell>,
        through: NodeId,
    ) -> Vec<Reached> {
        let mut reached = vec![Reached { cell: start, steps: 0, after: 0 }];
        let (mut seen, mut at) = (CellSet::from_iter([start]), 0);
        while let Some(&Reached { cell, steps, .. }) = reached.get(at)
            && steps < most_steps
            && Some(cell) != goal
            && self.charge(work::CELL)
        {
            for &next in self.rules.grid.neighbours(cell) {
                if seen.insert(next) && (Some(next) == goal || self.holds_for(next, through)) {
                    reached.push(Reached { cell: next, steps: steps + 1, after: at });
                    if Some(next) == goal {
                        return reached;
                    }
                }
            }
            at += 1;
        }
        reached
    }
}

struct Reached {
    cell: Cell,
    steps: i32,
    /// The index of the cell from which the walk came.
    after: usize,
}
