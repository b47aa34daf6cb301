//! Listing, telling and pruning.

use carom_protocol::{Command, Refused};

use super::*;

#[tokio::test]
async fn list_finds_matches_by_player_ruleset_time_and_outcome() {
    let stack = Stack::start();
    let node = stack.node();
    let ((old, players), (new, _), (live, _)) =
        (conceded(&node).await, conceded(&node).await, node.duel().await);
    let loser = &players[0].player_id;
    run_sql(&stack, &format!("UPDATE players SET name = E'Ada\\x1b[2J' WHERE id = '{loser}'"))
        .await;
    run_sql(
        &stack,
        &format!("UPDATE matches SET started_at = started_at - 3 * 86400000 WHERE id = '{old}'"),
    )
    .await;

    let (old, new, live) = (old.as_str(), new.as_str(), live.as_str());
    for (filters, found) in [
        (&[][..], &[live, new, old][..]),
        (&["--player", loser], &[old]),
        (&["--player", "aDA\x1b[2j", "--outcome", "lost"], &[old]),
        (&["--player", loser, "--outcome", "won"], &[]),
        (&["--player", "' OR true --"], &[]),
        (&["--ruleset", "duel", "--outcome", "conceded"], &[new, old]),
        (&["--ruleset", "chess"], &[]),
        (&["--outcome", "live"], &[live]),
        (&["--outcome", "draw"], &[]),
        (&["--started-after", "2d", "--outcome", "ended"], &[new]),
        (&["--started-before", "2d"], &[old]),
        (&["--limit", "1", "--cursor", live], &[new]),
    ] {
        let (code, page) = stack.json(&[&["audit", "list"], filters].concat());
        assert_eq!(
            (code, each(&page["matches"], "match_id").as_slice()),
            (0, found),
            "{filters:?}"
        );
        assert_eq!(page["next_cursor"], if filters.contains(&"--limit") { new } else { "" });
    }
    let (_, text) = told(&mut stack.command(&["audit", "list", "--player", loser]));
    assert!(text.contains("seat 1 won (conceded)") && text.contains(r#""Ada\u{1b}[2J""#), "{text}");
    assert_eq!(stack.json(&["audit", "list", "--outcome", "won"]).0, 2);

    let settings = format!("database_url = {:?}\nsecret = {SECRET:?}\n", stack.postgres.url());
    std::fs::write(stack.dir.path().join("data/carom.toml"), settings).unwrap();
    let mut from_folder = stack.command(&["audit", "verify", new, "--data", "data"]);
    assert_eq!(
        told(from_folder.env("DATABASE_URL", "another").env("CAROM_SECRET", "another")).0,
        0
    );
}

#[tokio::test]
async fn joins_drops_and_refusals_are_told_with_the_match_and_a_flood_is_bounded() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.duel().await;
    let (mut socket, _) = Socket::join(&node.url, &id, &players[1]).await;
    socket.send(Command { sequence_id: 1, client_timestamp: 5, ..Command::default() });
    let Refused { sequence_id: 1, .. } = receive!(socket, Refused) else { panic!() };
    for _ in 0..80 {
        socket.send(carom_protocol::ClientFrame::default());
        receive!(socket, Refused);
        // The same incident twice in one millisecond is one row.
        tokio::time::sleep(std::time::Duration::from_millis(2)).await;
    }
    drop(socket);

    let story = eventually("the drop is stored", async || {
        let (_, story) = stack.json(&["audit", "show", &id]);
        each(&story["incidents"], "kind").contains(&"dropped").then_some(story)
    })
    .await;
    let kinds = each(&story["incidents"], "kind");
    let count = |kind| kinds.iter().filter(|told| **told == kind).count();
    assert_eq!(["joined", "refused", "dropped"].map(count), [1, 50, 1]);
    let (_, text) = told(&mut stack.command(&["audit", "show", &id]));
    assert!(
        text.contains("seat 1 has command 1 refused, and not logged: its stamp was too far"),
        "{text}"
    );
}

#[tokio::test]
async fn play_goes_on_while_incidents_cannot_be_stored() {
    let stack = Stack::start();
    let node = stack.node();
    let mut lock = stack.sql().await;
    sqlx::raw_sql("BEGIN; LOCK TABLE match_incidents").execute(&mut lock).await.unwrap();

    conceded(&node).await;
    sqlx::raw_sql("COMMIT").execute(&mut lock).await.unwrap();

    let joins = "SELECT count(*) FROM match_incidents WHERE kind = 'joined'";
    eventually("both joins are stored", async || (stack.count(joins).await == 2).then_some(()))
        .await;
}

#[tokio::test]
async fn prune_deletes_whole_old_matches_and_nothing_else() {
    let stack = Stack::start();
    let node = stack.node();
    let ((old, _), (waiting, _), (new, _)) =
        (conceded(&node).await, conceded(&node).await, conceded(&node).await);
    let (live, _) = node.duel().await;
    let joins = "SELECT count(*) FROM match_incidents WHERE kind = 'joined'";
    eventually("the joins are stored", async || (stack.count(joins).await == 6).then_some(()))
        .await;
    drop(node);
    let aged = format!(
        "UPDATE matches SET started_at = 1, ended_at = ended_at * 0 + 2 WHERE id <> '{new}';
         DELETE FROM match_jobs; INSERT INTO match_jobs (match_id) VALUES ('{waiting}')"
    );
    run_sql(&stack, &aged).await;

    for (more, deleted, left) in [(&[][..], false, 4), (&["--yes"], true, 3)] {
        let (code, report) = stack.json(&[&["audit", "prune", "--before", "30d"], more].concat());
        let expected = serde_json::json!({ "deleted": deleted, "matches": 1, "entries": 9, "kept_for_jobs": 1 });
        assert_eq!(
            (code, report, stack.count("SELECT count(*) FROM matches").await),
            (0, expected, left)
        );
    }
    let (_, page) = stack.json(&["audit", "list"]);
    assert_eq!(each(&page["matches"], "match_id"), [&new, &live, &waiting]);
    assert_eq!(
        (stack.count("SELECT count(*) FROM match_log").await, stack.count(joins).await),
        (19, 4)
    );
    assert_eq!([&old, &new].map(|id| stack.json(&["audit", "verify", id]).0), [2, 0]);
}
