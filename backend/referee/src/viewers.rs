//! A value for each viewer of a match.

use std::ops::{Index, IndexMut};

use carom_rules::{PerSeat, Seat, SeatSet, Viewer};

pub(crate) fn seat_of(viewer: Viewer) -> Option<Seat> {
    match viewer {
        Viewer::Seat(seat) => Some(seat),
        _ => None,
    }
}

/// One value for each seat, and one that all spectators share if the match allows them. Indexing
/// by a spectator panics if it does not.
pub(crate) struct PerViewer<T> {
    seats: PerSeat<T>,
    spectators: Option<Box<T>>,
}

impl<T> PerViewer<T> {
    pub fn from_fn(
        seats: SeatSet,
        with_spectators: bool,
        mut value: impl FnMut(Viewer) -> T,
    ) -> Self {
        Self {
            seats: PerSeat::from_fn(seats, |seat| value(Viewer::Seat(seat))),
            spectators: with_spectators.then(|| Box::new(value(Viewer::Spectator))),
        }
    }

    pub fn map<U>(&self, mut value: impl FnMut(Viewer, &T) -> U) -> PerViewer<U> {
        PerViewer::from_fn(self.seats.seats(), self.spectators.is_some(), |viewer| {
            value(viewer, &self[viewer])
        })
    }

    pub fn count(&self) -> usize {
        self.seats.seat_count() + usize::from(self.spectators.is_some())
    }

    pub fn into_entries(self) -> impl Iterator<Item = (Viewer, T)> {
        let seats = self.seats.seats().iter().map(Viewer::Seat).zip(self.seats.into_values());
        seats.chain(self.spectators.map(|value| (Viewer::Spectator, *value)))
    }
}

impl<T> Index<Viewer> for PerViewer<T> {
    type Output = T;

    fn index(&self, viewer: Viewer) -> &T {
        match seat_of(viewer) {
            Some(seat) => &self.seats[seat],
            None => self.spectators.as_ref().expect("the match allows spectators"),
        }
    }
}

impl<T> IndexMut<Viewer> for PerViewer<T> {
    fn index_mut(&mut self, viewer: Viewer) -> &mut T {
        match seat_of(viewer) {
            Some(seat) => &mut self.seats[seat],
            None => self.spectators.as_mut().expect("the match allows spectators"),
        }
    }
}
