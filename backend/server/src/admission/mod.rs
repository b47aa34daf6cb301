//! The limits at a node's door: how fast one address may ask, and how many sockets may be open.

mod addresses;
mod connections;
mod files;
mod sockets;

use actix_web::{
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::StatusCode,
    middleware::Next,
};

use self::{
    addresses::{Rate, Slots},
    connections::Connections,
};
pub(crate) use self::{connections::limit_idling, files::raise_file_limit, sockets::SocketPass};
use crate::{
    Settings,
    http::{Admin, Problem, Shared, was_relayed},
    metrics::Limit,
};

pub(crate) struct Admission {
    pub connections: Connections,
    slots: Slots,
    requests: Rate,
    sign_ins: Rate,
    anonymous: sockets::Anonymous,
}

impl Admission {
    pub fn new(settings: &Settings) -> Self {
        Self {
            connections: Connections::default(),
            slots: Slots::default(),
            requests: Rate::new(settings.requests_per_address),
            sign_ins: Rate::new(settings.sign_ins_per_address),
            anonymous: sockets::Anonymous::new(settings.max_anonymous_sockets),
        }
    }
}

/// Middleware that holds each address to its rates.
pub(crate) async fn limit_rates(
    context: Shared,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    // As the router will read it: `%73essions` is `sessions`.
    let path = request.match_info().as_str();
    let (signs_in, is_admin_route) = (path == "/v1/sessions", path.starts_with("/v1/admin/"));
    let is_exempt = matches!(path, "/healthz" | "/readyz")
        // The node that relays it has already counted it, against its real sender.
        || was_relayed(&context, request.request()).is_ok_and(|relayed| relayed)
        || is_admin_route && request.extract::<Admin>().await.is_ok();
    if !is_exempt {
        let Admission { slots, requests, sign_ins, .. } = &context.admission;
        let slot = slots.of(request.request());
        let over = if !requests.admit(slot) {
            Some((Limit::Requests, context.settings.requests_per_address, "requests"))
        } else if signs_in && !sign_ins.admit(slot) {
            Some((Limit::SignIns, context.settings.sign_ins_per_address, "sign-ins"))
        } else {
            None
        };
        if let Some((limit, rate, what)) = over {
            context.metrics.count_turned_away(limit);
            let detail = format!("The limit is {rate} {what} a second from one address.");
            return Ok(request.error_response(too_many(detail)));
        }
    }
    Ok(next.call(request).await?.map_into_boxed_body())
}

fn too_many(detail: String) -> Problem {
    Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail)
}
