//! A player's session, which HTTP calls and sockets share, and its renewal.

use std::sync::Arc;

use carom_protocol::{Session, sign_in::Proof};
use parking_lot::Mutex;

use crate::{Error, http::Http};

/// A session and the server that renews it. Clones see each other's renewals.
#[derive(Clone)]
pub(crate) struct SharedSession {
    pub(crate) http: Http,
    current: Arc<Mutex<Session>>,
    renewing: Arc<tokio::sync::Mutex<()>>,
}

impl SharedSession {
    pub(crate) fn new(http: Http, session: Session) -> Self {
        Self { http, current: Arc::new(Mutex::new(session)), renewing: Arc::default() }
    }

    pub(crate) fn current(&self) -> Session {
        self.current.lock().clone()
    }

    /// A token to use in place of an expired one. Of many callers, only the first asks the server.
    pub(crate) async fn renew(&self, expired: &str) -> Result<String, Error> {
        let _alone = self.renewing.lock().await;
        let Session { token, refresh_token, .. } = self.current();
        if token != expired {
            return Ok(token);
        }
        let session = self.http.sign_in(Proof::RefreshToken(refresh_token), "").await?;
        self.current.lock().clone_from(&session);
        Ok(session.token)
    }
}
