//! Counting HTTP connections, so that idle ones cannot use up the files that sockets need.

use std::sync::Arc;

use actix_http::ConnectionType;
use actix_web::{
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    middleware::Next,
};

use crate::{
    http::Shared,
    limits::{KEPT_CONNECTIONS_FILES_PERCENT, MAX_KEPT_CONNECTIONS},
};

/// Each connection holds a clone, and the node holds one.
#[derive(Clone, Default)]
pub(crate) struct Connections(Arc<()>);

/// Middleware that closes a connection after its answer while the node has too many.
pub(crate) async fn limit_idling(
    context: Shared,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let mut response = next.call(request).await?;
    let open = Arc::strong_count(&context.admission.connections.0) as u64 - 1;
    let most = MAX_KEPT_CONNECTIONS.min(context.file_limit * KEPT_CONNECTIONS_FILES_PERCENT / 100);
    if open > most && !response.response().upgrade() {
        response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    }
    Ok(response)
}
