//! A node's keys, and the checks that need no database. `sessions` and `sanctions` add those that do.

use carom_store::{Store, StoreError};
use jsonwebtoken::DecodingKey;
use uuid::Uuid;

use crate::{
    error::TokenError,
    identity::IdentityProvider,
    jwt,
    limits::REVOCATIONS_EVERY,
    line::SignInLine,
    loadout::Loadout,
    revocations::Revocations,
    settings::AuthSettings,
    staff::{StaffRole, StaffTokens},
    tokens::{Bearer, Tokens},
};

pub struct Auth {
    pub(crate) store: Store,
    pub(crate) line: SignInLine,
    pub(crate) tokens: Tokens,
    pub(crate) provider: Option<IdentityProvider>,
    revocations: Revocations,
    staff_tokens: StaffTokens,
    loadout_keys: Vec<DecodingKey>,
}

impl Auth {
    /// Call [`Self::refresh_revocations`] before checking the first token. Sign-ins are stored on
    /// the runtime in which this is called.
    pub fn new(settings: &AuthSettings, store: Store) -> reqwest::Result<Self> {
        Ok(Self {
            line: SignInLine::new(store.clone()),
            store,
            tokens: Tokens::new(settings.secret, settings.token_lifetime_s),
            provider: IdentityProvider::new(settings)?,
            revocations: Revocations::default(),
            staff_tokens: StaffTokens::new(settings),
            loadout_keys: jwt::secret_keys(settings.loadout_secrets),
        })
    }

    /// Checks a player's token.
    pub fn check_token(&self, token: &str) -> Result<Bearer, TokenError> {
        self.tokens.check(token, |session_id| self.revocations.has(session_id))
    }

    /// A token that opens nothing. A node with the same secret calls it expired, and any other calls
    /// it invalid.
    pub fn expired_token(&self) -> String {
        self.tokens.sign(Bearer { player_id: Uuid::nil(), session_id: Uuid::nil() }, Some(0))
    }

    pub fn check_staff_token(&self, token: &str) -> Option<StaffRole> {
        self.staff_tokens.check(token)
    }

    /// Checks that the studio signed the loadout for this player. The error completes the sentence
    /// "The loadout is refused: …".
    pub fn check_loadout(&self, jwt: &str, player_id: Uuid) -> Result<Loadout, String> {
        Loadout::verify(jwt, player_id, &self.loadout_keys)
    }

    /// Ends when the session is revoked, with the error that its token gets from then on.
    pub async fn until_revoked(&self, session_id: Uuid) -> TokenError {
        self.revocations.until_revoked(session_id).await;
        TokenError::Revoked
    }

    pub async fn refresh_revocations(&self) -> Result<(), StoreError> {
        self.revocations.refresh(&self.store).await
    }

    /// A task that learns of the sessions that other nodes have revoked. It never ends.
    pub async fn follow_revocations(&self) {
        loop {
            tokio::time::sleep(REVOCATIONS_EVERY).await;
            if let Err(error) = self.refresh_revocations().await {
                tracing::debug!(%error, "cannot read the revoked sessions");
            }
        }
    }
}
