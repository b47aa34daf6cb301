//! What slow friend codes and challenges share: a slow match of two that one player proposes, and
//! another may take up days later.

use sqlx::{FromRow, PgConnection, Postgres, postgres::PgArguments, query::Query};
use uuid::Uuid;

use crate::{CreationOutcome, NewMatch, Store};

#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct Proposal {
    pub ruleset: String,
    #[sqlx(try_from = "i64")]
    pub turn_ms: u32,
    #[sqlx(try_from = "i64")]
    pub reserve_ms: u32,
    #[sqlx(try_from = "i64")]
    pub build: u32,
    /// The proposer's deck came in a loadout.
    pub is_signed: bool,
    /// The proposer's `NewSeat`, encoded.
    pub seat: Vec<u8>,
    /// The name of the match's format, or an empty text.
    pub format: String,
}

impl Proposal {
    /// Binds the next seven parameters, in the order of the fields.
    pub(crate) fn bind_to<'q>(
        &self,
        query: Query<'q, Postgres, PgArguments>,
    ) -> Query<'q, Postgres, PgArguments> {
        query
            .bind(&self.ruleset)
            .bind(i64::from(self.turn_ms))
            .bind(i64::from(self.reserve_ms))
            .bind(i64::from(self.build))
            .bind(self.is_signed)
            .bind(&self.seat)
            .bind(&self.format)
    }
}

/// What came of taking a proposal up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AcceptOutcome {
    Made,
    /// The proposal is no longer open, or one of the players is banned or erased.
    Gone,
    /// This player can hold no more slow matches. The proposal stays open.
    TooManyMatches {
        player_id: Uuid,
    },
}

impl Store {
    /// Stores the match together with the work of `close`, which changes a row only if the proposal is still
    /// open. Either both are stored, or neither is.
    pub(crate) async fn accept_proposal(
        &self,
        new: &NewMatch,
        close: Query<'_, Postgres, PgArguments>,
    ) -> sqlx::Result<AcceptOutcome> {
        let players: Vec<Uuid> = new.start.seats.iter().filter_map(|seat| seat.player()).collect();
        let mut transaction = self.pool.begin().await?;
        if !lock_unbanned(&mut transaction, &players).await?
            || close.execute(&mut *transaction).await?.rows_affected() == 0
        {
            return transaction.commit().await.map(|()| AcceptOutcome::Gone);
        }
        match self.insert_match(&mut transaction, new).await? {
            CreationOutcome::TooManyMatches { player_id } => {
                // Dropping the transaction would cost its connection, each time the player asked.
                sqlx::query("ROLLBACK AND CHAIN").execute(&mut *transaction).await?;
                transaction.commit().await.map(|()| AcceptOutcome::TooManyMatches { player_id })
            }
            _ => transaction.commit().await.map(|()| AcceptOutcome::Made),
        }
    }
}

/// Locks these different players until the commit, and says whether all exist and none is banned. A ban
/// or an erasure then comes wholly before the transaction, or after it.
pub(crate) async fn lock_unbanned(
    transaction: &mut PgConnection,
    players: &[Uuid],
) -> sqlx::Result<bool> {
    let lock = sqlx::query(
        "SELECT FROM players WHERE id = ANY ($1) AND banned_until <= carom_now_ms()
         ORDER BY id FOR NO KEY UPDATE",
    );
    Ok(lock.bind(players).fetch_all(transaction).await?.len() == players.len())
}

/// Withdraws the slow codes and the open challenges of a player whose row is locked.
pub(crate) async fn withdraw_proposals(
    transaction: &mut PgConnection,
    player_id: Uuid,
) -> sqlx::Result<()> {
    let query = sqlx::query(
        "WITH codes AS (DELETE FROM slow_invitations WHERE player_id = $1)
         UPDATE challenges SET state = 'withdrawn', closed_at = carom_now_ms()
         WHERE from_player = $1 AND state = 'open'",
    );
    query.bind(player_id).execute(transaction).await.map(drop)
}
