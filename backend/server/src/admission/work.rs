//! Refusing a request before it has cost anything, while its class's line to Postgres is long.
//!
//! A request that is let in then seldom fails half-way, which would waste what it had done.

use std::{sync::atomic::Ordering::Relaxed, time::Instant};

use actix_web::{
    HttpMessage,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    error::ErrorInternalServerError,
    http::Method,
    middleware::Next,
    rt,
    web::Bytes,
};
use carom_store::{Store, WorkClass};
use tokio::time::timeout;

use super::{Admission, MatchShare, crowding::Place};
use crate::{
    http::part,
    limits::{
        REFUSED_BODY_WAIT, SHED_AT_WAIT, SHED_CROWDING_AT_WAIT, SHED_SIGN_INS_AT_WAIT,
        SIGN_INS_PER_ADMITTED,
    },
    problem::Problem,
};

/// What a route asks of Postgres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Work {
    /// It is never refused here.
    Play,
    /// Joining, but most of it is refused sooner, since a player who has signed in goes on to ask for more.
    SignIn,
    Joining,
    /// Joining, on a socket. A browser cannot read the answer to a handshake, so a refusal is a Bye.
    Queue,
    /// Joining, but it may be held for long, and asks nothing of Postgres meanwhile.
    Held,
    Other,
    /// Its answer is nearly always in memory, so it is never refused here.
    Cached,
}

/// Why a queue's socket is to be closed, unless its player has a match already.
#[derive(Clone)]
pub(super) struct Refusal(pub Problem);

impl Work {
    fn class(self) -> WorkClass {
        match self {
            Self::Play => WorkClass::Play,
            Self::SignIn | Self::Joining | Self::Queue | Self::Held => WorkClass::Joining,
            Self::Other | Self::Cached => WorkClass::Other,
        }
    }

    /// Middleware for one route.
    pub async fn admit(
        self,
        mut request: ServiceRequest,
        next: Next<BoxBody>,
    ) -> actix_web::Result<ServiceResponse> {
        let admission = part::<Admission>(request.request());
        let slot = admission.slots.of(request.request());
        let place = admission.in_progress[self.class() as usize].enter(slot, Instant::now());
        match self.check(&request, &place) {
            Ok(()) => {}
            Err(problem) if self == Self::Queue => {
                request.extensions_mut().insert(Refusal(problem));
            }
            Err(problem) => {
                // A body that is left unread closes its connection, and the retry would cost a new one.
                let _ = timeout(REFUSED_BODY_WAIT, request.extract::<Bytes>()).await;
                return Ok(request.error_response(problem));
            }
        }
        // A sign-out, a ban or an erasure takes effect even if its caller does not wait for the answer.
        let must_finish = matches!(*request.method(), Method::PUT | Method::DELETE);
        let place = (self != Self::Held).then_some(place);
        let serving = async move {
            let _place = place;
            self.class().request_scope(next.call(request)).await
        };
        if must_finish {
            rt::spawn(serving)
                .await
                .unwrap_or_else(|failure| Err(ErrorInternalServerError(failure)))
        } else {
            serving.await
        }
    }

    fn check(self, request: &ServiceRequest, place: &Place) -> Result<(), Problem> {
        if matches!(self, Self::Play | Self::Cached) {
            return Ok(());
        }
        let request = request.request();
        let (store, admission) = (part::<Store>(request), part::<Admission>(request));
        let wait = store.expected_wait(self.class());
        let gives_way = self == Self::SignIn
            && wait >= SHED_SIGN_INS_AT_WAIT
            && !admission.late_sign_ins.fetch_add(1, Relaxed).is_multiple_of(SIGN_INS_PER_ADMITTED);
        let crowds_others = place.crowds_others && wait >= SHED_CROWDING_AT_WAIT;
        if gives_way || crowds_others || wait >= SHED_AT_WAIT {
            return Err(store.shed(self.class()).into());
        }
        if self == Self::Queue {
            MatchShare::of(request).check()?;
        }
        Ok(())
    }
}
