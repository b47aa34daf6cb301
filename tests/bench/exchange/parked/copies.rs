//! Filling a database with copies of its parked matches. They have real rows, but their chains name
//! other ids, so they would not replay. None is due within an hour, and none is woken.

use sqlx::AssertSqlSafe;

use crate::served::Carom;

/// Makes the table `copies`, with a row for each copy. A copy's id begins as its original's does, so
/// the real matches lie spread over every index of ids, and not together at its end. Each player is in
/// twenty matches, and the deadlines are spread from an hour to 30 days from now.
const PLAN: &str = "
    CREATE UNLOGGED TABLE copies AS
    WITH originals AS (
        SELECT row_number() OVER () - 1 AS number, match_id, wake_at FROM slow_matches
    )
    SELECT (left(match_id::text, 24) || lpad(to_hex(n), 12, '0'))::uuid AS id, match_id AS original, n,
           n % (:copies / 20 + 1) AS pair,
           carom_now_ms() + 3600000 + n * 2654435761 % 2588400000 - wake_at AS later_ms
    FROM generate_series(1, :copies::bigint) n
    JOIN originals ON number = n % (SELECT count(*) FROM originals)
    ORDER BY id;
    ANALYZE";

/// Foreign keys go unchecked. Each join looks up the rows of one copy after another, so that rows are
/// written in the order of their ids, as a node writes them.
const SETTINGS: &str = "
    SET session_replication_role = replica; SET enable_hashjoin = off; SET enable_mergejoin = off;";

const LOGS: &str = "
    CREATE TEMPORARY TABLE original_log AS SELECT * FROM match_log ORDER BY match_id, seq;
    CREATE INDEX ON original_log (match_id, seq);
    ANALYZE original_log;
    INSERT INTO match_log
    SELECT id, seq, kind, seat, command_id, sequence_id, client_timestamp, server_timestamp,
           predicted_execution_time, payload, chain
    FROM copies, LATERAL (SELECT * FROM original_log WHERE match_id = original ORDER BY seq) l;

    INSERT INTO slow_matches (match_id, has_clock, deadline, runs_out_at, owed_from, near_at, awaited, wake_at)
    SELECT id, has_clock, deadline + later_ms, runs_out_at + later_ms, owed_from, near_at + later_ms,
           awaited, wake_at + later_ms
    FROM copies, LATERAL (SELECT * FROM slow_matches WHERE match_id = original OFFSET 0) w";

const MATCHES_AND_SEATS: &str = "
    INSERT INTO players (id, name)
    SELECT md5(pair || '/' || seat)::uuid, ''
    FROM (SELECT DISTINCT pair FROM copies) pairs, generate_series(0, 1) seat;

    INSERT INTO matches (id, owner, head, chain, ruleset, ruleset_hash, engine_version, started_at)
    SELECT c.id, owner, head, chain, ruleset, ruleset_hash, engine_version, started_at
    FROM copies c, LATERAL (SELECT * FROM matches WHERE id = original OFFSET 0) m;

    INSERT INTO match_seats (match_id, seat, player_id, live)
    SELECT id, seat, md5(pair || '/' || seat)::uuid, live
    FROM copies, LATERAL (SELECT * FROM match_seats WHERE match_id = original OFFSET 0) s;

    INSERT INTO slow_seats (match_id, seat, player_id, is_open, seen, wait, noticed_wait, warn_at)
    SELECT id, seat, md5(pair || '/' || seat)::uuid, is_open, seen, wait, noticed_wait, warn_at + later_ms
    FROM copies, LATERAL (SELECT * FROM slow_seats WHERE match_id = original OFFSET 0) s";

pub async fn add(carom: &Carom, copies: usize) -> anyhow::Result<()> {
    eprintln!("adding {copies} copies");
    run(carom, PLAN.replace(":copies", &copies.to_string())).await?;
    let insert = |rows| run(carom, format!("{SETTINGS}{rows}"));
    tokio::try_join!(insert(LOGS), insert(MATCHES_AND_SEATS))?;
    run(carom, "DROP TABLE copies".into()).await?;
    settle(carom).await
}

/// Does now what Postgres would otherwise do during the timing.
pub async fn settle(carom: &Carom) -> anyhow::Result<()> {
    run(carom, "VACUUM ANALYZE".into()).await?;
    run(carom, "CHECKPOINT".into()).await
}

/// How many matches are parked, and the size of the whole database.
pub async fn count_parked_and_bytes(carom: &Carom) -> anyhow::Result<(usize, usize)> {
    let query = "SELECT count(wake_at), pg_database_size(current_database()) FROM slow_matches";
    let (parked, bytes): (i64, i64) =
        sqlx::query_as(query).fetch_one(&mut carom.connect().await?).await?;
    Ok((parked.try_into()?, bytes.try_into()?))
}

async fn run(carom: &Carom, statements: String) -> anyhow::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(statements)).execute(&mut carom.connect().await?).await?;
    Ok(())
}
