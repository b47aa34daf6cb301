//! Seats, sets of seats, and a value for each seat. Only this file knows how many seats a match has.

use std::ops::{Index, IndexMut};

/// The number of seats in every match.
const SEATS: usize = 2;

const _: () = assert!(SEATS <= u8::BITS as usize, "a `SeatSet` has one bit for each seat");

/// A place in a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    /// Every seat, in order. Where a [`PerSeat`] is at hand, prefer its [`PerSeat::seats`].
    pub const ALL: [Self; SEATS] = [Self(0), Self(1)];

    /// The seat with this number on the wire.
    pub fn new(number: u32) -> Option<Self> {
        Self::ALL.get(number as usize).copied()
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// The one opponent. For "each other seat", use [`SeatSet::without`].
    pub fn other(self) -> Self {
        Self(1 - self.0)
    }

    /// The next seat round the table.
    pub fn next(self) -> Self {
        Self((self.0 + 1) % SEATS as u8)
    }

    /// Every seat, round the table from this one.
    pub fn and_following(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |seat| Some(seat.next())).take(SEATS)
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

/// One value for each seat of a match, stored inline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PerSeat<T>([T; SEATS]);

impl<T> PerSeat<T> {
    /// Calls `value` for each seat, in order.
    pub fn from_fn(value: impl FnMut(Seat) -> T) -> Self {
        Self(Seat::ALL.map(value))
    }

    /// Takes the values in order of seat. None unless there is exactly one for each seat.
    pub fn from_values(values: impl IntoIterator<Item = T>) -> Option<Self> {
        let values: Vec<T> = values.into_iter().take(SEATS + 1).collect();
        values.try_into().ok().map(Self)
    }

    pub fn seat_count(&self) -> usize {
        self.0.len()
    }

    /// Every seat of the match. The set does not borrow the collection.
    pub fn seats(&self) -> SeatSet {
        Seat::ALL.into_iter().collect()
    }

    /// The seats whose value passes the test.
    pub fn seats_where(&self, mut test: impl FnMut(&T) -> bool) -> SeatSet {
        self.iter().filter(|(_, value)| test(value)).map(|(seat, _)| seat).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Seat, &T)> + Clone {
        Seat::ALL.into_iter().zip(&self.0)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Seat, &mut T)> {
        Seat::ALL.into_iter().zip(&mut self.0)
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
        PerSeat::from_fn(|seat| value(seat, &self[seat]))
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
        let mut scores = PerSeat::from_fn(|seat| 10 * seat.number());
        scores[Seat(1)] += 1;
        assert_eq!(scores.iter().collect::<Vec<_>>(), [(Seat(0), &0), (Seat(1), &11)]);
        assert_eq!(scores.seats_where(|&score| score > 0), SeatSet::only(Seat(1)));
        assert_eq!(scores.seats().len(), scores.seat_count());
        assert_eq!(PerSeat::from_values([0, 11]), Some(scores));
    }

    #[test]
    fn too_few_or_too_many_values_are_refused() {
        assert_eq!(PerSeat::from_values([1]), None);
        assert_eq!(PerSeat::from_values([1, 2, 3]), None);
    }

    #[test]
    fn the_collection_takes_no_more_memory_than_its_values() {
        assert_eq!(size_of::<PerSeat<u32>>(), SEATS * size_of::<u32>());
    }
}
