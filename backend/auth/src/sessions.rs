//! Making players, signing them in and out, and tying a guest to an account.

use std::slice;

use carom_protocol::{self as wire, sign_in::Proof};
use carom_store::{Account, Identity, LinkOutcome, Player, Renewal, SignIn};
use carom_system::random;
use uuid::Uuid;

use crate::{
    auth::Auth,
    error::{AuthError, TokenError},
    limits::{DEVICE_SECRET_CHARS, SESSION_LIFETIME},
    text::check_name,
    tokens::Bearer,
};

impl Auth {
    /// Opens or renews a session. A proof that has not been seen before makes a new player.
    pub async fn sign_in(&self, request: wire::SignIn) -> Result<wire::Session, AuthError> {
        let name = &request.name;
        check_name(name)?;
        let identity = match request.proof {
            Some(Proof::DeviceSecret(secret)) => Identity::Device(device_hash(&secret)?),
            Some(Proof::Jwt(jwt)) => Identity::Account(self.account_of(&jwt).await?),
            Some(Proof::RefreshToken(token)) => return self.renew_session(&token, name).await,
            None => {
                let detail = "Give a device_secret, a jwt or a refresh_token.";
                return Err(AuthError::BadField(detail.into()));
            }
        };
        let sign_in = self.new_sign_in(identity, name);
        let player_id = self.line.open(sign_in.clone()).await?;
        self.finish_sign_in(sign_in, player_id).await
    }

    pub async fn sign_out(&self, bearer: Bearer) -> Result<(), AuthError> {
        self.store.end_session(bearer.player_id, bearer.session_id).await?;
        Ok(self.refresh_revocations().await?)
    }

    /// Makes a player with no way to sign in, for whom the studio's backend opens every session.
    pub async fn make_player(&self, name: &str) -> Result<wire::Session, AuthError> {
        check_name(name)?;
        let sign_in = self.new_sign_in(Identity::None, name);
        let opened = self.store.open_sessions(slice::from_ref(&sign_in), SESSION_LIFETIME).await?;
        self.finish_sign_in(sign_in, opened[0]).await
    }

    pub async fn open_session(&self, player_id: Uuid) -> Result<wire::Session, AuthError> {
        let bearer = Bearer { player_id, session_id: random::id() };
        let session = self.tokens.issue(bearer);
        let opening = self.store.open_session(
            bearer.session_id,
            player_id,
            SESSION_LIFETIME,
            session.expires_at,
        );
        if opening.await? {
            return Ok(session);
        }
        Err(match self.player_of(bearer).await?.ban {
            Some(ban) => AuthError::Banned { player_id, ban },
            None => AuthError::BanJustEnded,
        })
    }

    pub async fn link_account(&self, player_id: Uuid, jwt: &str) -> Result<(), AuthError> {
        match self.store.link_account(player_id, &self.account_of(jwt).await?).await? {
            LinkOutcome::Linked => Ok(()),
            LinkOutcome::AccountTaken => Err(AuthError::AccountTaken),
            LinkOutcome::NotAGuest => Err(AuthError::AlreadyLinked),
        }
    }

    /// The player whom a token names.
    pub async fn player_of(&self, bearer: Bearer) -> Result<Player, AuthError> {
        Ok(self.store.player(bearer.player_id).await?.ok_or(TokenError::PlayerErased)?)
    }

    /// The player whom a request names.
    pub async fn find_player(&self, player_id: Uuid) -> Result<Player, AuthError> {
        self.store.player(player_id).await?.ok_or(AuthError::NoSuchPlayer(player_id))
    }

    fn new_sign_in(&self, identity: Identity, name: &str) -> SignIn {
        SignIn {
            identity,
            fresh_id: random::id(),
            session_id: random::id(),
            token_expires_at: self.tokens.next_expiry(),
            name: name.to_owned(),
        }
    }

    /// `player_id` is `None` if the batch left this player out, who is then signed in step by step.
    async fn finish_sign_in(
        &self,
        sign_in: SignIn,
        player_id: Option<Uuid>,
    ) -> Result<wire::Session, AuthError> {
        let SignIn { identity, fresh_id, session_id, token_expires_at, name } = sign_in;
        if let Some(player_id) = player_id {
            return Ok(self.tokens.issue_until(Bearer { player_id, session_id }, token_expires_at));
        }
        let player_id = match identity {
            Identity::Device(hash) => self.store.upsert_player(fresh_id, Some(hash), &name).await?,
            Identity::Account(account) => self.store.upsert_account(fresh_id, &account).await?,
            Identity::None => self.store.upsert_player(fresh_id, None, &name).await?,
        };
        let session = self.open_session(player_id).await?;
        self.rename(player_id, &name).await?;
        Ok(session)
    }

    async fn renew_session(&self, token: &str, name: &str) -> Result<wire::Session, AuthError> {
        let bearer = self.tokens.check_refresh(token)?;
        let session = self.tokens.issue(bearer);
        let renewal = Renewal {
            player_id: bearer.player_id,
            session_id: bearer.session_id,
            token_expires_at: session.expires_at,
            name: name.to_owned(),
        };
        if self.line.renew(renewal).await? {
            return Ok(session);
        }
        if !self
            .store
            .renew_session(bearer.session_id, SESSION_LIFETIME, session.expires_at)
            .await?
        {
            return Err(TokenError::SessionOver.into());
        }
        self.rename(bearer.player_id, name).await?;
        Ok(session)
    }

    /// This is called only once a session is open, so that a banned player cannot change what others see.
    async fn rename(&self, player_id: Uuid, name: &str) -> Result<(), AuthError> {
        if !name.is_empty() {
            self.store.rename_player(player_id, name).await?;
        }
        Ok(())
    }

    async fn account_of(&self, jwt: &str) -> Result<Account, AuthError> {
        self.provider.as_ref().ok_or(AuthError::NoProvider)?.account_of(jwt).await
    }
}

fn device_hash(secret: &str) -> Result<[u8; 32], AuthError> {
    if !DEVICE_SECRET_CHARS.contains(&secret.chars().count()) {
        let (least, most) = DEVICE_SECRET_CHARS.into_inner();
        let detail = format!("A device_secret has {least} to {most} characters, chosen at random.");
        return Err(AuthError::BadField(detail));
    }
    Ok(blake3::derive_key("carom device secret v1", secret.as_bytes()))
}
