//! Reading requests and writing replies, as JSON or protobuf.

use std::{fmt::Display, time::Duration};

use actix_web::{
    FromRequest, HttpRequest, HttpResponse, Responder,
    body::{BoxBody, MessageBody},
    dev::{Payload, ServiceRequest, ServiceResponse},
    http::{
        StatusCode,
        header::{CONTENT_TYPE, HeaderValue},
    },
    middleware::Next,
    web,
};
use carom_lobby::limits::{MAX_CLOCK_MS, MAX_SLOW_CLOCK_MS};
use carom_protocol::Encoding;
use futures_util::future::LocalBoxFuture;
use prost::Message;
use serde::{Serialize, de::DeserializeOwned};
use tokio::time::timeout;

use super::header;
use crate::{
    limits::{BODY_TIMEOUT, MAX_BODY_BYTES, SLOWEST_BODY_BYTES_PER_SECOND},
    problem::Problem,
};

/// A request's message, of at most `LIMIT` bytes. An empty body is the message with no fields set.
pub(crate) struct Body<M, const LIMIT: usize = MAX_BODY_BYTES>(pub M);

impl<M: Message + Default + DeserializeOwned, const LIMIT: usize> FromRequest for Body<M, LIMIT> {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let encoding = encoding_named_in(request, "content-type");
        let payload = web::Payload::from_request(request, payload);
        Box::pin(async move {
            let cut = |error: actix_web::Error| {
                Problem::bad_request(format!("The body did not arrive whole: {error}"))
            };
            let too_large = |_| {
                Problem::new(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    "too_large",
                    format!("The body is over {LIMIT} bytes."),
                )
            };
            let patience =
                BODY_TIMEOUT + Duration::from_secs((LIMIT / SLOWEST_BODY_BYTES_PER_SECOND) as u64);
            let too_slow = |_| {
                let detail = format!("The body did not arrive within {} s.", patience.as_secs());
                Problem::new(StatusCode::REQUEST_TIMEOUT, "too_slow", detail)
            };
            let reading = timeout(patience, payload.await.map_err(cut)?.to_bytes_limited(LIMIT));
            let bytes = reading.await.map_err(too_slow)?.map_err(too_large)?.map_err(cut)?;
            if bytes.is_empty() {
                return Ok(Self(M::default()));
            }
            encoding.decode(&bytes).map(Self).map_err(|error| unreadable(encoding, error))
        })
    }
}

fn unreadable(encoding: Encoding, error: impl Display) -> Problem {
    let mut detail = format!("The body cannot be read as {}: {error}", encoding.media_type());
    // A clock of 50 days does not fit its field, so it never reaches the check that names its limit.
    if ["clocks.turn_ms", "clocks.reserve_ms"].iter().any(|field| detail.contains(field)) {
        detail += &format!(
            ". A clock is from 0 to {MAX_CLOCK_MS} ms, or in a slow match to {MAX_SLOW_CLOCK_MS}, which is 30 days."
        );
    }
    Problem::bad_request(detail)
}

/// A message, in the encoding that the caller accepts.
pub(crate) struct Reply<M>(pub M);

impl<M: Message + Serialize> Responder for Reply<M> {
    type Body = BoxBody;

    fn respond_to(self, request: &HttpRequest) -> HttpResponse {
        Encoded::new(accepted_encoding(request), &self.0).respond_to(request)
    }
}

/// A [`Reply`] that is encoded already, which another thread may have done.
#[derive(Clone)]
pub(crate) struct Encoded {
    encoding: Encoding,
    bytes: web::Bytes,
}

impl Encoded {
    pub fn new(encoding: Encoding, message: &(impl Message + Serialize)) -> Self {
        Self { encoding, bytes: encoding.encode(message).into() }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }
}

impl Responder for Encoded {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        HttpResponse::Ok()
            .content_type(self.encoding.media_type())
            .insert_header(("vary", "accept"))
            .insert_header(("cache-control", "no-store"))
            .body(self.bytes)
    }
}

/// Middleware that encodes a [`Problem`] as protobuf, if the caller accepts that.
pub(crate) async fn encode_problems(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let response = next.call(request).await?.map_into_boxed_body();
    let problem = response.response().error().and_then(|error| error.as_error::<Problem>());
    let body = match (problem, accepted_encoding(response.request())) {
        (Some(problem), Encoding::Protobuf) => problem.body(Encoding::Protobuf),
        _ => return Ok(response),
    };
    Ok(response.map_body(|head, _| {
        head.headers
            .insert(CONTENT_TYPE, HeaderValue::from_static(Encoding::Protobuf.media_type()));
        BoxBody::new(body)
    }))
}

pub(crate) fn accepted_encoding(request: &HttpRequest) -> Encoding {
    encoding_named_in(request, "accept")
}

fn encoding_named_in(request: &HttpRequest, name: &str) -> Encoding {
    let binary =
        header(request, name).is_some_and(|value| value.contains(Encoding::Protobuf.media_type()));
    if binary { Encoding::Protobuf } else { Encoding::Json }
}
