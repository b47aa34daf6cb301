//! Who looks at a match, and who may know a fact about it.

use std::ops::{Index, IndexMut};

use crate::{Seat, SeatSet, limits::MAX_SEATS};

/// Someone who is sent views and events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Viewer {
    Seat(Seat),
    Spectator,
}

/// A viewer, or the audit. The audit is no [`Viewer`], so a socket can never be given its view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Observer {
    Viewer(Viewer),
    /// Sees everything.
    Audit,
}

impl Observer {
    pub const SPECTATOR: Self = Self::Viewer(Viewer::Spectator);
}

impl From<Seat> for Observer {
    fn from(seat: Seat) -> Self {
        Self::Viewer(Viewer::Seat(seat))
    }
}

impl From<Viewer> for Observer {
    fn from(viewer: Viewer) -> Self {
        Self::Viewer(viewer)
    }
}

/// The observers that may know something. The audit is in every audience.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    /// Every seat, and spectators.
    Everyone,
    /// These seats, and no spectator.
    Seats(SeatSet),
}

impl Audience {
    pub const AUDIT_ONLY: Self = Self::Seats(SeatSet::EMPTY);

    pub fn has(self, observer: Observer) -> bool {
        match (self, observer) {
            (Self::Everyone, _) | (_, Observer::Audit) => true,
            (Self::Seats(seats), Observer::Viewer(Viewer::Seat(seat))) => seats.contains(seat),
            (Self::Seats(_), Observer::Viewer(Viewer::Spectator)) => false,
        }
    }

    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Seats(a), Self::Seats(b)) => Self::Seats(a.union(b)),
            (Self::Everyone, _) | (_, Self::Everyone) => Self::Everyone,
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        match (self, other) {
            (Self::Seats(a), Self::Seats(b)) => Self::Seats(a.intersection(b)),
            (Self::Everyone, narrower) | (narrower, Self::Everyone) => narrower,
        }
    }

    pub fn is_subset(self, other: Self) -> bool {
        self.union(other) == other
    }
}

/// An id for each viewer. Viewers count their ids separately, so an id reveals nothing hidden.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ViewerIds {
    pub first: FirstIds,
    pub further: FurtherIds,
}

/// The ids of seats 0 and 1, and of spectators. An entity holds these itself.
pub(crate) type FirstIds = [u32; 3];
/// The ids of the seats from 2 on. A match keeps these apart, and only if it has such seats.
pub(crate) type FurtherIds = [u32; MAX_SEATS - 2];

impl Viewer {
    /// Each of these seats in order, and then the spectator.
    pub(crate) fn all(seats: SeatSet) -> impl Iterator<Item = Self> {
        seats.into_iter().map(Self::Seat).chain([Self::Spectator])
    }

    /// The viewer's index among the [`FirstIds`], or else among the [`FurtherIds`].
    #[inline]
    pub(crate) fn id_index(self) -> Result<usize, usize> {
        match self {
            Self::Seat(seat) => seat.index().checked_sub(2).map_or(Ok(seat.index()), Err),
            Self::Spectator => Ok(2),
        }
    }
}

impl Index<Viewer> for ViewerIds {
    type Output = u32;

    fn index(&self, viewer: Viewer) -> &u32 {
        match viewer.id_index() {
            Ok(first) => &self.first[first],
            Err(further) => &self.further[further],
        }
    }
}

impl IndexMut<Viewer> for ViewerIds {
    fn index_mut(&mut self, viewer: Viewer) -> &mut u32 {
        match viewer.id_index() {
            Ok(first) => &mut self.first[first],
            Err(further) => &mut self.further[further],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_of_any_of_eight_seats_reaches_only_that_seat_and_the_audit() {
        for owner in Seat::up_to_eight() {
            let secret = Audience::Seats(SeatSet::only(owner));
            for seat in Seat::up_to_eight() {
                assert_eq!(secret.has(seat.into()), seat == owner, "{owner:?} and {seat:?}");
            }
            assert!(!secret.has(Observer::SPECTATOR), "{owner:?}");
            assert!(secret.has(Observer::Audit), "{owner:?}");
        }
    }

    #[test]
    fn no_seat_is_taken_for_the_audit() {
        assert!(Audience::AUDIT_ONLY.has(Observer::Audit));
        for seat in Seat::up_to_eight() {
            assert!(!Audience::AUDIT_ONLY.has(seat.into()), "{seat:?}");
            assert!(Audience::Everyone.has(seat.into()), "{seat:?}");
        }
    }

    #[test]
    fn what_every_seat_knows_is_still_hidden_from_spectators() {
        let audiences = Seat::up_to_eight().map(SeatSet::only).map(Audience::Seats);
        let all_seats = audiences.fold(Audience::AUDIT_ONLY, Audience::union);
        assert!(!all_seats.has(Observer::SPECTATOR));
        assert!(all_seats.is_subset(Audience::Everyone));
        assert!(!Audience::Everyone.is_subset(all_seats));
    }

    #[test]
    fn no_two_viewers_share_an_id() {
        let (mut ids, viewers) =
            (ViewerIds::default(), || Viewer::all(Seat::up_to_eight().collect()));
        viewers().zip(1..).for_each(|(viewer, id)| ids[viewer] = id);
        assert!(viewers().map(|viewer| ids[viewer]).eq(1..=9));
    }
}
