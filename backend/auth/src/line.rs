//! The bounded line in which sign-ins and renewals wait for their batch.

use std::{collections::BTreeMap, time::Instant};

use carom_store::{Batcher, Renewal, SignIn, Store, WorkClass};
use parking_lot::Mutex;
use uuid::Uuid;

use crate::{
    error::AuthError,
    limits::{MAX_WAITING_SIGN_INS, SESSION_LIFETIME, SIGN_IN_STALL, SIGN_INS_PER_BATCH},
};

pub(crate) struct SignInLine {
    store: Store,
    openings: Batcher<SignIn, Option<Uuid>>,
    renewals: Batcher<Renewal, bool>,
    /// When each caller came, by a number that rises, so the first has waited longest.
    waiting: Mutex<BTreeMap<u64, Instant>>,
}

/// Dropping it leaves the line.
struct Place<'a>(&'a SignInLine, u64);

impl SignInLine {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            openings: Batcher::new(SIGN_INS_PER_BATCH),
            renewals: Batcher::new(SIGN_INS_PER_BATCH),
            waiting: Mutex::default(),
        }
    }

    /// Gives the player's id, or `None` if the batch left this player out.
    pub async fn open(&self, sign_in: SignIn) -> Result<Option<Uuid>, AuthError> {
        let _place = self.enter()?;
        let opening = self.openings.call(&self.store, sign_in, |store, all| async move {
            store.open_sessions(&all, SESSION_LIFETIME).await
        });
        opening.await.map_err(AuthError::Store)
    }

    /// Gives `false` if the batch left this session out.
    pub async fn renew(&self, renewal: Renewal) -> Result<bool, AuthError> {
        let _place = self.enter()?;
        let renewing = self.renewals.call(&self.store, renewal, |store, all| async move {
            store.renew_sessions(&all, SESSION_LIFETIME).await
        });
        renewing.await.map_err(AuthError::Store)
    }

    /// Fails if the line is full, or stands still.
    fn enter(&self) -> Result<Place<'_>, AuthError> {
        let mut waiting = self.waiting.lock();
        let is_stalled = waiting.values().next().is_some_and(|at| at.elapsed() >= SIGN_IN_STALL);
        if is_stalled || waiting.len() >= MAX_WAITING_SIGN_INS {
            return Err(self.store.shed(WorkClass::Joining).into());
        }
        let number = waiting.last_key_value().map_or(0, |(last, _)| last + 1);
        waiting.insert(number, Instant::now());
        Ok(Place(self, number))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
}
