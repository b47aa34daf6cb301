//! The protocol level that an HTTP client offers, and naming one back.

use actix_web::{
    Error, HttpRequest,
    body::{BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    http::header::{HeaderName, HeaderValue},
    middleware::Next,
};
use carom_protocol::Level;

use super::header;
use crate::problem::Problem;

/// The highest level that both the client and this node know.
pub(crate) fn client_level(request: &HttpRequest) -> Level {
    header(request, Level::HEADER).and_then(Level::answer_header).unwrap_or(Level::FIRST)
}

pub(crate) async fn name_level(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<BoxBody>, Error> {
    let Some(offered) = request.headers().get(Level::HEADER) else {
        return Ok(next.call(request).await?.map_into_boxed_body());
    };
    let Some(level) = offered.to_str().ok().and_then(Level::answer_header) else {
        let detail = format!("Carom-Level is a whole number from 1, not {offered:?}.");
        return Ok(request.error_response(Problem::bad_request(detail)));
    };
    let mut response = next.call(request).await?.map_into_boxed_body();
    let value = HeaderValue::try_from(level.to_string()).expect("digits are a header's value");
    response.headers_mut().insert(HeaderName::from_static(Level::HEADER), value);
    Ok(response)
}
