//! The arena in characters, turned on its side to suit a terminal, with a roll of who stands in it.

use carom_protocol::{Area, BodyPath, Catalogue, Entity, Point, View};

use super::story::{is_hero, player, title};

const COLUMNS: usize = 40;
const ROWS: usize = 11;
/// Places that are marked between two keyframes: enough to leave no gap across the whole arena.
const TRAIL_STEPS: i32 = 64;

struct Canvas {
    min: Point,
    max: Point,
    cells: [[char; COLUMNS]; ROWS],
}

impl Canvas {
    fn cell(&self, Point { x, y }: Point) -> (usize, usize) {
        let scale = |value: i32, min: i32, max: i32, cells: usize| {
            let cell = i64::from(value - min) * cells as i64 / i64::from(max - min).max(1);
            cell.clamp(0, cells as i64 - 1) as usize
        };
        (scale(x, self.min.x, self.max.x, ROWS), scale(y, self.min.y, self.max.y, COLUMNS))
    }

    fn mark(&mut self, at: Point, mark: char) {
        let (row, column) = self.cell(at);
        self.cells[row][column] = mark;
    }

    fn fill(&mut self, area: &Area) {
        let [(top, left), (bottom, right)] =
            [area.min, area.max].map(|corner| self.cell(corner.unwrap_or_default()));
        for row in self.cells.iter_mut().take(bottom + 1).skip(top) {
            row[left..=right.max(left)].fill('▒');
        }
    }

    fn trace(&mut self, path: &BodyPath) {
        let points = || path.unpack().map(|at| Point { x: at.x, y: at.y });
        for (from, to) in points().zip(points().skip(1)) {
            self.line(from, to, '·');
        }
    }

    fn outline(&mut self, points: &[Point]) {
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            self.line(from, to, '▒');
        }
    }

    fn line(&mut self, from: Point, to: Point, mark: char) {
        for step in 0..=TRAIL_STEPS {
            let between = |from: i32, to: i32| from + (to - from) * step / TRAIL_STEPS;
            self.mark(Point { x: between(from.x, to.x), y: between(from.y, to.y) }, mark);
        }
    }
}

/// The view at the end of a turn, over the trails of all that moved in it.
pub fn draw(catalogue: &Catalogue, view: &View, paths: &[BodyPath]) -> Vec<String> {
    let Some(arena) = &catalogue.arena else { return Vec::new() };
    let bounds = arena.bounds.unwrap_or_default();
    let (min, max) = (bounds.min.unwrap_or_default(), bounds.max.unwrap_or_default());
    let mut canvas = Canvas { min, max, cells: [[' '; COLUMNS]; ROWS] };
    paths.iter().for_each(|path| canvas.trace(path));
    arena.walls.iter().for_each(|wall| canvas.fill(wall));
    arena.outlines.iter().for_each(|wall| canvas.outline(&wall.points));

    let mut standing: Vec<_> = view.entities.iter().filter(|one| one.position.is_some()).collect();
    standing.sort_by_key(|one| (one.owner, !is_hero(catalogue, one.card())));
    let (mut roll, mut taken) = (Vec::new(), Vec::new());
    for (index, entity) in standing.iter().enumerate() {
        if entity.neutral {
            let initial = title(catalogue, entity.card()).chars().next().unwrap_or('?');
            canvas.mark(entity.position.unwrap_or_default(), initial);
            continue;
        }
        let (letter, words) = describe(catalogue, entity, &taken);
        taken.push(letter);
        canvas.mark(entity.position.unwrap_or_default(), letter);
        if index > 0 && standing[index - 1].owner != entity.owner {
            roll.push(String::new());
        }
        roll.push(format!("{letter} {words}"));
    }

    let edge = "─".repeat(COLUMNS);
    let mut roll = roll.into_iter();
    let rows = canvas.cells.iter().map(|row| {
        let line = format!("  │{}│  {}", String::from_iter(row), roll.next().unwrap_or_default());
        line.trim_end().to_owned()
    });
    [format!("  ┌{edge}┐")].into_iter().chain(rows).chain([format!("  └{edge}┘")]).collect()
}

/// A unit is drawn as the first letter of its title that no other has `taken`.
fn describe(catalogue: &Catalogue, entity: &Entity, taken: &[char]) -> (char, String) {
    let stat = |name: &str| {
        let index = catalogue.stats.iter().position(|stat| stat == name);
        index.and_then(|index| entity.stats.get(index)).copied().unwrap_or_default()
    };
    let title = title(catalogue, entity.card());
    if is_hero(catalogue, entity.card()) {
        return ('@', format!("{}: {} health", player(entity.owner), stat("health").max(0)));
    }
    let cased = if entity.owner == 0 { title.to_uppercase() } else { title.to_lowercase() };
    let letter = cased.chars().find(|letter| letter.is_alphabetic() && !taken.contains(letter));
    (
        letter.unwrap_or('?'),
        format!("{title}: {} attack, {} health", stat("attack"), stat("health")),
    )
}

#[cfg(test)]
mod tests {
    use carom_protocol::{Arena, CardInfo, Keyframe};

    use super::*;

    #[test]
    fn a_unit_stands_at_the_end_of_its_trail_and_the_first_seats_side_is_on_the_left() {
        let corner = |sign: i32| Some(Point { x: sign * 5_500, y: sign * 20_000 });
        let bounds = Some(Area { min: corner(-1), max: corner(1) });
        let catalogue = Catalogue {
            cards: vec![CardInfo { title: "Scout".into(), ..CardInfo::default() }],
            stats: vec!["health".into(), "attack".into()],
            arena: Some(Arena { bounds, ..Arena::default() }),
            ..Catalogue::default()
        };
        let position = Some(Point { x: -5_000, y: -16_000 });
        let scout =
            Entity { card: Some(0), owner: 1, stats: vec![2, 1], position, ..Entity::default() };
        let keyframes = [-19_000, -16_000].map(|y| Keyframe { tick: 0, x: -5_000, y });
        let view = View { entities: vec![scout], ..View::default() };

        let lines = draw(&catalogue, &view, &[BodyPath::pack(1, 0, keyframes)]);
        assert_eq!(lines[1], format!("  │{:<COLUMNS$}│  s Scout: 1 attack, 2 health", " ···s"));
    }
}
