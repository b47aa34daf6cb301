//! Errors, as RFC 9457 problems with a code for programs and a sentence for people.

use actix_web::{
    HttpResponse, ResponseError,
    body::{BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    http::{StatusCode, header},
    middleware::Next,
};
use carom_protocol::{self as wire, Bye, ByeReason, Encoding};
use carom_store::StoreError;

use super::body::accepted_encoding;
use crate::tokens::TokenError;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub(crate) struct Problem {
    status: StatusCode,
    code: &'static str,
    detail: String,
    ban: Option<wire::Ban>,
    lowest_build: Option<u32>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<String>) -> Self {
        Self { status, code, detail: detail.into(), ban: None, lowest_build: None }
    }

    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", detail)
    }

    pub fn bad_deck(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_deck", detail)
    }

    pub fn bad_token(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "bad_token", detail)
    }

    /// The studio's token is at fault, and not the session's.
    pub fn bad_jwt(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "bad_jwt", detail)
    }

    pub fn banned(player_id: uuid::Uuid, ban: wire::Ban) -> Self {
        let until = if ban.until == 0 { String::new() } else { format!(" until {}", ban.until) };
        let detail = format!("Player {player_id} is banned{until}. {}", ban.reason);
        Self { ban: Some(ban), ..Self::new(StatusCode::FORBIDDEN, "banned", detail.trim_end()) }
    }

    /// From what a socket would be told.
    pub fn update_required(bye: Bye) -> Self {
        Self { lowest_build: Some(bye.figure), ..Self::conflict("update_required", bye.message) }
    }

    pub fn forbidden(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", detail)
    }

    pub fn not_found(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", detail)
    }

    pub fn no_such_match(match_id: uuid::Uuid) -> Self {
        Self::not_found(format!("There is no match {match_id}."))
    }

    pub fn no_such_player(player_id: uuid::Uuid) -> Self {
        Self::not_found(format!("There is no player {player_id}."))
    }

    pub fn conflict(code: &'static str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, code, detail)
    }

    /// The same request may work in a moment, or on another node.
    pub fn unavailable(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
    }

    /// This node will never manage it, though one of another release might.
    pub fn unsupported(detail: impl Into<String>) -> Self {
        Self::conflict("unsupported", detail)
    }

    pub fn will_pass(&self) -> bool {
        self.status == StatusCode::SERVICE_UNAVAILABLE
    }

    fn body(&self, encoding: Encoding) -> Vec<u8> {
        encoding.encode(&wire::Problem {
            status: self.status.as_u16().into(),
            title: self.status.canonical_reason().unwrap_or_default().into(),
            detail: self.detail.clone(),
            code: self.code.into(),
            ban: self.ban.clone(),
            lowest_build: self.lowest_build,
        })
    }
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        self.status
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status);
        match self.status {
            StatusCode::UNAUTHORIZED => {
                response.insert_header((header::WWW_AUTHENTICATE, "Bearer"))
            }
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => {
                response.insert_header((header::RETRY_AFTER, "1"))
            }
            _ => &mut response,
        };
        response.content_type("application/problem+json").body(self.body(Encoding::Json))
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        // The cause may name hosts and tables, which are not for players.
        tracing::warn!(%error, "a request needed the database");
        Self::unavailable("The database did not answer; try again in a moment.")
    }
}

impl From<TokenError> for Problem {
    fn from(error: TokenError) -> Self {
        let code = if error == TokenError::Expired { "token_expired" } else { "bad_token" };
        Self::new(StatusCode::UNAUTHORIZED, code, error.to_string())
    }
}

/// The same fault, for a socket.
impl From<Problem> for Bye {
    fn from(problem: Problem) -> Self {
        let reason = match problem.code {
            "token_expired" => ByeReason::TokenExpired,
            "bad_token" => ByeReason::BadToken,
            "bad_deck" => ByeReason::BadDeck,
            "bad_request" => ByeReason::BadFrame,
            "forbidden" => ByeReason::Forbidden,
            "not_found" => ByeReason::NotFound,
            _ => ByeReason::Reconnect,
        };
        Self::new(reason, problem.detail)
    }
}

/// Middleware that answers in protobuf those who asked for it, errors included.
pub(crate) async fn encode_problems(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let response = next.call(request).await?.map_into_boxed_body();
    let problem = response.response().error().and_then(|error| error.as_error::<Problem>());
    let Some(problem) =
        problem.filter(|_| accepted_encoding(response.request()) == Encoding::Protobuf)
    else {
        return Ok(response);
    };
    let body = problem.body(Encoding::Protobuf);
    Ok(response.map_body(|head, _| {
        head.headers.insert(
            header::CONTENT_TYPE,
            header::HeaderValue::from_static(Encoding::Protobuf.media_type()),
        );
        BoxBody::new(body)
    }))
}
