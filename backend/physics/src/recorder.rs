//! Reducing each body's position at every tick to the few keyframes that a client interpolates.

use crate::World;

/// How far, in thousandths on each axis, a line between keyframes may pass from a rounded position.
/// Our rounding and a client's add half a thousandth each, and 7√2 is under the promised 10.
const TOLERANCE: i64 = 6;

/// Where a body is at a tick, in thousandths of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyframe {
    /// The tick, as given to [`Recorder::record`].
    pub tick: u32,
    /// The position along x, which points right.
    pub x: i32,
    /// The position along y, which points up.
    pub y: i32,
}

impl Keyframe {
    fn place(self) -> [i64; 2] {
        [self.x.into(), self.y.into()]
    }
}

/// How one body moved. It is still before the first keyframe and after the last, and at every tick
/// between two it is within 0.01 unit of the straight line that joins them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// The body's id.
    pub id: u32,
    /// At least two keyframes, in order of tick.
    pub keyframes: Vec<Keyframe>,
}

/// Watches a world and keeps only keyframes, so its memory grows with bends, not with ticks.
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    /// Each body's id and track, in id order.
    tracks: Vec<(u32, Track)>,
}

impl Recorder {
    /// A recorder that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes where every body is. Call it before the first tick, and after each one before removing
    /// anything. Called again for the same tick, it notes only the bodies that have been added.
    pub fn record(&mut self, tick: u32, world: &World) {
        // The bodies are in id order too, so one pass over both lists pairs them.
        let mut at = 0;
        for body in world.bodies() {
            let (x, y) = body.position.to_milli();
            let frame = Keyframe { tick, x, y };
            while self.tracks.get(at).is_some_and(|(id, _)| *id < body.id) {
                at += 1;
            }
            match self.tracks.get_mut(at) {
                Some((id, track)) if *id == body.id => track.extend(frame),
                _ => {
                    let unmoved =
                        Track { keyframes: Vec::new(), latest: frame, slopes: [Slopes::ANY; 2] };
                    self.tracks.insert(at, (body.id, unmoved));
                }
            }
            at += 1;
        }
    }

    /// The paths of the bodies that moved, in id order.
    pub fn finish(self) -> Vec<Path> {
        let path = |(id, Track { mut keyframes, latest, .. }): (u32, Track)| {
            if keyframes.last()?.place() != latest.place() {
                keyframes.push(latest);
            }
            (keyframes.len() > 1).then_some(Path { id, keyframes })
        };
        self.tracks.into_iter().filter_map(path).collect()
    }
}

#[derive(Clone, Debug)]
struct Track {
    /// The keyframes so far. There are none until the body moves.
    keyframes: Vec<Keyframe>,
    /// The newest position, which a line from the last keyframe may always end on.
    latest: Keyframe,
    slopes: [Slopes; 2],
}

impl Track {
    fn extend(&mut self, next: Keyframe) {
        if next.tick <= self.latest.tick {
            return;
        }
        let bends = match self.keyframes.last() {
            Some(&last) => !self.fits(last, next),
            None => next.place() != self.latest.place(),
        };
        if bends {
            self.keyframes.push(self.latest);
            self.slopes = [Slopes::ANY; 2];
            self.fits(self.latest, next);
        }
        self.latest = next;
    }

    /// Whether a line from `last` to `next` passes near every position between them. Later lines
    /// must then pass near `next` too.
    fn fits(&mut self, last: Keyframe, next: Keyframe) -> bool {
        let ticks = i64::from(next.tick - last.tick);
        (0..2).all(|axis| self.slopes[axis].narrow(next.place()[axis] - last.place()[axis], ticks))
    }
}

/// The slopes on one axis, each a distance over ticks, of the lines from the last keyframe that
/// pass near every position since.
#[derive(Clone, Copy, Debug)]
struct Slopes {
    least: (i64, i64),
    most: (i64, i64),
}

impl Slopes {
    const ANY: Self = Self { least: (-1, 0), most: (1, 0) };

    /// Narrows the range to the slopes that also pass near a further position, provided that the
    /// slope straight to that position is in the range. Says whether it was.
    fn narrow(&mut self, distance: i64, ticks: i64) -> bool {
        let is_below = |a: (i64, i64), b: (i64, i64)| a.0 * b.1 < b.0 * a.1;
        if is_below((distance, ticks), self.least) || is_below(self.most, (distance, ticks)) {
            return false;
        }
        let (least, most) = ((distance - TOLERANCE, ticks), (distance + TOLERANCE, ticks));
        if is_below(self.least, least) {
            self.least = least;
        }
        if is_below(most, self.most) {
            self.most = most;
        }
        true
    }
}
