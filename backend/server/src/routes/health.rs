//! For load balancers, orchestrators and Prometheus.

use actix_web::{HttpResponse, web::Data};

use crate::{
    admission::Admission,
    hosting::HostingDriver,
    metrics::{Levels, Metrics},
    problem::Problem,
};

/// The process is serving. This does not depend on the database, since a restart would not mend that.
pub(super) async fn alive() -> &'static str {
    "ok\n"
}

/// The node can store entries, and is not stopping.
pub(super) async fn ready(hosting: Data<HostingDriver>) -> Result<&'static str, Problem> {
    hosting.readiness().map_err(|why| Problem::unavailable(why.to_string()))?;
    Ok("ready\n")
}

pub(super) async fn metrics(
    metrics: Data<Metrics>,
    hosting: Data<HostingDriver>,
    admission: Data<Admission>,
) -> HttpResponse {
    let levels = Levels {
        matches: hosting.match_count(),
        is_ready: hosting.readiness().is_ok(),
        sockets: admission.sockets.clients.get(),
        anonymous_sockets: admission.anonymous_sockets(),
        relays: admission.sockets.relays.get(),
    };
    HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .insert_header(("cache-control", "no-store"))
        .body(metrics.render(levels))
}
