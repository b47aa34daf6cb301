//! `/metrics` counts what happened, and has all that the alerts, the dashboard and the manual name.

use carom_protocol::*;

use crate::harness::*;

#[tokio::test]
async fn a_turn_shows_in_the_metrics() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
    north.act(1, EndTurn {});
    south.act(1, EndTurn {});
    receive!(north, Update);
    north.send(Resync { since: None, mismatch_revision: 1 });
    north.send(LeaveQueue {});
    north.act(2, Concede {});
    receive!(north, Update);

    let expected = [
        ("carom_ack_seconds_count", 6.0),
        ("carom_result_seconds_count", 2.0),
        // Two arrivals, three commands, two steps and the end.
        ("carom_commit_entries_sum", 8.0),
        ("carom_mismatches_total", 1.0),
        (r#"carom_matches_ended_total{reason="conceded"}"#, 1.0),
        (r#"carom_matches_ended_total{reason="rules"}"#, 0.0),
        ("carom_matches", 1.0),
        ("carom_sockets", 2.0),
        ("carom_anonymous_sockets", 0.0),
        ("carom_ready", 1.0),
    ];
    for (series, value) in expected {
        eventually(series, async || (node.metric(series).await == value).then_some(())).await;
    }
    // Each command went twice, and a first send that came late was refused for its stamp.
    let twice =
        node.metric("carom_resends_total").await + node.metric("carom_refusals_total").await;
    assert_eq!(twice, 4.0);
    assert!(node.metric("carom_commit_seconds_sum").await > 0.0);
    assert!(node.metric("process_cpu_seconds_total").await > 0.0);
}

fn metric_names(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    words.filter(|word| word.starts_with("carom_") || word.starts_with("process_"))
}

#[tokio::test]
async fn alerts_and_charts_name_only_real_metrics_and_the_manual_names_them_all() {
    let stack = Stack::start();
    let page = stack.node().metrics().await;
    let samples = page.lines().filter(|line| !line.starts_with('#'));
    let served: Vec<&str> = samples.flat_map(metric_names).collect();

    let watchers =
        [include_str!("../../ops/alerts.yaml"), include_str!("../../ops/dashboard.json")];
    for name in watchers.into_iter().flat_map(metric_names) {
        assert!(served.contains(&name), "no node serves {name}");
    }
    let manual: Vec<&str> = metric_names(include_str!("../../docs/production.md")).collect();
    for name in served {
        let family = ["_bucket", "_sum", "_count"].iter().find_map(|end| name.strip_suffix(end));
        assert!(manual.contains(&family.unwrap_or(name)), "the manual leaves out {name}");
    }
}
