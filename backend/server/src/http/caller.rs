//! Who is calling. A handler that takes one of these runs for nobody else.

use std::future::{Ready, ready};

use actix_web::{FromRequest, HttpRequest, dev::Payload};
use carom_log::Summary;

use super::{Problem, Shared, header};
use crate::{Settings, tokens::Bearer};

/// A player with a valid token.
pub(crate) struct Player(pub Bearer);

/// The studio's backend, with the admin token.
pub(crate) struct Admin;

/// Somebody of the studio. A handler that takes this must keep live matches from support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Staff {
    Admin,
    Support,
}

impl FromRequest for Player {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(bearer(request).and_then(|token| Ok(Self(context(request).tokens.check(token)?))))
    }
}

impl FromRequest for Admin {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(bearer(request).and_then(|token| match Staff::with(token, &context(request).settings) {
            Some(Staff::Admin) => Ok(Self),
            Some(Staff::Support) => Err(Problem::forbidden("This route takes CAROM_ADMIN_TOKEN; the support token only reads finished matches.")),
            None => Err(Problem::bad_token("This route takes CAROM_ADMIN_TOKEN, and that is not it.")),
        }))
    }
}

impl FromRequest for Staff {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(bearer(request).and_then(|token| {
            Self::with(token, &context(request).settings).ok_or_else(|| {
                Problem::bad_token("This route takes CAROM_ADMIN_TOKEN or CAROM_SUPPORT_TOKEN, and that is neither.")
            })
        }))
    }
}

impl Staff {
    /// A live match's log holds both hands and the seed.
    pub fn may_read(self, summary: &Summary) -> Result<(), Problem> {
        if self == Self::Support && summary.ended_at.is_none() {
            return Err(Problem::forbidden(
                "The support token reads only matches that have ended.",
            ));
        }
        Ok(())
    }

    fn with(token: &str, settings: &Settings) -> Option<Self> {
        // Hashes compare in constant time.
        let is = |expected: &str| {
            !expected.is_empty()
                && blake3::hash(token.as_bytes()) == blake3::hash(expected.as_bytes())
        };
        is(&settings.admin_token)
            .then_some(Self::Admin)
            .or(is(&settings.support_token).then_some(Self::Support))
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

fn context(request: &HttpRequest) -> &Shared {
    request.app_data().expect("the app is built with its context")
}
