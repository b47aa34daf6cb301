//! Why a caller is refused. Each message is written for that caller, apart from the store's.

use std::sync::Arc;

use carom_protocol as wire;
use carom_store::StoreError;
use uuid::Uuid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    #[error("The token has expired; renew the session with its refresh_token.")]
    Expired,
    #[error("The token is not one that this server issued for this use; sign in again.")]
    Invalid,
    #[error("The session was ended; sign in again.")]
    Revoked,
    #[error("The session has ended; sign in again.")]
    SessionOver,
    #[error("The token's player no longer exists.")]
    PlayerErased,
}

#[derive(Debug, thiserror::Error)]
pub enum AuthError {
    /// A field of the request is missing, or out of its bounds.
    #[error("{0}")]
    BadField(String),
    #[error(transparent)]
    Token(#[from] TokenError),
    /// The studio's JWT is at fault, and not a session's token.
    #[error("The JWT is refused: {0}.")]
    JwtRefused(String),
    #[error("This server has no identity provider; its jwt_issuer is not set.")]
    NoProvider,
    #[error("The identity provider's keys cannot be fetched; try again.")]
    KeysUnavailable,
    #[error("Another player has this account; sign in with the jwt to play as them.")]
    AccountTaken,
    #[error("This player has another account.")]
    AlreadyLinked,
    #[error("There is no player {0}.")]
    NoSuchPlayer(Uuid),
    #[error("{}", ban_message(*.player_id, .ban))]
    Banned { player_id: Uuid, ban: wire::Ban },
    #[error("The player's ban has just ended; try again.")]
    BanJustEnded,
    /// All who were in one batch share its error.
    #[error(transparent)]
    Store(Arc<StoreError>),
}

impl From<StoreError> for AuthError {
    fn from(error: StoreError) -> Self {
        Self::Store(Arc::new(error))
    }
}

fn ban_message(player_id: Uuid, ban: &wire::Ban) -> String {
    let until = if ban.until == 0 { String::new() } else { format!(" until {}", ban.until) };
    format!("Player {player_id} is banned{until}. {}", ban.reason).trim_end().to_owned()
}
