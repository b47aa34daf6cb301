//! Points and vectors in the plane.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use crate::{Fx, trig};

/// A point or a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Vec2 {
    /// The part along x, which points right.
    pub x: Fx,
    /// The part along y, which points up.
    pub y: Fx,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(Fx::ZERO, Fx::ZERO);

    /// A vector of these parts.
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    /// A vector in whole units.
    pub const fn from_int(x: i32, y: i32) -> Self {
        Self::new(Fx::from_int(x), Fx::from_int(y))
    }

    /// A vector in thousandths of a unit.
    pub const fn from_milli(x: i32, y: i32) -> Self {
        Self::new(Fx::from_milli(x), Fx::from_milli(y))
    }

    /// The nearest thousandths of a unit.
    pub fn to_milli(self) -> (i32, i32) {
        (self.x.to_milli(), self.y.to_milli())
    }

    /// The vector of length 1 at an angle anticlockwise from +x, in thousandths of a degree.
    pub(crate) fn from_angle(millidegrees: i32) -> Self {
        let (cos, sin) = trig::cos_sin(millidegrees);
        Self::new(cos, sin)
    }

    /// This vector turned anticlockwise, by thousandths of a degree.
    pub fn rotated(self, millidegrees: i32) -> Self {
        let (cos, sin) = trig::cos_sin(millidegrees);
        Self::new(self.dot(Self::new(cos, -sin)), self.dot(Self::new(sin, cos)))
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> Fx {
        Fx::from_wide_bits(self.wide_dot(other) >> 32)
    }

    /// The length, rounded down.
    pub fn length(self) -> Fx {
        Fx::root_of(self.wide_dot(self))
    }

    /// Whether `other` is at most `distance` away. It is exact, and takes no root.
    #[inline]
    pub fn is_within(self, other: Self, distance: Fx) -> bool {
        distance >= Fx::ZERO && !(self - other).is_longer_than(distance)
    }

    /// The same direction with length 1, unless there is no direction.
    pub(crate) fn normalized(self) -> Option<Self> {
        (self != Self::ZERO).then(|| self.with_length(Fx::ONE))
    }

    /// The vector in the same direction with this length, or very slightly less. Zero stays zero.
    pub fn with_length(self, length: Fx) -> Self {
        let (x, y) = (self.x.to_bits(), self.y.to_bits());
        if x == 0 || y == 0 {
            let along = |part: i64| Fx::from_int(part.signum() as i32) * length;
            return Self::new(along(x), along(y));
        }
        // A short vector has few significant bits in its length, so it is enlarged first.
        let spare = (x.unsigned_abs() | y.unsigned_abs()).leading_zeros().saturating_sub(2);
        let (x, y) = (i128::from(x << spare), i128::from(y << spare));
        let square = (x * x).unsigned_abs() + (y * y).unsigned_abs();
        let rounded_up = ((square - 1).isqrt() + 1) as i128;
        let part = |of: i128| Fx::from_wide_bits(of * i128::from(length.to_bits()) / rounded_up);
        Self::new(part(x), part(y))
    }

    /// The product with a share from 0 to 1, which cannot overflow and so skips the checks of `*`.
    #[inline]
    pub(crate) fn part(self, share: Fx) -> Self {
        debug_assert!((Fx::ZERO..=Fx::ONE).contains(&share));
        let of = |whole: Fx| Fx::from_bits((whole.wide_mul(share) >> 32) as i64);
        Self::new(of(self.x), of(self.y))
    }

    /// This vector, shortened if it is longer than `length`.
    #[inline]
    pub(crate) fn at_most(self, length: Fx) -> Self {
        if self.is_longer_than(length) { self.with_length(length) } else { self }
    }

    #[inline]
    pub(crate) fn is_longer_than(self, length: Fx) -> bool {
        let square = |part: Fx| part.wide_mul(part) as u128;
        square(self.x) + square(self.y) > square(length)
    }

    /// The exact dot product, with 64 fractional bits.
    #[inline]
    pub(crate) fn wide_dot(self, other: Self) -> i128 {
        self.x.wide_mul(other.x) + self.y.wide_mul(other.y)
    }

    /// The exact cross product, which is positive if `other` points to the left of this vector.
    #[inline]
    pub(crate) fn wide_cross(self, other: Self) -> i128 {
        self.x.wide_mul(other.y) - self.y.wide_mul(other.x)
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    /// The nearest point in the box from `min` to `max`.
    #[inline]
    pub(crate) fn clamped(self, min: Self, max: Self) -> Self {
        Self::new(self.x.max(min.x).min(max.x), self.y.max(min.y).min(max.y))
    }

    pub(crate) fn halved(self) -> Self {
        Self::new(self.x.halved(), self.y.halved())
    }
}

impl Add for Vec2 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Fx> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: Fx) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<Fx> for Vec2 {
    type Output = Self;

    #[inline]
    fn div(self, divisor: Fx) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_four_five() {
        let vector = Vec2::from_int(3, -4);
        assert_eq!(vector.length(), Fx::from_int(5));
        assert_eq!(vector.with_length(Fx::from_int(10)), Vec2::from_int(6, -8));
        assert!(vector.is_within(Vec2::ZERO, Fx::from_int(5)));
        assert!(!vector.is_within(Vec2::ZERO, Fx::from_int(5) - Fx::from_bits(1)));
    }

    #[test]
    fn the_shortest_and_longest_vectors_keep_their_direction() {
        for bits in [1, -1, i64::MAX, i64::MIN] {
            let unit = Vec2::new(Fx::from_bits(bits), Fx::from_bits(bits)).normalized().unwrap();
            let expected = 707 * bits.signum() as i32;
            assert_eq!(unit.to_milli(), (expected, expected));
            assert!(!unit.is_longer_than(Fx::ONE));
        }
        assert_eq!(Vec2::ZERO.normalized(), None);
    }

    #[test]
    fn turning_goes_anticlockwise() {
        assert_eq!(Vec2::from_int(2, 1).rotated(90_000), Vec2::from_int(-1, 2));
        assert_eq!(Vec2::from_int(2, 0).rotated(-30_000).to_milli(), (1_732, -1_000));
    }
}
