//! Slow queues: tickets with no socket, their pairing, and the ratings that follow.

use carom_protocol::*;
use carom_store::Store;
use serde_json::{Value, json};
use sqlx::Connection;

use crate::harness::*;

const WEEK_MS: i64 = 7 * 86_400_000;
const WAITING: &str = "SELECT count(*) FROM slow_tickets WHERE match_id IS NULL";
const MATCHES: &str = "SELECT count(*) FROM matches";

/// A slow queue `post` with these more of its keys, and a live one `duel`.
fn stack_with(ruleset: &str, keys: &str) -> Stack {
    Stack::with_settings(&format!(
        "[queues.duel]\n{EAGER_PAIRING}\n[queues.post]\nruleset = '{ruleset}'\npace = 'slow'\n{keys}"
    ))
}

async fn players<const N: usize>(node: &Node) -> [Session; N] {
    let made = futures_util::future::join_all([(); N].map(|()| node.player())).await;
    made.try_into().unwrap()
}

async fn join_with(node: &Node, queue: &str, player: &Session, body: Value) -> Ticket {
    let (status, ticket) = node.post(&format!("/v1/queues/{queue}/join"), player, body).await;
    assert_eq!(status, 200, "{ticket}");
    serde_json::from_value(ticket).unwrap()
}

async fn join(node: &Node, player: &Session) -> Ticket {
    join_with(node, "post", player, json!({})).await
}

async fn leave(node: &Node, player: &Session) -> (u16, Value) {
    node.post("/v1/queues/post/leave", player, Value::Null).await
}

async fn me(node: &Node, player: &Session) -> Me {
    node.client().resume(player.clone()).me().await.unwrap()
}

/// The player's open matches, newest first, once there are this many.
async fn open_matches(node: &Node, player: &Session, count: usize) -> Vec<MatchInfo> {
    eventually("the player has their matches", async || {
        let page = node.get("/v1/me/matches?state=open&limit=100", &player.token).await.1;
        let matches = serde_json::from_value::<MatchPage>(page).unwrap().matches;
        (matches.len() == count).then_some(matches)
    })
    .await
}

fn seat_of<'a>(info: &'a MatchInfo, player: &Session) -> &'a SeatInfo {
    let seat = info.seats.iter().find(|seat| seat.player_id == player.player_id);
    seat.unwrap_or_else(|| panic!("{} has no seat in {info:?}", player.player_id))
}

async fn until_count(stack: &Stack, query: &'static str, count: i64) {
    eventually(query, async || (stack.count(query).await == count).then_some(())).await;
}

/// Returns once a pass that began after this call has ended without a match.
async fn after_an_idle_pass(stack: &Stack) {
    // A pass's hold is shorter than the rest that follows an idle one.
    let resting =
        "SELECT count(*) FROM queue_passes WHERE queue = 'post' AND until > carom_now_ms() + 2000";
    for _ in 0..2 {
        stack.execute("DELETE FROM queue_passes").await;
        until_count(stack, resting, 1).await;
    }
}

/// Keeps every node from a pass over `post`, until the row is deleted.
async fn hold_pairing(stack: &Stack) {
    let hold = "INSERT INTO queue_passes VALUES ('post', gen_random_uuid(), carom_now_ms() + 3600000)
                ON CONFLICT (queue) DO UPDATE SET node_id = excluded.node_id, until = excluded.until";
    stack.execute(hold).await;
}

async fn concede(node: &Node, match_id: &str, player: &Session) {
    let (mut socket, snapshot) = node.sit(&json!(match_id), player).await;
    socket.act(snapshot.view.unwrap().turn, Concede {});
    while receive!(socket, Update).result.unwrap().outcome.is_none() {}
}

#[tokio::test]
async fn a_ticket_outlasts_every_node_beside_other_tickets_and_a_live_match() {
    let keys = "clocks = { turn_ms = 259200000, reserve_ms = 5000 }\n[queues.other]\nruleset = 'lanes'\npace = 'slow'";
    let stack = stack_with("duel", keys);
    let first = stack.node();
    let [ada, bob, cy] = players(&first).await;
    let ticket = join(&first, &ada).await;
    assert_eq!(ticket.expires_at - ticket.queued_at, WEEK_MS);
    let other = join_with(&first, "other", &ada, json!({})).await;
    let live = first.pair("duel", [&ada, &cy]).await;
    assert_eq!(join(&first, &ada).await, ticket);
    drop(first);

    let node = stack.node();
    let mut tickets = me(&node, &ada).await.tickets;
    tickets.sort_by_key(|it| it.queued_at);
    assert_eq!(tickets, [ticket, other.clone()]);
    let listed = node.admin("GET", "/v1/admin/queues", Value::Null).await;
    let listed = serde_json::from_value::<QueueList>(listed).unwrap().queues;
    let figures = listed.iter().map(|it| (&it.name[..], &it.pace[..], it.waiting));
    assert!(
        figures.eq([("duel", "live", 0), ("other", "slow", 1), ("post", "slow", 1)]),
        "{listed:?}"
    );
    assert_eq!(listed[2].seating.as_ref().unwrap().team_sizes, [1, 1]);

    join(&node, &bob).await;
    let info = open_matches(&node, &bob, 1).await.remove(0);
    assert_eq!((&info.queue[..], &info.pace[..]), ("post", "slow"));
    assert_eq!(info.deadline - info.started_at, 259_200_000);
    seat_of(&info, &ada);
    let Me { tickets, match_id, .. } = me(&node, &ada).await;
    assert_eq!((tickets, match_id), (vec![other], live));
    assert_refused(leave(&node, &ada).await, "already_paired", &info.match_id);
}

#[tokio::test]
async fn two_players_meet_again_only_once_their_match_is_over() {
    let stack = stack_with("duel", "pairing.patience_ms = 0");
    let node = stack.node();
    let [ada, bob] = players(&node).await;
    let both_join = async || [join(&node, &ada).await, join(&node, &bob).await];
    let before = both_join().await;
    let first = open_matches(&node, &ada, 1).await.remove(0);

    assert!(both_join().await[0].queued_at > before[0].queued_at);
    after_an_idle_pass(&stack).await;
    assert_eq!((stack.count(MATCHES).await, stack.count(WAITING).await), (1, 2));

    concede(&node, &first.match_id, &bob).await;
    until_count(&stack, MATCHES, 2).await;
    let rated = async || me(&node, &ada).await.ratings.pop();
    let Rating { queue, rating, .. } = eventually("it is rated", rated).await;
    assert_eq!((&queue[..], rating), ("post", 1662));
}

#[tokio::test]
async fn ratings_filter_until_the_wait_is_long_and_a_ticket_expires_or_is_given_up() {
    let stack = stack_with("duel", "pairing = { gap_per_second = 0, patience_ms = 172800000 }");
    let node = stack.node();
    let [ada, bob, cy, di] = players(&node).await;
    let rate = "INSERT INTO ratings SELECT id::uuid, 'post', 1000 + 300 * n, 50, 0.06
                FROM unnest($1) WITH ORDINALITY AS p (id, n)";
    let rate = sqlx::query(rate).bind([&ada, &bob, &cy, &di].map(|it| it.player_id.as_str()));
    rate.execute(&mut stack.sql().await).await.unwrap();
    for player in [&ada, &bob, &cy, &di] {
        join(&node, player).await;
    }
    after_an_idle_pass(&stack).await;
    assert_eq!(stack.count(MATCHES).await, 0);

    for _ in 0..2 {
        assert_eq!(leave(&node, &bob).await.0, 200);
    }
    let age = "UPDATE slow_tickets SET queued_at = queued_at - $2, expires_at = expires_at - $2
               WHERE player_id = $1::uuid";
    for (player, ms) in [(&cy, WEEK_MS), (&ada, 172_800_000)] {
        let age = sqlx::query(age).bind(&player.player_id).bind(ms);
        age.execute(&mut stack.sql().await).await.unwrap();
    }
    seat_of(&open_matches(&node, &ada, 1).await[0], &di);
    assert_eq!((me(&node, &bob).await.tickets, me(&node, &cy).await.tickets), (vec![], vec![]));
    until_count(&stack, WAITING, 0).await;
}

#[tokio::test]
async fn a_party_gathers_and_shares_a_team_and_bots_fill_the_table_after_the_wait() {
    let keys = "teams = [2, 2]\nbot = 'random'\npairing.bot_after_ms = 7200000";
    let stack = stack_with("raid", keys);
    let node = stack.node();
    node.publish(RAID).await;
    let [ada, bob, cy, di, eve] = players(&node).await;
    let party = |size: u32| json!({"party": "pen-friends", "party_size": size});
    let too_many = node.post("/v1/queues/post/join", &ada, party(3)).await;
    assert_refused(too_many, "forbidden", "2 against 2");

    join_with(&node, "post", &ada, party(2)).await;
    join_with(&node, "post", &eve, json!({"party": "stood-up", "party_size": 2})).await;
    join(&node, &cy).await;
    join(&node, &di).await;
    after_an_idle_pass(&stack).await;
    join_with(&node, "post", &bob, party(2)).await;
    let info = open_matches(&node, &ada, 1).await.remove(0);
    let teams = [&ada, &bob, &cy, &di].map(|player| seat_of(&info, player).team);
    assert!(teams == [1, 1, 2, 2] || teams == [2, 2, 1, 1], "{teams:?}");

    join(&node, &eve).await;
    stack.execute("UPDATE slow_tickets SET queued_at = queued_at - 7200000").await;
    let seats = open_matches(&node, &eve, 1).await.remove(0).seats;
    assert_eq!(seats.iter().filter(|seat| seat.bot == "random").count(), 3);
}

#[tokio::test]
async fn passes_that_race_make_one_match_and_a_leave_is_told_who_came_first() {
    let stack = stack_with("duel", "");
    let [near, _far] = [stack.node(), stack.node()];
    let [ada, bob, cy, di] = players(&near).await;
    let mut session = stack.sql().await;

    // The first pass is held up with the tickets locked, and another node's runs into it.
    hold_pairing(&stack).await;
    join(&near, &ada).await;
    join(&near, &bob).await;
    let mut blocker = session.begin().await.unwrap();
    sqlx::query("LOCK TABLE slow_matches IN SHARE MODE").execute(&mut *blocker).await.unwrap();
    let waiting_for_tickets = "SELECT count(*) FROM pg_stat_activity
                               WHERE wait_event_type = 'Lock' AND query LIKE '%slow_tickets%'";
    eventually("two passes are under way", async || {
        stack.execute("DELETE FROM queue_passes").await;
        (stack.count(waiting_for_tickets).await == 1).then_some(())
    })
    .await;
    let (left, ()) = tokio::join!(leave(&near, &bob), async {
        until_count(&stack, waiting_for_tickets, 2).await;
        blocker.rollback().await.unwrap();
    });
    assert_refused(left, "already_paired", &open_matches(&near, &ada, 1).await[0].match_id);

    // Here the pass has read a ticket that goes before it gets the lock.
    hold_pairing(&stack).await;
    join(&near, &cy).await;
    join(&near, &di).await;
    let mut leaving = session.begin().await.unwrap();
    let gone = sqlx::query("DELETE FROM slow_tickets WHERE player_id = $1::uuid");
    gone.bind(&di.player_id).execute(&mut *leaving).await.unwrap();
    stack.execute("DELETE FROM queue_passes").await;
    stack.blocked(1).await;
    leaving.commit().await.unwrap();
    after_an_idle_pass(&stack).await;
    assert_eq!((stack.count(MATCHES).await, me(&near, &cy).await.tickets.len()), (1, 1));
}

#[tokio::test]
async fn a_player_who_is_full_banned_erased_or_has_an_outdated_deck_blocks_nobody() {
    let stack = stack_with("skirmish", "");
    let node = stack.node();
    node.publish(SKIRMISH).await;
    let [full, banned, erased, outdated, ada, bob] = players(&node).await;
    hold_pairing(&stack).await;
    let wolves = json!({"hero": "chief", "cards": [{"card": "wolf", "count": 10}]});
    join_with(&node, "post", &outdated, json!({"deck": wolves})).await;
    for player in [&full, &banned, &erased, &ada, &bob] {
        join(&node, player).await;
    }
    let seats =
        json!([{"player_id": full.player_id}, {"player_id": node.player().await.player_id}]);
    for _ in 0..100 {
        let asked = json!({"ruleset": "duel", "pace": "slow", "seats": seats});
        node.admin("POST", "/v1/admin/matches", asked).await;
    }
    let refused = node.post("/v1/queues/post/join", &full, json!({})).await;
    assert_refused(refused, "too_many_matches", "100");
    node.admin("PUT", &format!("/v1/admin/players/{}/ban", banned.player_id), json!({})).await;
    node.admin("DELETE", &format!("/v1/admin/players/{}", erased.player_id), Value::Null).await;
    node.publish(&SKIRMISH.replace("wolf", "hound")).await;
    assert_eq!(stack.count(WAITING).await, 4);

    stack.execute("DELETE FROM queue_passes").await;
    seat_of(&open_matches(&node, &ada, 1).await[0], &bob);
    assert_eq!(me(&node, &outdated).await.tickets, []);

    join(&node, &ada).await;
    let oldest = open_matches(&node, &full, 100).await.pop().unwrap();
    concede(&node, &oldest.match_id, &full).await;
    seat_of(&open_matches(&node, &ada, 2).await[0], &full);
}

#[tokio::test]
async fn matches_that_end_together_are_each_rated_once_and_so_is_a_forfeit_with_nobody_there() {
    let quick = "[queues.quick]\nruleset = 'duel'\npace = 'slow'\nclocks.turn_ms = 1000";
    let stack = stack_with("duel", quick);
    let [near, far] = [stack.node(), stack.node()];
    let [ada, others @ ..] = players::<5>(&near).await;
    for (made, other) in (1..).zip(&others[..3]) {
        join(&near, &ada).await;
        join(&far, other).await;
        open_matches(&near, &ada, made).await;
    }

    // No match is rated until all three have ended, and then both nodes may take them.
    let mut session = stack.sql().await;
    let mut blocker = session.begin().await.unwrap();
    sqlx::query("LOCK TABLE rating_times IN SHARE MODE").execute(&mut *blocker).await.unwrap();
    let open = open_matches(&near, &ada, 3).await;
    futures_util::future::join_all(open.iter().map(|it| concede(&far, &it.match_id, &ada))).await;
    blocker.rollback().await.unwrap();
    for player in [&ada, &others[3]] {
        join_with(&near, "quick", player, json!({})).await;
    }

    until_count(&stack, "SELECT count(rating_after) FROM match_seats", 8).await;
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    let standings = store.ratings_of(&[ada.player_id.parse().unwrap()]).await.unwrap();
    let counts =
        standings.iter().map(|it| (&it.queue[..], it.standing.matches, it.standing.abandoned));
    assert!(counts.eq([("post", 3, 0), ("quick", 1, 1)]), "{standings:?}");
    let changes =
        "SELECT rating_before, rating_after FROM match_seats s JOIN matches m ON m.id = match_id
                   WHERE player_id = $1::uuid AND queue = 'post' ORDER BY rating_before DESC";
    let changes: Vec<(f64, f64)> =
        sqlx::query_as(changes).bind(&ada.player_id).fetch_all(&mut session).await.unwrap();
    let mut rating = 1500.0;
    for (before, after) in changes {
        assert!(before == rating && after < before, "{rating}, then {before} to {after}");
        rating = after;
    }
    assert_eq!(standings[0].standing.rating.rating, rating);
}

#[tokio::test]
async fn the_wrong_way_in_an_old_client_and_an_old_database_are_refused_with_what_to_do() {
    let stack = stack_with("duel", "");
    restore_first_release(stack.postgres.url()).await;
    let node = stack.node();
    let ada = node.player().await;
    let ask = async |path: &str, body| node.post(&format!("/v1/queues/{path}"), &ada, body).await;
    assert_refused(ask("post/join", json!({})).await, "database_not_upgraded", "`carom upgrade`");
    assert_eq!(stack.json(&["upgrade"]).0, 0);

    let old_client = node.http("POST", "/v1/queues/post/join", &ada.token, json!({})).await;
    assert_refused(old_client, "update_required", "");
    assert_refused(ask("duel/join", json!({})).await, "forbidden", "/v1/queues/duel/socket");
    assert_refused(ask("duel/leave", Value::Null).await, "forbidden", "/v1/queues/duel/socket");
    assert_refused(ask("chess/join", json!({})).await, "not_found", "duel, post");
    assert_refused(
        ask("post/join", json!({"deck": {"hero": "nobody"}})).await,
        "bad_deck",
        "nobody",
    );
    let bye = Socket::queue(&node.url, "post", hello(&ada)).await.verdict().await.unwrap_err();
    assert_eq!(bye.reason(), ByeReason::Forbidden);
    assert!(bye.message.contains("POST /v1/queues/post/join"), "{bye:?}");
    assert_eq!(stack.count(WAITING).await, 0);
}

#[test]
fn settings_that_do_not_suit_a_queues_pace_are_named_before_the_node_starts() {
    let stack = Stack::with_settings(
        "[queues.a]\npace = 'lazy'\n[queues.b]\npace = 'slow'\npairing.latency_ms = 90\nclocks.grace_ms = 9000
         [queues.c]\npace = 'slow'\nclocks.turn_ms = 2592000001\n[queues.d]\nclocks.turn_ms = 86400000",
    );
    let output = stack.command(&["serve", "--listen", "127.0.0.1:0"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    for words in
        ["queues.a.pace", "`latency_ms` is only", "grace_ms", "2592000000", "queues.d.clocks"]
    {
        assert!(said.contains(words), "{words}: {said}");
    }
}
