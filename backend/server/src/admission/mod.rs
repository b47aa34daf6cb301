//! The limits at a node's door: how fast one address may ask and how many matches it may leave, how
//! many connections and sockets may be open, and which work can start soon enough.

mod addresses;
mod connections;
mod crowding;
mod files;
mod matches;
mod sockets;
mod work;

use std::sync::{Arc, atomic::AtomicU32};

use actix_web::{
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::StatusCode,
    middleware::Next,
    web::Data,
};
use carom_store::WorkClass;

use self::{
    addresses::{Rate, Slots},
    crowding::InProgress,
    matches::MatchShares,
    sockets::AnonymousSockets,
};
pub(crate) use self::{
    connections::limit_idling, files::FileBudget, matches::MatchShare, sockets::SocketPass,
    work::Work,
};
use crate::{
    http::{Admin, was_relayed},
    metrics::{Limit, Metrics},
    problem::Problem,
    settings::Settings,
    socket_counts::{Count, SocketCounts},
};

pub(crate) struct Admission {
    /// HTTP connections, which a WebSocket stops being at its handshake.
    pub connections: Count,
    pub files: FileBudget,
    slots: Slots,
    requests: Rate,
    sign_ins: Rate,
    /// Sign-ins that came while the line for joining was long.
    late_sign_ins: AtomicU32,
    in_progress: [InProgress; WorkClass::ALL.len()],
    matches: MatchShares,
    anonymous: AnonymousSockets,
    pub sockets: SocketCounts,
    metrics: Arc<Metrics>,
}

impl Admission {
    pub fn new(
        settings: &Settings,
        files: FileBudget,
        sockets: SocketCounts,
        metrics: Arc<Metrics>,
    ) -> Self {
        Self {
            connections: Count::default(),
            files,
            slots: Slots::default(),
            requests: Rate::new(settings.requests_per_address),
            sign_ins: Rate::new(settings.sign_ins_per_address),
            late_sign_ins: AtomicU32::new(0),
            in_progress: Default::default(),
            matches: MatchShares::new(
                settings.unattended_matches_per_address,
                settings.max_matches,
            ),
            anonymous: AnonymousSockets::new(settings.max_anonymous_sockets),
            sockets,
            metrics,
        }
    }

    /// How many sockets have not yet shown a token.
    pub fn anonymous_sockets(&self) -> u32 {
        self.anonymous.count()
    }

    fn turn_away(&self, limit: Limit, detail: String) -> Problem {
        self.metrics.count_turned_away(limit);
        Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail)
    }
}

/// Middleware that holds each address to its rates.
pub(crate) async fn limit_rates(
    admission: Data<Admission>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    // This is the path as the router will read it, in which `%73essions` is `sessions`.
    let path = request.match_info().as_str();
    let (signs_in, is_admin_route) = (path == "/v1/sessions", path.starts_with("/v1/admin/"));
    let is_exempt = matches!(path, "/healthz" | "/readyz")
        // The node that relays a request has already counted it against its real sender.
        || was_relayed(request.request()).is_ok_and(|relayed| relayed)
        || is_admin_route && request.extract::<Admin>().await.is_ok();
    if !is_exempt {
        let Admission { slots, requests, sign_ins, .. } = &**admission;
        let slot = slots.of(request.request());
        let over = if !requests.admit(slot) {
            Some((Limit::Requests, requests.per_second, "requests"))
        } else if signs_in && !sign_ins.admit(slot) {
            Some((Limit::SignIns, sign_ins.per_second, "sign-ins"))
        } else {
            None
        };
        if let Some((limit, rate, what)) = over {
            let detail = format!("The limit is {rate} {what} a second from one address.");
            return Ok(request.error_response(admission.turn_away(limit, detail)));
        }
    }
    Ok(next.call(request).await?.map_into_boxed_body())
}
