//! The broad phase: coarse boxes around each body's path, which rule out most pairs cheaply.
//!
//! Two boxes overlap when each of four comparisons holds, one for each side. The arena is cut into
//! strips along both axes, and for each side and strip a bit set holds the bodies that pass that
//! comparison. Four ANDs then test a box against 64 bodies, with no sorting and hardly a branch.

use crate::{Arena, Fx, Vec2};

/// A box in 65,536ths of a unit, rounded outwards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptBox {
    left: i32,
    right: i32,
    bottom: i32,
    top: i32,
}

impl SweptBox {
    /// The box that a body of this extent covers as it moves from a point.
    #[inline]
    pub(crate) fn of(from: Vec2, travel: Vec2, extent: Vec2) -> Self {
        // The limits keep these sums under 2²⁸, and the margin covers the three roundings.
        let span = |from: Fx, travel: Fx, extent: Fx| {
            let [from, travel, extent] = [from, travel, extent].map(|n| n.to_bits() >> 16);
            ((from + travel.min(0) - extent - 3) as i32, (from + travel.max(0) + extent + 3) as i32)
        };
        let (left, right) = span(from.x, travel.x, extent.x);
        let (bottom, top) = span(from.y, travel.y, extent.y);
        Self { left, right, bottom, top }
    }

    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        // `&` avoids a short circuit, since the branch predictor cannot guess any one comparison.
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.bottom <= other.top)
            & (other.bottom <= self.top)
    }
}

/// The swept boxes of all bodies, by index, arranged to find those that overlap.
pub(crate) struct BroadPhase {
    swept_boxes: Vec<SweptBox>,
    strips: Strips,
    /// The strips in which each body's left, bottom, right and top side lie. The last two count
    /// from the far end, so that all four comparisons are "at most".
    sides: Vec<[u8; 4]>,
    /// For each 64 bodies and each strip, those whose side lies in that strip or an earlier one.
    sets: Vec<[u64; 4]>,
}

/// How coordinates map to strips.
struct Strips {
    arena: SweptBox,
    count: usize,
    /// A strip is 2 to this power wide along x, and along y.
    width_bits: [u32; 2],
}

impl Strips {
    fn new(arena: &Arena, bodies: usize) -> Self {
        let arena = SweptBox::of(arena.min, arena.max - arena.min, Vec2::ZERO);
        let most = (2 * bodies as u32).clamp(1, 128);
        let sides = [arena.right - arena.left, arena.top - arena.bottom].map(i32::unsigned_abs);
        let width_bits = sides.map(|side| side.div_ceil(most).next_power_of_two().ilog2());
        let count = (sides[0] >> width_bits[0]).max(sides[1] >> width_bits[1]) as usize + 1;
        Self { arena, count, width_bits }
    }

    #[inline]
    fn of_sides(&self, swept: &SweptBox) -> [u8; 4] {
        let last = self.count as i32 - 1;
        let strip = |offset: i32, bits: u32| (offset >> bits).max(0).min(last);
        let column = |x: i32| strip(x - self.arena.left, self.width_bits[0]);
        let row = |y: i32| strip(y - self.arena.bottom, self.width_bits[1]);
        [column(swept.left), row(swept.bottom), last - column(swept.right), last - row(swept.top)]
            .map(|strip| strip as u8)
    }
}

impl BroadPhase {
    pub(crate) fn new(arena: &Arena, swept_boxes: Vec<SweptBox>) -> Self {
        let strips = Strips::new(arena, swept_boxes.len());
        let sides: Vec<_> = swept_boxes.iter().map(|swept| strips.of_sides(swept)).collect();
        let mut sets = vec![[0; 4]; strips.count * swept_boxes.len().div_ceil(64)];
        for (sets, sides) in sets.chunks_exact_mut(strips.count).zip(sides.chunks(64)) {
            for (bit, sides) in sides.iter().enumerate() {
                for side in 0..4 {
                    sets[usize::from(sides[side])][side] |= 1 << bit;
                }
            }
            let mut so_far = [0; 4];
            for set in sets {
                so_far = std::array::from_fn(|side| so_far[side] | set[side]);
                *set = so_far;
            }
        }
        Self { swept_boxes, strips, sides, sets }
    }

    /// Gives a body a new swept box. Its old bits stay set, which at worst costs a few needless
    /// comparisons.
    pub(crate) fn update(&mut self, index: usize, swept: SweptBox) {
        self.swept_boxes[index] = swept;
        self.sides[index] = self.strips.of_sides(&swept);
        let (count, bit) = (self.strips.count, 1 << (index % 64));
        let sets = &mut self.sets[index / 64 * count..][..count];
        for (side, strip) in self.sides[index].into_iter().enumerate() {
            for set in sets[strip.into()..].iter_mut().take_while(|set| set[side] & bit == 0) {
                set[side] |= bit;
            }
        }
    }

    /// Whether a body may touch the arena's edge.
    #[inline]
    pub(crate) fn is_near_edge(&self, index: usize) -> bool {
        // The margin is doubled, because the arena's box was rounded outwards too.
        let (swept, arena) = (&self.swept_boxes[index], &self.strips.arena);
        (swept.left <= arena.left + 6)
            | (swept.right >= arena.right - 6)
            | (swept.bottom <= arena.bottom + 6)
            | (swept.top >= arena.top - 6)
    }

    /// Visits the other bodies whose swept boxes overlap this one's.
    #[inline]
    pub(crate) fn visit_near(&self, index: usize, mut visit: impl FnMut(usize)) {
        for (word, sets) in self.sets.chunks_exact(self.strips.count).enumerate() {
            self.visit_among(index, word, sharing_strips(sets, self.sides[index]), &mut visit);
        }
    }

    /// Visits each pair of bodies whose swept boxes overlap, the lower index first.
    #[inline]
    pub(crate) fn visit_pairs(&self, mut visit: impl FnMut(usize, usize)) {
        // Most bodies are near nobody, but which is unpredictable. Sifting them out by arithmetic
        // first is much faster than a branch for each.
        let mut sifted = vec![(0, 0); self.sides.len()];
        for (word, sets) in self.sets.chunks_exact(self.strips.count).enumerate() {
            let mut kept = 0;
            for (past, &sides) in self.sides[word * 64..].iter().enumerate() {
                let lower = if past < 64 { !(u64::MAX << past) } else { u64::MAX };
                let near = sharing_strips(sets, sides) & lower;
                sifted[kept] = (word * 64 + past, near);
                kept += usize::from(near != 0);
            }
            for &(index, near) in &sifted[..kept] {
                self.visit_among(index, word, near, |other| visit(other, index));
            }
        }
    }

    #[inline]
    fn visit_among(&self, index: usize, word: usize, mut set: u64, mut visit: impl FnMut(usize)) {
        while set != 0 {
            let other = word * 64 + set.trailing_zeros() as usize;
            set &= set - 1;
            if other != index && self.swept_boxes[index].overlaps(&self.swept_boxes[other]) {
                visit(other);
            }
        }
    }
}

/// Of 64 bodies, those that share a column and a row with a box that has these sides.
#[inline]
fn sharing_strips(sets: &[[u64; 4]], sides: [u8; 4]) -> u64 {
    let [left, bottom, right, top] = sides.map(|strip| sets.len() - 1 - usize::from(strip));
    sets[right][0] & sets[top][1] & sets[left][2] & sets[bottom][3]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::scenes::{between, extreme, seeded, vector};

    fn swept() -> impl Strategy<Value = SweptBox> {
        let around = |most: i32| vector(between(Fx::from_int(-most), Fx::from_int(most)));
        let extent = vector(extreme(Fx::ZERO, Fx::from_int(2)));
        (around(25), around(3), extent).prop_map(|(at, by, extent)| SweptBox::of(at, by, extent))
    }

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn it_finds_just_what_comparing_every_pair_finds(
            mut swept_boxes in proptest::collection::vec(swept(), 1..200),
            moves in proptest::collection::vec((0..200_usize, swept()), 0..20),
        ) {
            let arena = Arena::new(Vec2::from_int(-20, -10), Vec2::from_int(20, 15));
            let mut broad = BroadPhase::new(&arena, swept_boxes.clone());
            for (index, swept) in moves {
                let index = index % swept_boxes.len();
                swept_boxes[index] = swept;
                broad.update(index, swept);
            }
            let all = || 0..swept_boxes.len();
            let near = |&(a, b): &(usize, usize)| a != b && swept_boxes[a].overlaps(&swept_boxes[b]);
            let mut expected: Vec<_> =
                all().flat_map(|a| all().map(move |b| (a, b))).filter(near).collect();

            let mut found = Vec::new();
            all().for_each(|a| broad.visit_near(a, |b| found.push((a, b))));
            prop_assert_eq!(&found, &expected);

            found.clear();
            broad.visit_pairs(|a, b| found.push((a, b)));
            found.sort_unstable();
            expected.retain(|(a, b)| a < b);
            prop_assert_eq!(found, expected);
        }
    }
}
