//! Challenges, and the limits that keep one player from pestering another with them.

use carom_protocol as wire;
use sqlx::{FromRow, PgConnection};
use uuid::Uuid;

use crate::{
    AcceptOutcome, NewMatch, NoticeType, Proposal, Store, StoreError,
    connect::timed,
    limits::{
        CHALLENGE_LIFETIME_MS, CHALLENGE_MEMORY_MS, MAX_LISTED_CHALLENGES, MAX_RECEIVED_CHALLENGES,
        MAX_RECENT_CHALLENGES, MAX_RECENT_WITHDRAWALS, MAX_SENT_CHALLENGES,
    },
    proposals::lock_unbanned,
};

/// A challenge that has been neither withdrawn nor left to expire.
#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct StoredChallenge {
    pub id: Uuid,
    pub from_player: Uuid,
    pub from_name: String,
    pub to_player: Uuid,
    pub to_name: String,
    pub is_declined: bool,
    /// Present once it is accepted.
    pub match_id: Option<Uuid>,
    pub created_at: i64,
    pub expires_at: i64,
    #[sqlx(flatten)]
    pub proposal: Proposal,
}

impl From<StoredChallenge> for wire::Challenge {
    fn from(stored: StoredChallenge) -> Self {
        let Proposal { ruleset, turn_ms, reserve_ms, format, .. } = stored.proposal;
        let state = match stored.match_id {
            Some(_) => "accepted",
            None if stored.is_declined => "declined",
            None => "open",
        };
        Self {
            challenge_id: stored.id.to_string(),
            from_player_id: stored.from_player.to_string(),
            from_name: stored.from_name,
            to_player_id: stored.to_player.to_string(),
            to_name: stored.to_name,
            ruleset,
            clocks: Some(wire::SlowClocks { turn_ms: Some(turn_ms), reserve_ms: Some(reserve_ms) }),
            created_at: stored.created_at,
            expires_at: stored.expires_at,
            state: state.into(),
            match_id: stored.match_id.map(|id| id.to_string()).unwrap_or_default(),
            format,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SendOutcome {
    Sent(StoredChallenge),
    /// One of the two players has challenged the other already.
    AlreadyOpen(StoredChallenge),
    /// One of the two is banned or erased.
    NoSuchPlayer,
    Refused(ChallengeLimit),
}

/// The limit that a new challenge would break. "Recent" means within [`CHALLENGE_MEMORY_MS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChallengeLimit {
    RecentDecline,
    RecentWithdrawals,
    RecentlySent,
    OpenSent,
    OpenReceived,
}

macro_rules! select_challenges {
    ($rest:literal) => {
        concat!(
            "SELECT c.id, from_player, f.name AS from_name, to_player, t.name AS to_name,
                 state = 'declined' AS is_declined, match_id, c.created_at, expires_at,
                 ruleset, turn_ms, reserve_ms, build, is_signed, seat, format
             FROM challenges c JOIN players f ON f.id = from_player JOIN players t ON t.id = to_player
             WHERE state IN ('open', 'accepted', 'declined') AND expires_at > carom_now_ms() AND ",
            $rest
        )
    };
}

const WITH_ID: &str = select_challenges!("c.id = $1");

const OPEN_BETWEEN: &str = select_challenges!(
    "state = 'open' AND (from_player = $1 AND to_player = $2 OR from_player = $2 AND to_player = $1)"
);

/// The counts are in the order of [`ChallengeLimit`].
const COUNT: &str = "
    SELECT count(*) FILTER (WHERE to_player = $2 AND state = 'declined' AND closed_at > carom_now_ms() - $3),
           count(*) FILTER (WHERE to_player = $2 AND state = 'withdrawn' AND closed_at > carom_now_ms() - $3),
           count(*) FILTER (WHERE created_at > carom_now_ms() - $3),
           count(*) FILTER (WHERE state = 'open' AND expires_at > carom_now_ms()),
           (SELECT count(*) FROM challenges
            WHERE to_player = $2 AND state = 'open' AND expires_at > carom_now_ms())
    FROM challenges WHERE from_player = $1";

const SEND: &str = "
    WITH sent AS (
        INSERT INTO challenges (id, from_player, to_player, expires_at, ruleset, turn_ms, reserve_ms, build, is_signed, seat, format)
        VALUES ($1, $2, $3, carom_now_ms() + $4, $5, $6, $7, $8, $9, $10, $11)
        RETURNING id
    )
    INSERT INTO notices (subject_id, type) SELECT id, $12 FROM sent WHERE $13";

/// The row is kept for as long as the limits count it, even if it was about to expire.
const CLOSE: &str = "
    UPDATE challenges
    SET state = $2, match_id = $3, closed_at = carom_now_ms(), expires_at = greatest(expires_at, carom_now_ms() + $4)
    WHERE id = $1 AND state = 'open' AND expires_at > carom_now_ms()";

impl Store {
    /// Stores a challenge between two different players, with its notice, unless a limit forbids it.
    pub async fn send_challenge(
        &self,
        id: Uuid,
        from: Uuid,
        to: Uuid,
        proposal: &Proposal,
    ) -> Result<SendOutcome, StoreError> {
        let send = sqlx::query(SEND).bind(id).bind(from).bind(to).bind(CHALLENGE_LIFETIME_MS);
        let send = proposal
            .bind_to(send)
            .bind(NoticeType::ChallengeReceived.name())
            .bind(self.wants_notice(NoticeType::ChallengeReceived));
        timed(async {
            let mut transaction = self.pool.begin().await?;
            let outcome = match obstacle(&mut transaction, from, to).await? {
                Some(outcome) => outcome,
                None => {
                    send.execute(&mut *transaction).await?;
                    let read_back = sqlx::query_as(WITH_ID).bind(id);
                    SendOutcome::Sent(read_back.fetch_one(&mut *transaction).await?)
                }
            };
            transaction.commit().await.map(|()| outcome)
        })
        .await
    }

    pub async fn challenge(&self, id: Uuid) -> Result<Option<StoredChallenge>, StoreError> {
        timed(sqlx::query_as(WITH_ID).bind(id).fetch_optional(&self.confirmed)).await
    }

    /// The challenges that the player has sent or got, newest first. If there are too many to list, the
    /// oldest answered ones are left out.
    pub async fn challenges_of(&self, player_id: Uuid) -> Result<Vec<StoredChallenge>, StoreError> {
        let query = sqlx::query_as(select_challenges!(
            "(from_player = $1 OR to_player = $1) ORDER BY state = 'open' DESC, c.created_at DESC LIMIT $2"
        ));
        let query = query.bind(player_id).bind(MAX_LISTED_CHALLENGES);
        let mut found: Vec<StoredChallenge> = timed(query.fetch_all(&self.confirmed)).await?;
        found.sort_by_key(|challenge| std::cmp::Reverse((challenge.created_at, challenge.id)));
        Ok(found)
    }

    /// Stores the match of a challenge that is still open.
    pub async fn accept_challenge(
        &self,
        id: Uuid,
        new: &NewMatch,
    ) -> Result<AcceptOutcome, StoreError> {
        let accept = sqlx::query(CLOSE).bind(id).bind("accepted").bind(new.match_id);
        timed(self.accept_proposal(new, accept.bind(CHALLENGE_MEMORY_MS))).await
    }

    /// It changes nothing unless the challenge is open.
    pub async fn decline_challenge(&self, id: Uuid) -> Result<(), StoreError> {
        self.close_challenge(id, "declined").await
    }

    /// It changes nothing unless the challenge is open.
    pub async fn withdraw_challenge(&self, id: Uuid) -> Result<(), StoreError> {
        self.close_challenge(id, "withdrawn").await
    }

    async fn close_challenge(&self, id: Uuid, state: &str) -> Result<(), StoreError> {
        let query = sqlx::query(CLOSE).bind(id).bind(state).bind(None::<Uuid>);
        timed(query.bind(CHALLENGE_MEMORY_MS).execute(&self.pool)).await.map(drop)
    }
}

/// Locks the two players, and gives what stands in the way of a challenge between them.
async fn obstacle(
    transaction: &mut PgConnection,
    from: Uuid,
    to: Uuid,
) -> sqlx::Result<Option<SendOutcome>> {
    if !lock_unbanned(transaction, &[from, to]).await? {
        return Ok(Some(SendOutcome::NoSuchPlayer));
    }
    let open = sqlx::query_as(OPEN_BETWEEN).bind(from).bind(to);
    if let Some(open) = open.fetch_optional(&mut *transaction).await? {
        return Ok(Some(SendOutcome::AlreadyOpen(open)));
    }
    let count = sqlx::query_as(COUNT).bind(from).bind(to).bind(CHALLENGE_MEMORY_MS);
    let (declined, withdrawn, recent, sent, received): (i64, i64, i64, i64, i64) =
        count.fetch_one(transaction).await?;
    let limits = [
        (declined > 0, ChallengeLimit::RecentDecline),
        (withdrawn >= MAX_RECENT_WITHDRAWALS, ChallengeLimit::RecentWithdrawals),
        (recent >= MAX_RECENT_CHALLENGES, ChallengeLimit::RecentlySent),
        (sent >= MAX_SENT_CHALLENGES, ChallengeLimit::OpenSent),
        (received >= MAX_RECEIVED_CHALLENGES, ChallengeLimit::OpenReceived),
    ];
    Ok(limits.into_iter().find_map(|(is_met, limit)| is_met.then_some(SendOutcome::Refused(limit))))
}
