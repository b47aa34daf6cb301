//! Counting HTTP connections, so that idle ones cannot use up the files that sockets need.

use actix_http::ConnectionType;
use actix_web::{
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    middleware::Next,
    web::Data,
};

use super::Admission;

/// Middleware that closes a connection after its answer while the node has too many.
pub(crate) async fn limit_idling(
    admission: Data<Admission>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let mut response = next.call(request).await?;
    if admission.connections.get() > admission.files.kept_connections
        && !response.response().upgrade()
    {
        response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    }
    Ok(response)
}
