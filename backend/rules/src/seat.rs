//! Seats, sets of seats, and a value for each seat of a match.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::limits::MAX_SEATS;

const _: () = assert!(MAX_SEATS <= u8::BITS as usize, "a `SeatSet` has one bit for each seat");

/// A place in a match. Seats are numbered round the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    /// The seats of a match of two.
    pub const PAIR: [Self; 2] = [Self(0), Self(1)];

    /// The seat with this number, if any match can have it. To check a number against one match, use
    /// [`SeatSet::get`].
    pub fn new(number: u32) -> Option<Self> {
        ((number as usize) < MAX_SEATS).then_some(Self(number as u8))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// The seat with the next number, which a match may lack. It is a start for [`SeatSet::round_from`].
    pub(crate) fn next(self) -> Self {
        Self((self.0 + 1) % MAX_SEATS as u8)
    }

    /// Every seat that a [`SeatSet`] has room for, whether or not a match has it.
    #[cfg(test)]
    pub(crate) fn up_to_eight() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }
}

/// A set of seats. It iterates in order of seat number.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(u8);

impl SeatSet {
    pub const EMPTY: Self = Self(0);

    /// The seats of a match of two.
    pub const PAIR: Self = Self(0b11);

    /// The seats of a match that has this many. `None` unless that is from 1 to [`MAX_SEATS`].
    pub fn of_match(count: usize) -> Option<Self> {
        (1..=MAX_SEATS).contains(&count).then(|| Self(((1_u16 << count) - 1) as u8))
    }

    /// The member with this number.
    pub fn get(self, number: u32) -> Option<Seat> {
        Seat::new(number).filter(|&seat| self.contains(seat))
    }

    /// The members, round the table from `start`, which need not be one.
    pub fn round_from(self, start: Seat) -> impl Iterator<Item = Seat> + Clone {
        let earlier = Self((1 << start.0) - 1);
        self.minus(earlier).iter().chain(self.intersection(earlier))
    }

    /// The first member after `seat`, round the table. That is `seat` itself if there is no other.
    pub fn after(self, seat: Seat) -> Option<Seat> {
        self.round_from(seat.next()).next()
    }

    /// Likewise the last member before `seat`.
    pub fn before(self, seat: Seat) -> Option<Seat> {
        self.round_from(seat).last()
    }

    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn only(seat: Seat) -> Self {
        Self(1 << seat.0)
    }

    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The set's member, if it has exactly one.
    pub fn single(self) -> Option<Seat> {
        if self.len() == 1 { self.iter().next() } else { None }
    }

    pub fn insert(&mut self, seat: Seat) {
        *self = self.with(seat);
    }

    pub fn remove(&mut self, seat: Seat) {
        *self = self.without(seat);
    }

    #[must_use]
    pub fn with(self, seat: Seat) -> Self {
        self.union(Self::only(seat))
    }

    #[must_use]
    pub fn without(self, seat: Seat) -> Self {
        Self(self.0 & !Self::only(seat).0)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_subset(self, other: Self) -> bool {
        self.union(other) == other
    }

    pub fn iter(self) -> SeatSetIter {
        SeatSetIter(self)
    }
}

impl std::fmt::Debug for SeatSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.iter().map(Seat::number)).finish()
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl IntoIterator for SeatSet {
    type Item = Seat;
    type IntoIter = SeatSetIter;

    fn into_iter(self) -> SeatSetIter {
        self.iter()
    }
}

/// The members of a [`SeatSet`], lowest first.
#[derive(Clone, Debug)]
pub struct SeatSetIter(SeatSet);

impl Iterator for SeatSetIter {
    type Item = Seat;

    fn next(&mut self) -> Option<Seat> {
        if self.0.is_empty() {
            return None;
        }
        let lowest = Seat(self.0.0.trailing_zeros() as u8);
        self.0.remove(lowest);
        Some(lowest)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for SeatSetIter {}

/// One value for each seat of a match. Those of up to two seats are stored inline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PerSeat<T>(SmallVec<[T; 2]>);

impl<T> PerSeat<T> {
    /// Calls `value` for each of a match's seats, in order.
    pub fn from_fn(seats: SeatSet, value: impl FnMut(Seat) -> T) -> Self {
        debug_assert_eq!(Some(seats), SeatSet::of_match(seats.len()));
        Self(seats.iter().map(value).collect())
    }

    /// The default value for each of a match's seats.
    pub fn defaults(seats: SeatSet) -> Self
    where
        T: Default,
    {
        Self::from_fn(seats, |_| T::default())
    }

    /// Takes the values in order of seat. None unless there is exactly one for each of these seats.
    pub fn from_values(seats: SeatSet, values: impl IntoIterator<Item = T>) -> Option<Self> {
        let values: SmallVec<_> = values.into_iter().take(seats.len() + 1).collect();
        (values.len() == seats.len()).then_some(Self(values))
    }

    pub fn seat_count(&self) -> usize {
        self.0.len()
    }

    /// Every seat of the match. The set does not borrow the collection.
    pub fn seats(&self) -> SeatSet {
        SeatSet::of_match(self.0.len()).unwrap_or_default()
    }

    /// The seats whose value passes the test.
    pub fn seats_where(&self, mut test: impl FnMut(&T) -> bool) -> SeatSet {
        self.iter().filter(|(_, value)| test(value)).map(|(seat, _)| seat).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Seat, &T)> + Clone {
        self.seats().iter().zip(&self.0)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Seat, &mut T)> {
        self.seats().iter().zip(&mut self.0)
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }

    pub fn into_values(self) -> impl ExactSizeIterator<Item = T> {
        self.0.into_iter()
    }

    /// A collection for the same seats, with a value made from each of these.
    pub fn map<'a, U>(&'a self, mut value: impl FnMut(Seat, &'a T) -> U) -> PerSeat<U> {
        PerSeat::from_fn(self.seats(), |seat| value(seat, &self[seat]))
    }
}

impl<T> Index<Seat> for PerSeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for PerSeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_holds_any_of_eight_seats_and_lists_them_in_order() {
        let mut set: SeatSet = [Seat(7), Seat(0), Seat(3), Seat(7)].into_iter().collect();
        assert_eq!(set.iter().collect::<Vec<_>>(), [Seat(0), Seat(3), Seat(7)]);
        assert_eq!((set.len(), set.single()), (3, None));
        assert!(set.contains(Seat(3)) && !set.contains(Seat(2)));
        assert!(set.without(Seat(3)).is_subset(set) && !set.with(Seat(2)).is_subset(set));

        set.remove(Seat(0));
        set.remove(Seat(3));
        assert_eq!(set.single(), Some(Seat(7)));
        assert!(set.without(Seat(7)).is_empty());
    }

    #[test]
    fn each_value_stays_with_its_seat() {
        let mut scores = PerSeat::from_fn(SeatSet::PAIR, |seat| 10 * seat.number());
        scores[Seat(1)] += 1;
        assert_eq!(scores.iter().collect::<Vec<_>>(), [(Seat(0), &0), (Seat(1), &11)]);
        assert_eq!(scores.seats_where(|&score| score > 0), SeatSet::only(Seat(1)));
        assert_eq!(scores.seats().len(), scores.seat_count());
        assert_eq!(PerSeat::from_values(SeatSet::PAIR, [0, 11]), Some(scores));
    }

    #[test]
    fn too_few_or_too_many_values_are_refused() {
        assert_eq!(PerSeat::from_values(SeatSet::PAIR, [1]), None);
        assert_eq!(PerSeat::from_values(SeatSet::PAIR, [1, 2, 3]), None);
    }

    #[test]
    fn a_round_of_the_table_may_start_at_a_seat_that_has_left() {
        let set: SeatSet = [Seat(7), Seat(0), Seat(3)].into_iter().collect();
        assert_eq!(set.round_from(Seat(4)).collect::<Vec<_>>(), [Seat(7), Seat(0), Seat(3)]);
        assert_eq!([set.after(Seat(7)), set.before(Seat(0))], [Some(Seat(0)), Some(Seat(7))]);
        assert_eq!([set.after(Seat(2)), set.before(Seat(2))], [Some(Seat(3)), Some(Seat(0))]);
    }
}
