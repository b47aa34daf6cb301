//! Errors as a caller sees them: RFC 9457 problems, with a code for programs and a sentence for people.
//!
//! Each crate's error gets its status and code here, and nowhere else.

use std::{fmt::Display, sync::LazyLock};

use actix_web::{
    HttpResponse, ResponseError,
    http::{StatusCode, header},
};
use carom_auth::{AuthError, TokenError};
use carom_hosting::LocateError;
use carom_lobby::{LobbyError, RulesetError, VersionError};
use carom_protocol::{self as wire, Bye, ByeReason, Encoding};
use carom_referee::LevelTooLow;
use carom_store::StoreError;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

use crate::limits::DATABASE_WARNINGS_PER_SECOND;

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

    pub fn bad_token(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "bad_token", detail)
    }

    pub fn forbidden(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", detail)
    }

    pub fn not_found(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", detail)
    }

    pub fn conflict(code: &'static str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, code, detail)
    }

    /// The same request may work in a moment, or on another node.
    pub fn unavailable(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
    }

    fn database(error: impl Display) -> Self {
        static WARNINGS: LazyLock<DefaultDirectRateLimiter> =
            LazyLock::new(|| RateLimiter::direct(Quota::per_second(DATABASE_WARNINGS_PER_SECOND)));
        // The cause may name hosts and tables, which are not for players.
        if WARNINGS.check().is_ok() {
            tracing::warn!(%error, "a request needed the database");
        }
        Self::unavailable("The database did not answer; try again in a moment.")
    }

    pub fn body(&self, encoding: Encoding) -> Vec<u8> {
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
        Self::from(&error)
    }
}

impl From<&StoreError> for Problem {
    fn from(error: &StoreError) -> Self {
        match error {
            // A metric counts these. A line in the log for each would add to the load.
            StoreError::PoolBusy => Self::unavailable("This node is busy; try again in a moment."),
            _ => Self::database(error),
        }
    }
}

impl From<TokenError> for Problem {
    fn from(error: TokenError) -> Self {
        let code = if error == TokenError::Expired { "token_expired" } else { "bad_token" };
        Self::new(StatusCode::UNAUTHORIZED, code, error.to_string())
    }
}

impl From<AuthError> for Problem {
    fn from(error: AuthError) -> Self {
        use AuthError::*;
        let detail = error.to_string();
        match error {
            BadField(_) => Self::bad_request(detail),
            JwtRefused(_) | NoProvider => Self::new(StatusCode::UNAUTHORIZED, "bad_jwt", detail),
            Banned { ban, .. } => {
                Self { ban: Some(ban), ..Self::new(StatusCode::FORBIDDEN, "banned", detail) }
            }
            NoSuchPlayer(_) => Self::not_found(detail),
            AccountTaken => Self::conflict("account_taken", detail),
            AlreadyLinked => Self::conflict("already_linked", detail),
            KeysUnavailable | BanJustEnded => Self::unavailable(detail),
            Token(error) => error.into(),
            Store(error) => Self::from(&*error),
        }
    }
}

impl From<RulesetError> for Problem {
    fn from(error: RulesetError) -> Self {
        use RulesetError::*;
        let detail = error.to_string();
        match error {
            CannotPublish(_) => Self::bad_request(detail),
            NoSuchName { .. } | NoSuchHash(_) | NotAHash => Self::not_found(detail),
            TooNew { .. } | CannotLoad { .. } => Self::conflict("unsupported", detail),
            Version(error) => error.into(),
            Database(cause) => Self::database(cause),
        }
    }
}

impl From<VersionError> for Problem {
    fn from(error: VersionError) -> Self {
        match error {
            VersionError::UpgradeNeeded { .. } => {
                Self::conflict("database_not_upgraded", error.to_string())
            }
            VersionError::Database(cause) => Self::database(cause),
        }
    }
}

impl From<LobbyError> for Problem {
    fn from(error: LobbyError) -> Self {
        use LobbyError::*;
        let detail = error.to_string();
        match error {
            BadField(_) | NoSuchFormat(_) => Self::bad_request(detail),
            BadDeck(_) => Self::new(StatusCode::BAD_REQUEST, "bad_deck", detail),
            QueueMisfit { .. } | PartyTooLarge { .. } | PartyNotWhole { .. } => {
                Self::forbidden(detail)
            }
            QueueIsSlow(_) | QueueIsLive(_) => Self::forbidden(detail),
            AlreadyPaired(_) => Self::conflict("already_paired", detail),
            PlayerBarred => Self::bad_token(detail),
            NoSuchScenario { .. }
            | NoSuchQueue { .. }
            | NoSuchMatch(_)
            | NoSuchCode
            | NobodyToChallenge(_)
            | NoSuchChallenge(_)
            | NoSuchLobby => Self::not_found(detail),
            UpdateRequired { lowest, .. } => {
                Self { lowest_build: Some(lowest), ..Self::conflict("update_required", detail) }
            }
            LevelTooLow(low) => low.into(),
            PlayerBusy { .. } | SomePlayerBusy => Self::conflict("player_busy", detail),
            TooManyMatches(_) | SomePlayerHasTooMany => Self::conflict("too_many_matches", detail),
            AlreadyChallenged(_) => Self::conflict("already_challenged", detail),
            TooManyChallenges(_) => Self::conflict("too_many_challenges", detail),
            ChallengeAccepted(_) | ChallengeDeclined | ChallengeOutgrown => {
                Self::conflict("challenge_closed", detail)
            }
            NoSeat(_) => Self::conflict("lobby_full", detail),
            NotAMember | NotHost | NotChallenged | BackendOnly(_) | GivenByBackend(_) => {
                Self::forbidden(detail)
            }
            KeyReused => Self::conflict("key_reused", detail),
            NodeFull | QueuesFull | NoFreeCode | LobbyContended | TooManyHolds | DamagedLog(_) => {
                Self::unavailable(detail)
            }
            Ruleset(error) => error.into(),
            Version(error) => error.into(),
            Auth(error) => error.into(),
            Store(error) => error.into(),
        }
    }
}

impl From<LevelTooLow> for Problem {
    fn from(low: LevelTooLow) -> Self {
        Self::conflict("update_required", low.to_string())
    }
}

impl From<LocateError> for Problem {
    fn from(error: LocateError) -> Self {
        use LocateError::*;
        let detail = error.to_string();
        match error {
            NoSuchMatch(_) | ForceAborted(_) => Self::not_found(detail),
            DoesNotReplay(_) | TooNew(_) | Resting | Moving | Moved | Full | Stopping | NoLease => {
                Self::unavailable(detail)
            }
            Database(cause) => Self::database(cause),
        }
    }
}

/// The same fault, as a socket is told it.
impl From<Problem> for Bye {
    fn from(problem: Problem) -> Self {
        let reason = match problem.code {
            "token_expired" => ByeReason::TokenExpired,
            "bad_token" => ByeReason::BadToken,
            "bad_deck" => ByeReason::BadDeck,
            "bad_request" => ByeReason::BadFrame,
            "forbidden" | "database_not_upgraded" => ByeReason::Forbidden,
            "not_found" => ByeReason::NotFound,
            "update_required" => ByeReason::UpdateRequired,
            _ => ByeReason::Reconnect,
        };
        Self { figure: problem.lowest_build.unwrap_or(0), ..Self::new(reason, problem.detail) }
    }
}
