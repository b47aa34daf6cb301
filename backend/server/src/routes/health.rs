//! For load balancers, orchestrators and Prometheus.

use actix_web::{HttpResponse, web::Data};
use carom_store::Store;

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

/// The node can store entries and answer requests, and is not stopping.
pub(super) async fn ready(
    hosting: Data<HostingDriver>,
    store: Data<Store>,
) -> Result<&'static str, Problem> {
    readiness(&hosting, &store).map(|()| "ready\n")
}

fn readiness(hosting: &HostingDriver, store: &Store) -> Result<(), Problem> {
    hosting.readiness().map_err(|why| Problem::unavailable(why.to_string()))?;
    if store.pool_health().is_stalled {
        return Err(Problem::unavailable("The database answers none of the node's requests."));
    }
    Ok(())
}

pub(super) async fn metrics(
    metrics: Data<Metrics>,
    hosting: Data<HostingDriver>,
    admission: Data<Admission>,
    store: Data<Store>,
) -> HttpResponse {
    let levels = Levels {
        matches: hosting.match_count(),
        is_ready: readiness(&hosting, &store).is_ok(),
        pool: store.pool_health(),
        sockets: admission.sockets.clients.get(),
        anonymous_sockets: admission.anonymous_sockets(),
        relays: admission.sockets.relays.get(),
    };
    HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .insert_header(("cache-control", "no-store"))
        .body(metrics.render(levels))
}
