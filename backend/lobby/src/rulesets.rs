//! Publishing rulesets, finding one by name or hash, and keeping the recent ones loaded.

use std::sync::Arc;

use carom_protocol as wire;
use carom_rules::{DeckError, LoadError, Meter, Ruleset};
use carom_store::{CurrentRuleset, MatchFacts, Store, StoreError, WorkClass};
use carom_system::{ComputeKind, ComputePool};
use moka::{future::Cache, policy::EvictionPolicy};

use crate::{
    engine_version,
    error::{LobbyError, RulesetError},
    game::Game,
    limits::{CACHED_RULESETS, DIRECT_DECK_WORK},
};

/// The work of loading one byte of a compiled ruleset.
const LOADING_WORK: u64 = 4;

pub struct Rulesets {
    store: Store,
    compute: Arc<ComputePool>,
    /// The shipped games to offer.
    shipped_games: Vec<String>,
    /// By hash.
    loaded: Cache<Vec<u8>, Arc<Ruleset>>,
}

impl Rulesets {
    pub fn new(store: Store, compute: Arc<ComputePool>, shipped_games: Vec<String>) -> Self {
        let cache = Cache::builder().eviction_policy(EvictionPolicy::lru());
        Self { store, compute, shipped_games, loaded: cache.max_capacity(CACHED_RULESETS).build() }
    }

    /// Stores the shipped games that this node offers.
    pub async fn publish_shipped(&self) -> Result<(), RulesetError> {
        let names = carom_compiler::shipped().map(|(name, _)| name);
        let offered = names.filter(|name| self.offers_shipped(name));
        for ruleset in offered.filter_map(carom_compiler::shipped_ruleset).collect::<Vec<_>>() {
            self.check_version(&ruleset).await?;
            self.store
                .publish_ruleset(ruleset.name(), ruleset.hash(), ruleset.bytes(), true)
                .await?;
        }
        Ok(())
    }

    /// Stores a studio's compiled ruleset, and makes it the current version of its game.
    pub async fn publish(&self, compiled: Vec<u8>) -> Result<wire::RulesetInfo, RulesetError> {
        let ruleset = self
            .load_bytes(compiled)
            .await
            .map_err(|error| RulesetError::CannotPublish(error.to_string()))?;
        self.check_version(&ruleset).await?;
        self.store.publish_ruleset(ruleset.name(), ruleset.hash(), ruleset.bytes(), false).await?;
        let (name, hash) = (ruleset.name().to_owned(), hex::encode(ruleset.hash()));
        tracing::info!(name, hash, "ruleset published");
        Ok(wire::RulesetInfo { name, hash })
    }

    /// The games on offer. This asks the database, so a publish through any node counts at once.
    pub async fn current(&self) -> Result<Vec<wire::RulesetInfo>, StoreError> {
        let games = self.store.list_current_rulesets().await?;
        let info = |game: &CurrentRuleset| wire::RulesetInfo {
            name: game.name.clone(),
            hash: hex::encode(&game.hash),
        };
        Ok(self.offered(&games).map(info).collect())
    }

    /// The current version of a game, for a new match.
    pub async fn named(&self, name: &str) -> Result<Arc<Ruleset>, RulesetError> {
        self.named_in(&self.store.match_facts(&[]).await?, name).await
    }

    /// The same, going by what has just been read.
    pub(crate) async fn named_in(
        &self,
        facts: &MatchFacts,
        name: &str,
    ) -> Result<Arc<Ruleset>, RulesetError> {
        let Some(found) = self.offered(&facts.games).find(|game| game.name == name) else {
            let names: Vec<&str> = self.offered(&facts.games).map(|game| &game.name[..]).collect();
            return Err(RulesetError::NoSuchName { name: name.into(), known: names.join(", ") });
        };
        self.for_new_match(facts, &found.hash).await
    }

    /// The same, in one of its formats. An empty `format` means its default.
    pub(crate) async fn game_in(
        &self,
        facts: &MatchFacts,
        name: &str,
        format: &str,
    ) -> Result<Game, LobbyError> {
        Game::new(self.named_in(facts, name).await?, format, facts.engine_version)
    }

    /// For a new match: the version with this hash if `text` is one, and else the current version
    /// of the game so named.
    pub(crate) async fn with_name_or_hash(
        &self,
        facts: &MatchFacts,
        text: &str,
    ) -> Result<Arc<Ruleset>, RulesetError> {
        match parse_hash(text) {
            Some(hash) => self.for_new_match(facts, &hash).await,
            None => self.named_in(facts, text).await,
        }
    }

    pub async fn with_hex_hash(&self, text: &str) -> Result<Arc<Ruleset>, RulesetError> {
        self.with_hash(&parse_hash(text).ok_or(RulesetError::NotAHash)?).await
    }

    /// All who ask at once for a ruleset that is not in memory share one load. A failure is not kept.
    pub async fn with_hash(&self, hash: &[u8]) -> Result<Arc<Ruleset>, RulesetError> {
        self.loaded.try_get_with_by_ref(hash, self.load(hash)).await.map_err(Arc::unwrap_or_clone)
    }

    async fn for_new_match(
        &self,
        facts: &MatchFacts,
        hash: &[u8],
    ) -> Result<Arc<Ruleset>, RulesetError> {
        let ruleset = self.with_hash(hash).await?;
        let what = format!("The ruleset {:?}", ruleset.name());
        engine_version::check(facts.engine_version, ruleset.engine_version(), &what)?;
        Ok(ruleset)
    }

    fn offered<'a>(&self, games: &'a [CurrentRuleset]) -> impl Iterator<Item = &'a CurrentRuleset> {
        games.iter().filter(|game| !game.shipped || self.offers_shipped(&game.name))
    }

    async fn check_version(&self, ruleset: &Ruleset) -> Result<(), RulesetError> {
        let what = format!("The ruleset {:?}", ruleset.name());
        Ok(engine_version::require(&self.store, ruleset.engine_version(), &what).await?)
    }

    async fn load(&self, hash: &[u8]) -> Result<Arc<Ruleset>, RulesetError> {
        // A live match may be waiting for this ruleset.
        let bytes = self.store.for_class(WorkClass::Play).compiled_ruleset(hash).await?;
        let bytes = bytes.ok_or_else(|| RulesetError::NoSuchHash(hex::encode(hash)))?;
        let cannot_load = |why| RulesetError::CannotLoad { hash: hex::encode(hash), why };
        let ruleset = self.load_bytes(bytes).await.map_err(|error| match error {
            LoadError::Newer(_) => {
                RulesetError::TooNew { hash: hex::encode(hash), why: error.to_string() }
            }
            _ => cannot_load(error.to_string()),
        })?;
        if ruleset.hash() != hash {
            return Err(cannot_load("its stored bytes have changed".into()));
        }
        Ok(Arc::new(ruleset))
    }

    /// Runs a check of decks: here if that is short, and else on the compute pool. A ruleset's
    /// condition on cards can take a second for one deck.
    ///
    /// # Panics
    /// If the check does.
    pub(crate) async fn check_decks<T: Send + 'static>(
        &self,
        ruleset: &Arc<Ruleset>,
        check: impl Fn(&Ruleset, &Meter) -> T + Send + 'static,
    ) -> T {
        let rules = Arc::clone(ruleset);
        let attempt = move |allowance| {
            let meter = Meter::new(allowance);
            let verdict = check(&rules, &meter);
            (!meter.is_exhausted()).then_some(verdict)
        };
        if let Some(verdict) = attempt(DIRECT_DECK_WORK) {
            return verdict;
        }
        let checked = self.compute.run(ComputeKind::Deck, ruleset.name(), attempt).await;
        checked.expect("checking a deck does not panic").value
    }

    /// Gives the deck with its hero named and every card listed.
    pub(crate) async fn check_player_deck(
        &self,
        game: &Game,
        deck: &wire::Deck,
    ) -> Result<wire::Deck, DeckError> {
        let (format, deck) = (game.format, deck.clone());
        let check =
            move |rules: &Ruleset, meter: &Meter| rules.check_player_deck_in(format, &deck, meter);
        self.check_decks(&game.ruleset, check).await
    }

    /// A large ruleset takes long enough to load that it would hold up the thread's other requests.
    ///
    /// # Panics
    /// If the load does.
    async fn load_bytes(&self, bytes: Vec<u8>) -> Result<Ruleset, LoadError> {
        let work = bytes.len() as u64 * LOADING_WORK;
        // A ruleset has no name until it is loaded.
        let loading =
            self.compute.run_sized(ComputeKind::Load, "", work, move || Ruleset::load(bytes));
        loading.await.expect("loading a ruleset does not panic")
    }

    fn offers_shipped(&self, game: &str) -> bool {
        self.shipped_games.iter().any(|name| name == game)
    }
}

fn parse_hash(text: &str) -> Option<[u8; 32]> {
    hex::FromHex::from_hex(text).ok()
}
