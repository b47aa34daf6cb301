//! The one number type: 32 whole bits and 32 fractional ones.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use fixed::Strict;
use fixed::types::I32F32;

/// A tick is 0.02 s.
pub const TICKS_PER_SECOND: i32 = 50;

/// A fixed-point number. Its operators panic on overflow in every build, and never wrap.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fx(Strict<I32F32>);

impl Fx {
    /// 0.
    pub const ZERO: Self = Self::from_int(0);
    /// 1.
    pub const ONE: Self = Self::from_int(1);

    /// The number whose raw value, in 2⁻³²ths, is `bits`.
    #[inline]
    pub const fn from_bits(bits: i64) -> Self {
        Self(Strict(I32F32::from_bits(bits)))
    }

    /// The raw value, for hashing and storing.
    #[inline]
    pub const fn to_bits(self) -> i64 {
        self.0.0.to_bits()
    }

    /// A whole number.
    pub const fn from_int(whole: i32) -> Self {
        Self::from_bits((whole as i64) << 32)
    }

    /// The number that is nearest to `milli` thousandths.
    pub const fn from_milli(milli: i32) -> Self {
        Self::nearest(milli, 1_000)
    }

    /// The number in thousandths, rounded to the nearest and saturated to an `i32`.
    pub fn to_milli(self) -> i32 {
        self.count_of(1_000)
    }

    /// A speed in thousandths of a unit a second, as units a tick.
    pub const fn per_second(milli: i32) -> Self {
        Self::nearest(milli, 1_000 * TICKS_PER_SECOND)
    }

    /// An acceleration in thousandths of a unit a second squared, as units a tick squared.
    pub const fn per_second_squared(milli: i32) -> Self {
        Self::nearest(milli, 1_000 * TICKS_PER_SECOND * TICKS_PER_SECOND)
    }

    /// A speed in units a tick, as thousandths of a unit a second.
    pub fn to_milli_per_second(self) -> i32 {
        self.count_of(1_000 * TICKS_PER_SECOND)
    }

    /// The number without its sign.
    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The square root, rounded down. The root of a negative number is 0.
    pub fn sqrt(self) -> Self {
        Self::root_of(self.wide_mul(Self::ONE))
    }

    /// The exact product, with 64 fractional bits.
    #[inline]
    pub(crate) fn wide_mul(self, other: Self) -> i128 {
        i128::from(self.to_bits()) * i128::from(other.to_bits())
    }

    /// The square root of a [`Self::wide_mul`], rounded down. The root of a negative product is 0.
    pub(crate) fn root_of(square: i128) -> Self {
        Self::from_wide_bits(square.max(0).isqrt())
    }

    /// `self * numerator / denominator` with one rounding, towards zero.
    pub(crate) fn scaled(self, numerator: Self, denominator: Self) -> Self {
        Self::from_wide_bits(self.wide_mul(numerator) / i128::from(denominator.to_bits()))
    }

    #[inline]
    pub(crate) fn halved(self) -> Self {
        Self::from_bits(self.to_bits() / 2)
    }

    #[inline]
    pub(crate) fn from_wide_bits(bits: i128) -> Self {
        Self::from_bits(i64::try_from(bits).expect("fixed-point overflow"))
    }

    const fn nearest(numerator: i32, denominator: i32) -> Self {
        let half = (denominator / 2 * numerator.signum()) as i128;
        Self::from_bits(((((numerator as i128) << 32) + half) / denominator as i128) as i64)
    }

    /// The number in units of `1 / parts`. Halves round away from zero, so that mirrored boards
    /// give mirrored figures.
    fn count_of(self, parts: i32) -> i32 {
        let size = (i128::from(self.to_bits()).abs() * i128::from(parts) + (1 << 31)) >> 32;
        let count = if self < Self::ZERO { -size } else { size };
        count.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Fx {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl Neg for Fx {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl AddAssign for Fx {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fx {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Display for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0.0, f)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousandths_survive_the_round_trip() {
        for milli in (-3_000..3_000).chain([i32::MIN, i32::MAX]) {
            assert_eq!(Fx::from_milli(milli).to_milli(), milli);
            assert_eq!(Fx::per_second(milli).to_milli_per_second(), milli);
        }
    }

    #[test]
    fn seconds_become_ticks() {
        assert_eq!(Fx::per_second(50_000), Fx::ONE);
        assert_eq!(Fx::per_second_squared(-2_500_000), -Fx::ONE);
    }

    #[test]
    fn too_many_thousandths_saturate() {
        assert_eq!(Fx::from_int(i32::MAX).to_milli(), i32::MAX);
        assert_eq!(Fx::from_int(i32::MIN).to_milli(), i32::MIN);
    }

    #[test]
    fn roots_are_exact_where_they_can_be() {
        assert_eq!(Fx::from_milli(6_250).sqrt(), Fx::from_milli(2_500));
        assert_eq!(Fx::from_int(-4).sqrt(), Fx::ZERO);
    }

    #[test]
    #[should_panic(expected = "overflow")]
    fn a_product_that_is_too_large_never_wraps() {
        let _ = Fx::from_int(100_000) * Fx::from_int(100_000);
    }
}
