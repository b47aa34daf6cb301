//! Why the lobby refuses something. Each message is written for the caller, apart from the store's.

use carom_auth::AuthError;
use carom_referee::LevelTooLow;
use carom_rules::{Ruleset, UnknownFormat};
use carom_store::{StoreError, limits::MAX_OPEN_SLOW_MATCHES};
use uuid::Uuid;

#[derive(Debug, thiserror::Error)]
pub enum LobbyError {
    /// A field of the request is missing, or out of its bounds.
    #[error("{0}")]
    BadField(String),
    /// A deck or a loadout is not allowed.
    #[error("{0}")]
    BadDeck(String),
    #[error("This game needs build {lowest} or later, not {build}.")]
    UpdateRequired { lowest: u32, build: u32 },
    #[error(transparent)]
    LevelTooLow(#[from] LevelTooLow),
    #[error("There is no scenario {name:?}; there are: {known}.")]
    NoSuchScenario { name: String, known: String },
    #[error("The format cannot be played: {0}.")]
    NoSuchFormat(UnknownFormat),
    #[error("There is no queue {name:?}; there are: {known}.")]
    NoSuchQueue { name: String, known: String },
    #[error("The queue {0:?} is slow, and has no socket. Use POST /v1/queues/{0}/join.")]
    QueueIsSlow(String),
    #[error("The queue {0:?} is live. Wait on its socket, GET /v1/queues/{0}/socket.")]
    QueueIsLive(String),
    #[error("It is too late to leave: the ticket has been paired, into the match {0}.")]
    AlreadyPaired(Uuid),
    /// The queue's settings do not suit its game.
    #[error("The queue {name:?} is set up wrongly: {why}.")]
    QueueMisfit { name: String, why: String },
    #[error("A party of {size} does not fit in a team of this queue, whose matches have {shape}.")]
    PartyTooLarge { size: u32, shape: String },
    #[error(
        "The party still lacks {missing} of its members. All must give the same queue, code and party_size."
    )]
    PartyNotWhole { missing: u32 },
    #[error("There is no match {0}.")]
    NoSuchMatch(Uuid),
    #[error("That code is mistyped, used or expired.")]
    NoSuchCode,
    #[error("That lobby's code is mistyped, or the lobby has closed.")]
    NoSuchLobby,
    /// A lobby, or the seat that was asked for, is taken.
    #[error("{0}")]
    NoSeat(String),
    #[error("The player is not in that lobby.")]
    NotAMember,
    #[error("Only the lobby's host may add a bot or clear a seat.")]
    NotHost,
    #[error("The lobby is changing too fast; try again.")]
    LobbyContended,
    #[error("This node holds no more requests for lobbies now; try again.")]
    TooManyHolds,
    #[error("Only the game's backend can start the scenario {0:?}.")]
    BackendOnly(String),
    /// The text says what the first match had.
    #[error("Only the game's backend can give {0}.")]
    GivenByBackend(String),
    #[error("Player {player_id} is in the live match {match_id}, which has to end first.")]
    PlayerBusy { player_id: Uuid, match_id: Uuid },
    /// A player was seated elsewhere between the check and the insert.
    #[error("A player is in a live match, which has to end first.")]
    SomePlayerBusy,
    #[error(
        "Player {0} has {MAX_OPEN_SLOW_MATCHES} open slow matches, which is the limit; one has to end first."
    )]
    TooManyMatches(Uuid),
    /// The same, as the match's other players are told it.
    #[error(
        "One of the players can take no more slow matches now; the limit is {MAX_OPEN_SLOW_MATCHES} open ones each."
    )]
    SomePlayerHasTooMany,
    /// It does not say whether that player is banned, erased or has never existed.
    #[error("There is no player {0} who can be challenged.")]
    NobodyToChallenge(Uuid),
    #[error("The player has no challenge {0}. It may have been withdrawn, or have expired.")]
    NoSuchChallenge(Uuid),
    #[error(
        "The two players have an open challenge, {0}, which has to be answered or withdrawn first."
    )]
    AlreadyChallenged(Uuid),
    #[error("{0}")]
    TooManyChallenges(String),
    #[error("Only the player who was challenged can accept.")]
    NotChallenged,
    #[error("The challenge has been accepted, and its match is {0}.")]
    ChallengeAccepted(Uuid),
    #[error("The challenge has been declined.")]
    ChallengeDeclined,
    #[error(
        "The game has changed, and no longer allows the challenge as it was sent. It is withdrawn, and either player can send a new one."
    )]
    ChallengeOutgrown,
    #[error("This Idempotency-Key was used for another request.")]
    KeyReused,
    #[error("The player is banned or erased.")]
    PlayerBarred,
    #[error("This node takes no more matches now; try again.")]
    NodeFull,
    #[error("This node's queues are full.")]
    QueuesFull,
    #[error("No free code was found; try again.")]
    NoFreeCode,
    #[error("The log of match {0} is damaged.")]
    DamagedLog(Uuid),
    #[error(transparent)]
    Ruleset(#[from] RulesetError),
    #[error(transparent)]
    Version(#[from] VersionError),
    #[error(transparent)]
    Auth(#[from] AuthError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl LobbyError {
    pub(crate) fn no_such_scenario(ruleset: &Ruleset, name: &str) -> Self {
        let known = ruleset.catalogue().scenarios.join(", ");
        Self::NoSuchScenario { name: name.to_owned(), known }
    }
}

/// It is `Clone` because all who wait for one ruleset to load get the same error.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RulesetError {
    #[error("There is no ruleset {name:?}; there are: {known}.")]
    NoSuchName { name: String, known: String },
    #[error("There is no ruleset with the hash {0}.")]
    NoSuchHash(String),
    #[error("A ruleset's hash is 64 hex digits; GET /v1/rulesets lists the current ones.")]
    NotAHash,
    #[error("That is not a compiled ruleset that this node can load: {0}")]
    CannotPublish(String),
    /// The ruleset is sound, and a node of a newer release can load it.
    #[error("The ruleset {hash} is too new for this node: {why}.")]
    TooNew { hash: String, why: String },
    /// The stored ruleset is damaged.
    #[error("This node cannot load the ruleset {hash}: {why}.")]
    CannotLoad { hash: String, why: String },
    #[error(transparent)]
    Version(#[from] VersionError),
    /// The store's error, as text.
    #[error("{0}")]
    Database(String),
}

impl From<StoreError> for RulesetError {
    fn from(error: StoreError) -> Self {
        Self::Database(error.to_string())
    }
}

/// Why something that needs a certain engine version cannot be done.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VersionError {
    #[error(
        "{what} needs engine version {needed}, and the database is at version {database}. An operator can raise it with `carom upgrade`."
    )]
    UpgradeNeeded { what: String, needed: u32, database: u32 },
    /// The store's error, as text.
    #[error("{0}")]
    Database(String),
}
