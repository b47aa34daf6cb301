//! Counting sockets, and capping all of them and those that have not yet shown a token.

use std::collections::HashMap;

use actix_web::{HttpMessage, HttpRequest, web::Data};
use parking_lot::Mutex;

use super::{Admission, MatchShare, addresses::Slot, work::Refusal};
use crate::{
    http::{part, was_relayed},
    metrics::Limit,
    problem::Problem,
    socket_counts::Counted,
};

/// The sockets that have not yet shown a token.
pub(super) struct AnonymousSockets {
    most: u32,
    /// How many there are in all, and from each address.
    counts: Mutex<(u32, HashMap<Slot, u32>)>,
}

impl AnonymousSockets {
    pub fn count(&self) -> u32 {
        self.counts.lock().0
    }

    pub fn new(most: u32) -> Self {
        Self { most, counts: Mutex::default() }
    }

    /// One address may hold half, so that it cannot shut out everybody else.
    fn enter(&self, slot: Slot) -> Result<(), String> {
        let (all, by_slot) = &mut *self.counts.lock();
        let own = by_slot.entry(slot).or_default();
        let (limit, whose) = if *own >= self.most / 2 {
            (self.most / 2, "from one address")
        } else if *all >= self.most {
            (self.most, "on one node")
        } else {
            (*all, *own) = (*all + 1, *own + 1);
            return Ok(());
        };
        Err(format!("The limit is {limit} sockets that have sent no Hello, {whose}."))
    }

    fn leave(&self, slot: Slot) {
        let (all, by_slot) = &mut *self.counts.lock();
        *all -= 1;
        by_slot.entry(slot).and_modify(|own| *own -= 1);
    }
}

/// An open socket's place in the counts, given up when it is dropped.
pub(crate) struct SocketPass {
    admission: Data<Admission>,
    /// The slot of the socket's address, until the socket has shown a token.
    anonymous: Option<Slot>,
    pub share: MatchShare,
    /// If there is one, a queue's socket gets no ticket.
    pub refusal: Option<Box<Problem>>,
    _counted: Counted,
}

impl SocketPass {
    /// The last open files are kept for sockets whose match `is_here`.
    pub fn issue(request: &HttpRequest, is_here: bool) -> Result<Self, Problem> {
        let admission = part::<Admission>(request).clone();
        let Admission { files, sockets, .. } = &**admission;
        let most = if is_here { files.sockets } else { files.sockets_of_visitors() };
        if sockets.clients.get() + sockets.relays.get() >= most {
            admission.metrics.count_turned_away(Limit::Full);
            return Err(Problem::unavailable(
                "This node has no room for another socket; try again.",
            ));
        }
        // The node that relays a socket has seen its token.
        let anonymous = (!was_relayed(request)?).then(|| admission.slots.of(request));
        if let Some(slot) = anonymous {
            let entered = admission.anonymous.enter(slot);
            entered.map_err(|detail| admission.turn_away(Limit::AnonymousSockets, detail))?;
        }
        let refusal = request.extensions_mut().remove().map(|Refusal(problem)| Box::new(problem));
        let (share, _counted) = (MatchShare::of(request), sockets.clients.add_one());
        Ok(Self { admission, anonymous, share, refusal, _counted })
    }

    pub fn signed_in(&mut self) {
        if let Some(slot) = self.anonymous.take() {
            self.admission.anonymous.leave(slot);
        }
    }

    pub fn count_flood(&self) {
        self.admission.metrics.count_turned_away(Limit::Flood);
    }

    /// Counts the second connection that this socket takes while it is relayed.
    pub fn count_relay(&self) -> Counted {
        self.admission.sockets.relays.add_one()
    }
}

impl Drop for SocketPass {
    fn drop(&mut self) {
        self.signed_in();
    }
}

#[test]
fn one_address_gets_half_of_the_places_and_a_place_that_is_left_is_free_again() {
    let anonymous = AnonymousSockets::new(4);
    let outcomes = [1, 1, 1, 2, 3, 4].map(|slot| anonymous.enter(slot).is_ok());
    assert_eq!(outcomes, [true, true, false, true, true, false]);

    anonymous.leave(1);
    assert_eq!(anonymous.enter(4), Ok(()));
}
