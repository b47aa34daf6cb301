//! Work that reaches Postgres in batches. Rows that one transaction wrote have the same `xmin`, which
//! is how these tests count trips.

use std::time::Duration;

use carom_hosting::{Claimant, Owner, Whereabouts, limits::SMALL_LOG_BYTES};
use carom_lobby::limits::{CROWD_ARRIVALS, CROWD_RTT_SAMPLES};
use carom_log::{Journal, Signer, payload};
use carom_protocol::{ByeReason, Encoding, EndReason, Outcome, server_frame::Kind};
use carom_referee::limits::PING_BURST;
use carom_store::{ClaimOutcome, NewMatch, PairedMatch, Searcher, Store};
use futures_util::future::join_all;
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection};
use uuid::Uuid;

use crate::harness::*;

const NEAR: Uuid = Uuid::from_u128(1);
const FAR: Uuid = Uuid::from_u128(2);

fn id(number: u128) -> Uuid {
    Uuid::from_u128(number)
}

fn claimant(node_id: Uuid) -> Claimant {
    Claimant { node_id, engine_version: 1, may_claim_expired_on: None }
}

async fn run(stack: &Stack, sql: &str) {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut stack.sql().await).await.unwrap();
}

/// A migrated database with the players 1 to 20.
async fn store(stack: &Stack) -> Store {
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    store.migrate().await.unwrap();
    let players = "INSERT INTO players (id, name)
                   SELECT lpad(to_hex(n), 32, '0')::uuid, '' FROM generate_series(1, 20) n";
    run(stack, players).await;
    store
}

fn new_match(number: u128, queue: &str, players: &[u128]) -> NewMatch {
    let seat = |&player| payload::Occupant { player_id: id(player).into(), ..Default::default() };
    let seats = players.iter().map(seat).collect();
    let start =
        payload::Start { engine_version: 1, queue: queue.into(), seats, ..Default::default() };
    NewMatch { match_id: id(number), started_at: 1, start, key: None, slow: None }
}

/// Matches with no players and no owner, numbered from 100.
async fn vacant_matches(store: &Store, count: u128) -> Vec<Uuid> {
    let unseated = |number| PairedMatch { new: new_match(number, "", &[]), tickets: Vec::new() };
    let matches: Vec<_> = (100..100 + count).map(unseated).collect();
    assert!(store.create_paired_matches(&matches).await.into_iter().all(|made| made.unwrap()));
    matches.iter().map(|paired| paired.new.match_id).collect()
}

#[tokio::test]
async fn a_crowd_on_two_nodes_is_queued_and_paired_in_a_few_statements_without_those_who_left() {
    let stack = Stack::with_settings(&format!("[queues.duel]\n{EAGER_PAIRING}"));
    let nodes = [stack.node(), stack.node()];
    let (store, client) = (Store::connect(stack.postgres.url()).await.unwrap(), nodes[0].client());
    store.begin_pass("duel", Uuid::nil(), 600_000).await.unwrap().unwrap();
    let mut players = Vec::new();
    for _ in 0..50 {
        players.push(client.admin(ADMIN_TOKEN).create_player("").await.unwrap());
    }
    let queue = async |index: usize| {
        let mut socket = Socket::queue(&nodes[index % 2].url, "duel", hello(&players[index])).await;
        for _ in 0..PING_BURST {
            receive!(socket, Ping);
        }
        socket
    };

    // Each node's first ticket waits for this lock, and the others gather behind it.
    let mut connection = stack.sql().await;
    let mut gate = connection.begin().await.unwrap();
    sqlx::query("LOCK players IN EXCLUSIVE MODE").execute(&mut *gate).await.unwrap();
    let mut sockets = join_all((0..2).map(queue)).await;
    stack.blocked(2).await;
    sockets.extend(join_all((2..50).map(queue)).await);
    sockets.truncate(40);
    for node in &nodes {
        let noticed = async || (node.metric("carom_sockets").await == 20.0).then_some(());
        eventually("the node knows who has left", noticed).await;
    }
    gate.commit().await.unwrap();
    for socket in &mut sockets {
        receive!(socket, Waiting);
    }
    assert_eq!(stack.count("SELECT count(*) FROM tickets").await, 40);
    let statements = stack.count("SELECT count(DISTINCT touched_at) FROM tickets").await;
    assert!(statements <= 8, "{statements}");

    store.end_pass("duel", Uuid::nil(), 0).await.unwrap();
    for (socket, player) in sockets.iter_mut().zip(&players) {
        let paired = socket.verdict().await.unwrap();
        let seated = sqlx::query_as(
            "SELECT match_id::text, seat FROM match_seats WHERE player_id = $1::uuid",
        );
        let seated = seated.bind(&player.player_id).fetch_one(&mut connection).await.unwrap();
        assert_eq!((paired.match_id, paired.seat as i16), seated);
    }
    assert_eq!(stack.count("SELECT count(*) FROM matches").await, 20);
    assert_eq!(stack.count("SELECT count(DISTINCT xmin::text) FROM matches").await, 1);
}

#[tokio::test]
async fn a_link_that_looks_slow_in_a_crowd_is_measured_further_before_it_is_turned_away() {
    let stack = Stack::start();
    let node = stack.node();
    let (slow, others) = (node.player().await, node.player().await);
    let open = |delay_ms| {
        let delay = Duration::from_millis(delay_ms);
        Socket::open(&node.url, "/v1/queues/duel/socket", Encoding::Protobuf, delay)
    };
    let (mut socket, crowd) =
        (open(300).await, join_all((0..CROWD_ARRIVALS).map(|_| open(0))).await);

    for other in &crowd {
        other.send(hello(&others));
    }
    socket.send(hello(&slow));

    assert_eq!(socket.verdict().await.unwrap_err().reason(), ByeReason::LatencyTooHigh);
    let pings = socket.seen.iter().filter(|frame| matches!(frame, Kind::Ping(_))).count();
    assert!(pings >= PING_BURST as usize + CROWD_RTT_SAMPLES, "{pings}");
}

#[tokio::test]
async fn players_stay_on_their_sockets_while_the_pool_is_busy_and_are_paired_after() {
    let stack = Stack::with_settings(&format!("pool_size = 4\n[queues.duel]\n{EAGER_PAIRING}"));
    let node = stack.node();
    let [early, late, hog] = [node.player().await, node.player().await, node.player().await];
    let mut waiting = Socket::waiting(&node.url, "duel", hello(&early)).await;
    let mut connection = stack.sql().await;
    let mut gate = connection.begin().await.unwrap();
    sqlx::query("LOCK invitations").execute(&mut *gate).await.unwrap();
    // These hold the two connections that joining can get until Postgres gives up on them, which is
    // longer than a call waits for a connection.
    let withdraw = || node.http("POST", "/v1/matches", &hog.token, json!({"invite": false}));
    let arrive = async {
        stack.blocked(2).await;
        Socket::queue(&node.url, "duel", hello(&late)).await
    };
    let (mut arrived, ..) = tokio::join!(arrive, withdraw(), withdraw());
    gate.commit().await.unwrap();

    assert_eq!(
        arrived.verdict().await.unwrap().match_id,
        waiting.verdict().await.unwrap().match_id
    );
}

#[tokio::test]
async fn a_pair_that_cannot_be_seated_keeps_its_tickets_and_fails_no_other() {
    let stack = Stack::start();
    let store = store(&stack).await;
    store.create_match(&new_match(99, "", &[7])).await.unwrap();
    // Player 3 is parked, 5 has a newer ticket, 7 is in a match, and Postgres refuses 9.
    let [parked, newer, refused] = [3, 5, 9].map(id);
    let plant = format!(
        "INSERT INTO tickets (player_id, id, instance_id, attempt, holder, queued_at, rtt_ms)
         SELECT id, id, 0, 0, '{NEAR}', carom_now_ms() - 70000, 33 FROM players;
         UPDATE tickets SET holder = NULL WHERE player_id = '{parked}';
         UPDATE tickets SET id = gen_random_uuid() WHERE player_id = '{newer}';
         ALTER TABLE match_seats ADD CONSTRAINT planted CHECK (player_id <> '{refused}')"
    );
    run(&stack, &plant).await;
    let pair = |first| PairedMatch {
        new: new_match(100 + first, "duel", &[first + 1, first]),
        tickets: [first, first + 1].map(|player| (id(player), id(player))).into(),
    };

    let outcomes = store.create_paired_matches(&[1, 3, 5, 7, 9, 11].map(pair)).await;

    let made: Vec<_> = outcomes.iter().map(|outcome| outcome.as_ref().ok().copied()).collect();
    assert_eq!(made, [Some(true), Some(false), Some(false), Some(false), None, Some(true)]);
    assert!(outcomes[4].as_ref().unwrap_err().to_string().contains("planted"));
    let seats = sqlx::query_as(
        "SELECT match_id, player_id FROM match_seats WHERE rtt_ms = 33 AND waited_ms >= 70000
         ORDER BY match_id, seat",
    );
    let seats: Vec<(Uuid, Uuid)> = seats.fetch_all(&mut stack.sql().await).await.unwrap();
    assert_eq!(seats, [(101, 2), (101, 1), (111, 12), (111, 11)].map(|(a, b)| (id(a), id(b))));
    assert_eq!(stack.count("SELECT count(*) FROM match_log").await, 3);
    assert_eq!(stack.count("SELECT count(*) FROM tickets").await, 16);
}

#[tokio::test]
async fn two_nodes_that_claim_the_same_matches_get_each_once_in_a_statement_each() {
    let stack = Stack::start();
    let store = store(&stack).await;
    let ids = vacant_matches(&store, 200).await;
    let (near, far) = (Searcher::new(), Searcher::new());

    let (ours, theirs) = tokio::join!(
        join_all(ids.iter().map(|&id| near.claim(&store, id, claimant(NEAR)))),
        join_all(ids.iter().rev().map(|&id| far.claim(&store, id, claimant(FAR)))),
    );

    let owners = sqlx::query_scalar("SELECT owner FROM matches ORDER BY id");
    let owners: Vec<Uuid> = owners.fetch_all(&mut stack.sql().await).await.unwrap();
    for ((owner, ours), theirs) in owners.into_iter().zip(ours).zip(theirs.into_iter().rev()) {
        assert_eq!((ours.unwrap(), theirs.unwrap()), (owner == NEAR, owner == FAR));
    }
    assert!(stack.count("SELECT count(DISTINCT xmin::text) FROM matches").await <= 2);
}

#[tokio::test]
async fn a_batch_of_claims_keeps_the_rules_of_one_and_waits_for_no_row() {
    use ClaimOutcome::*;
    let stack = Stack::start();
    let store = store(&stack).await;
    let mut ids = vacant_matches(&store, 7).await;
    let [_, locked, ended, newer, leased, expired, too_soon] = ids[..] else { panic!() };
    ids.push(id(404));
    let primary = store.lease_connection(FAR, "http://far".into()).renew().await.unwrap().primary;
    let plant = format!(
        "UPDATE nodes SET lease_until = now() + interval '1 hour';
         UPDATE matches SET ended_at = 2 WHERE id = '{ended}';
         UPDATE matches SET engine_version = 9 WHERE id = '{newer}';
         UPDATE matches SET owner = '{FAR}' WHERE id = '{leased}';
         UPDATE matches SET owner = gen_random_uuid() WHERE id IN ('{expired}', '{too_soon}')"
    );
    run(&stack, &plant).await;
    let mut connection = stack.sql().await;
    let mut gate = connection.begin().await.unwrap();
    let append = sqlx::query("UPDATE matches SET head = head WHERE id = $1").bind(locked);
    append.execute(&mut *gate).await.unwrap();

    let claim = |&id: &Uuid| {
        (
            id,
            Claimant {
                may_claim_expired_on: (id != too_soon).then_some(primary),
                ..claimant(NEAR)
            },
        )
    };
    let outcomes = store.claim_unlocked(&ids.iter().map(claim).collect::<Vec<_>>()).await.unwrap();
    assert_eq!(
        outcomes,
        [Granted, Contended, Refused, Refused, Refused, Granted, Refused, Refused]
    );
    assert_eq!(store.owned_by(NEAR).await.unwrap().len(), 2);
    assert_eq!(
        store.whereabouts(&[id(404), leased, newer, ended]).await.unwrap(),
        [
            Whereabouts::NoSuchMatch,
            Whereabouts::Owned(Owner { node_id: FAR, url: "http://far".into() }),
            Whereabouts::Vacant { engine_version: 9 },
            Whereabouts::Ended
        ]
    );

    // The claim on the locked row waits by itself, and later batches go on.
    let searcher = Searcher::new();
    let others = async {
        stack.blocked(1).await;
        assert!(searcher.claim(&store, ids[0], claimant(NEAR)).await.unwrap());
        gate.commit().await.unwrap();
    };
    assert!(tokio::join!(searcher.claim(&store, locked, claimant(NEAR)), others).0.unwrap());
}

#[tokio::test]
async fn a_batch_of_logs_leaves_out_the_large_ones_and_each_is_read_whole() {
    let stack = Stack::start();
    let store = store(&stack).await;
    let mut ids = vacant_matches(&store, 4).await;
    ids.push(id(404));
    for (match_id, entries, bytes) in
        [(ids[0], 30, 9), (ids[1], 1, SMALL_LOG_BYTES), (ids[2], 2_000, 1)]
    {
        let grow = format!(
            "INSERT INTO match_log (match_id, seq, kind, server_timestamp, payload, chain)
             SELECT '{match_id}', seq, 'step', seq, repeat('x', {bytes})::bytea, ''
             FROM generate_series({entries} + 1, 2, -1) seq"
        );
        run(&stack, &grow).await;
    }
    run(&stack, "UPDATE database_timeline SET changed_at = 77").await;

    let logs = store.logs(&ids, SMALL_LOG_BYTES).await.unwrap();
    let lengths: Vec<_> = logs.iter().map(|log| log.as_ref().map(Vec::len)).collect();
    assert_eq!(lengths, [Some(31), None, None, Some(1), Some(0)]);
    let searcher = Searcher::new();
    for (&id, log) in ids.iter().zip(join_all(ids.iter().map(|&id| searcher.log(&store, id))).await)
    {
        assert_eq!(log.unwrap(), (store.entries(id).await.unwrap(), Some(77)));
    }
}

/// Makes a match of a queue, and ends it.
async fn play(store: &Store, number: u128, queue: &str, players: [u128; 2], outcome: Outcome) {
    let new = new_match(number, queue, &players);
    store.create_match(&new).await.unwrap();
    assert!(store.claim(new.match_id, claimant(NEAR)).await.unwrap());
    let mut journal =
        Journal::after(new.match_id, Journal::start(new.match_id, 1, &new.start).head());
    journal.end(5, &payload::End { outcome, ..Default::default() }, &Signer::from_secret(SECRET));
    store.log_connection(NEAR).append(&[journal.take().unwrap()]).await.unwrap();
}

async fn until_settled(stack: &Stack, matches: i64) {
    let query = "SELECT count(*) FROM match_jobs WHERE settled";
    eventually("they are rated", async || (stack.count(query).await == matches).then_some(()))
        .await;
}

#[tokio::test]
async fn matches_that_share_players_are_rated_together_as_they_are_one_by_one() {
    let stack = Stack::start();
    let store = store(&stack).await;
    for (first, queue) in [(100, "together"), (200, "alone")] {
        for round in 0..12 {
            let reason = if round == 7 { EndReason::Abandoned } else { EndReason::Rules };
            let winner = [Some(0), Some(1), Some(1), None][round as usize % 4];
            let players = [1 + round % 3, 4 + round % 2];
            play(
                &store,
                first + round,
                queue,
                players,
                Outcome { winner, reason: reason.into(), placings: None },
            )
            .await;
        }
    }
    // A match that has failed once is rated by itself.
    let plant = "UPDATE match_jobs SET attempts = 1 FROM matches WHERE id = match_id AND queue = 'alone';
                 UPDATE match_seats SET rtt_ms = 20 + 40 * seat + (get_byte(uuid_send(match_id), 15) % 100) * 7";
    run(&stack, plant).await;

    let _node = stack.node();
    until_settled(&stack, 24).await;

    let transactions = "SELECT count(DISTINCT xmin::text) FROM match_jobs";
    assert_eq!(stack.count(transactions).await, 1 + 12);
    let results = async |queue: &str| {
        let query = sqlx::query_as::<_, (Vec<String>, Vec<String>)>(
            "SELECT ARRAY (SELECT (to_jsonb(r) - 'queue')::text FROM ratings r WHERE queue = $1 ORDER BY player_id),
                    ARRAY (SELECT rating_before || ' ' || rating_after FROM match_seats JOIN matches ON id = match_id
                           WHERE queue = $1 AND rating_after IS NOT NULL ORDER BY id, seat)",
        );
        query.bind(queue).fetch_one(&mut stack.sql().await).await.unwrap()
    };
    let (standings, changes) = results("together").await;
    assert_eq!((standings.len(), changes.len()), (5, 22));
    assert_eq!(stack.count("SELECT sum(matches) FROM ratings").await, 44);
    assert_eq!((standings, changes), results("alone").await);
}

#[tokio::test]
async fn two_nodes_rate_a_backlog_once_but_for_the_match_that_postgres_refuses() {
    let stack = Stack::start();
    let store = store(&stack).await;
    let won = Outcome { winner: Some(1), reason: EndReason::Conceded.into(), placings: None };
    for number in 100..120 {
        let players = if number == 111 { [1, 20] } else { [1 + number % 4, 5 + number % 3] };
        play(&store, number, "duel", players, won).await;
    }
    let plant = format!(
        "ALTER TABLE ratings ADD CONSTRAINT planted CHECK (player_id <> '{}');
         UPDATE match_jobs SET settled = true",
        id(20)
    );
    run(&stack, &plant).await;
    let nodes = [stack.node(), stack.node()];

    run(&stack, "UPDATE match_jobs SET settled = false").await;
    until_settled(&stack, 19).await;

    assert_eq!(stack.count("SELECT sum(matches) FROM ratings").await, 38);
    let blamed = || {
        let logs = nodes.each_ref().map(Node::log).concat();
        logs.lines()
            .filter(|line| line.contains("cannot be rated"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let lines =
        eventually("the match is named", async || Some(blamed()).filter(|it| !it.is_empty())).await;
    let culprit = id(111).to_string();
    assert!(
        lines.iter().all(|line| line.contains(&culprit) && line.contains("planted")),
        "{lines:?}"
    );
}
