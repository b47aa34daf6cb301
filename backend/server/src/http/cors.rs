//! Letting a game's page, on any site, call the players' routes.

use actix_cors::Cors;
use carom_protocol::Level;

use crate::limits::PREFLIGHT_KEPT_S;

/// Tokens travel in a header and never in a cookie, so a strange page gains nothing by this.
/// The admin token belongs in no page but the console, which has the node's own origin.
pub(crate) fn cors() -> Cors {
    Cors::default()
        .allowed_origin_fn(|_, request| !request.uri.path().starts_with("/v1/admin"))
        .allowed_methods(["GET", "POST", "DELETE"])
        .allow_any_header()
        .expose_headers(["retry-after", Level::HEADER])
        .max_age(PREFLIGHT_KEPT_S)
}
