//! The bots' HTTP calls, which ride out a restart of the server or of its database.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use carom_protocol::{Catalogue, MatchInfo, NewMatch, QueueInfo};
use carom_sdk::{Client, Error, Player};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep},
};

use super::{BotsError, Plan};
use crate::limits::{BOT_PATIENCE, BOT_PAUSE, FIRST_CALL_PATIENCE};

pub(super) struct Calls {
    clients: Vec<Client>,
    admin_token: String,
    /// Keeps this run's idempotency keys apart from those of an earlier one with the same seed.
    run_id: u64,
    catalogues: Mutex<BTreeMap<String, Arc<Catalogue>>>,
}

impl Calls {
    /// Fails soon if an address or the admin token is wrong.
    pub(super) async fn reach(plan: &Plan) -> Result<Self, BotsError> {
        let doing = "make a player with the admin token";
        let mut clients = Vec::new();
        for url in &plan.urls {
            let client = Client::with_options(url, &plan.client)
                .map_err(|cause| BotsError::Call { doing: "set up a client", cause })?;
            let admin = client.admin(&plan.admin_token);
            match retry_for(FIRST_CALL_PATIENCE, doing, || admin.create_player("Bot")).await {
                // A server answered, and only lacks its database or a node for now.
                Err(BotsError::Call { cause: cause @ Error::Problem(_), .. })
                    if cause.is_transient() => {}
                outcome => _ = outcome?,
            }
            clients.push(client);
        }
        if clients.is_empty() {
            return Err(BotsError::NoUrl);
        }
        Ok(Self {
            clients,
            admin_token: plan.admin_token.clone(),
            run_id: getrandom::u64().expect("the system has a source of randomness"),
            catalogues: Mutex::default(),
        })
    }

    /// The server that the bot of this number uses.
    pub(super) fn client(&self, number: u32) -> &Client {
        &self.clients[number as usize % self.clients.len()]
    }

    pub(super) async fn new_player(&self, number: u32) -> Result<Player, BotsError> {
        let (client, name) = (self.client(number), format!("Bot {}", number + 1));
        let admin = client.admin(&self.admin_token);
        Ok(client.resume(retrying_call("make a player", || admin.create_player(&name)).await?))
    }

    pub(super) async fn new_match(&self, job: u32, new: &NewMatch) -> Result<MatchInfo, BotsError> {
        let admin = self.client(job).admin(&self.admin_token);
        let key = format!("bots-{:x}-{job}", self.run_id);
        retrying_call("make a match", || admin.create_match(new, &key)).await
    }

    pub(super) async fn queues(&self) -> Result<Vec<QueueInfo>, BotsError> {
        let admin = self.client(0).admin(&self.admin_token);
        Ok(retrying_call("list the queues", || admin.queues()).await?.queues)
    }

    pub(super) async fn catalogue(&self, hash: &str) -> Result<Arc<Catalogue>, BotsError> {
        let mut known = self.catalogues.lock().await;
        if !known.contains_key(hash) {
            let fetched =
                retrying_call("get the catalogue", || self.client(0).catalogue(hash)).await?;
            known.insert(hash.to_owned(), Arc::new(fetched));
        }
        Ok(known[hash].clone())
    }
}

pub(super) async fn retrying_call<T, F: Future<Output = Result<T, Error>>>(
    doing: &'static str,
    call: impl Fn() -> F,
) -> Result<T, BotsError> {
    retry_for(BOT_PATIENCE, doing, call).await
}

async fn retry_for<T, F: Future<Output = Result<T, Error>>>(
    patience: Duration,
    doing: &'static str,
    call: impl Fn() -> F,
) -> Result<T, BotsError> {
    let (deadline, mut pause) = (Instant::now() + patience, BOT_PAUSE);
    loop {
        match call().await {
            Err(error) if error.is_transient() && Instant::now() < deadline => sleep(pause).await,
            outcome => return outcome.map_err(|cause| BotsError::Call { doing, cause }),
        }
        pause = (2 * pause).min(5 * BOT_PAUSE);
    }
}
