//! Who is calling. A handler that takes one of these runs for nobody else.

use std::future::{Ready, ready};

use actix_web::{FromRequest, HttpRequest, dev::Payload};
use carom_auth::{Auth, Bearer, StaffRole};
use carom_log::Summary;

use super::{header, part};
use crate::problem::Problem;

/// A player with a valid token.
pub(crate) struct Player(pub Bearer);

/// The studio's backend, with the admin token.
pub(crate) struct Admin;

/// Somebody of the studio. A handler that takes this must keep live matches from support, as
/// [`Self::may_read`] does.
#[derive(Clone, Copy)]
pub(crate) struct Staff(pub StaffRole);

impl FromRequest for Player {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(bearer(request).and_then(|token| Ok(Self(part::<Auth>(request).check_token(token)?))))
    }
}

impl FromRequest for Admin {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(bearer(request).and_then(|token| match part::<Auth>(request).check_staff_token(token) {
            Some(StaffRole::Admin) => Ok(Self),
            Some(StaffRole::Support) => Err(Problem::forbidden("This route takes CAROM_ADMIN_TOKEN; the support token only reads finished matches.")),
            None => Err(Problem::bad_token("This route takes CAROM_ADMIN_TOKEN, and that is not it.")),
        }))
    }
}

impl FromRequest for Staff {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(bearer(request).and_then(|token| {
            part::<Auth>(request).check_staff_token(token).map(Self).ok_or_else(|| {
                Problem::bad_token("This route takes CAROM_ADMIN_TOKEN or CAROM_SUPPORT_TOKEN, and that is neither.")
            })
        }))
    }
}

impl Staff {
    pub fn may_read(self, summary: &Summary) -> Result<(), Problem> {
        if summary.ended_at.is_none() && !self.0.may_read_live_matches() {
            return Err(Problem::forbidden(
                "The support token reads only matches that have ended.",
            ));
        }
        Ok(())
    }
}

fn bearer(request: &HttpRequest) -> Result<&str, Problem> {
    let (scheme, token) = header(request, "authorization")
        .and_then(|value| value.split_once(' '))
        .unwrap_or_default();
    if !scheme.eq_ignore_ascii_case("bearer") {
        return Err(Problem::bad_token(
            "This route needs the header `Authorization: Bearer TOKEN`.",
        ));
    }
    Ok(token.trim())
}
