//! The limits at a node's door, and a node that is full.

use std::process::Stdio;

use carom_protocol::*;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{ClientRequestBuilder, Error, protocol::WebSocketConfig},
};

use crate::harness::*;

/// Opens a socket and says nothing, or gives the status that it was turned away with.
async fn open_silent(url: &str) -> Result<WebSocketStream<MaybeTlsStream<TcpStream>>, u16> {
    let url = format!("{}/v1/matches/none/socket", url.replacen("http", "ws", 1));
    let request = ClientRequestBuilder::new(url.parse().unwrap()).with_sub_protocol("carom.v1");
    let config = WebSocketConfig::default().read_buffer_size(1_024);
    match tokio_tungstenite::connect_async_with_config(request, Some(config), true).await {
        Ok((socket, _)) => Ok(socket),
        Err(Error::Http(response)) => Err(response.status().as_u16()),
        Err(error) => panic!("{error}"),
    }
}

/// Repeats a request until it is over a limit, and gives the sentence that says so.
async fn exceed(node: &Node, method: &str, path: &str, body: Value) -> String {
    eventually("it is turned away", async || {
        let (status, problem) = node.http(method, path, "", body.clone()).await;
        (status == 429).then(|| problem["detail"].as_str().unwrap().to_owned())
    })
    .await
}

fn against_a_bot(player: &Session) -> Value {
    json!({ "ruleset": "duel", "seats": [{ "player_id": player.player_id }, { "bot": "random" }] })
}

#[tokio::test]
async fn an_address_over_its_rate_is_told_the_limit_while_probes_the_studio_and_relays_pass() {
    let stack = Stack::start();
    let strict = ["--requests-per-address", "1", "--max-anonymous-sockets", "2"];
    let (owner, other) = (stack.node_with("127.0.0.1:0", &strict), stack.node());
    let (id, players) = owner.unhurried_duel().await;
    let (_north, _) = Socket::join(&owner.url, &id, &players[0]).await;

    let detail = exceed(&owner, "GET", "/v1/rulesets", Value::Null).await;
    assert_eq!(detail, "The limit is 1 requests a second from one address.");
    exceed(&owner, "POST", "/v1/admin/players", json!({})).await;
    for _ in 0..15 {
        assert_eq!(owner.get("/healthz", "").await.0, 200);
        owner.player().await;
        Socket::join(&other.url, &id, &players[1]).await;
    }
}

#[tokio::test]
async fn sign_ins_have_a_lower_rate_however_the_path_is_spelt() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--sign-ins-per-address", "1"]);

    let detail = exceed(&node, "POST", "/v1/%73essions", json!({})).await;
    assert_eq!(detail, "The limit is 1 sign-ins a second from one address.");
    assert_eq!(node.get("/v1/rulesets", "").await.0, 200);
    assert_eq!(node.metric(r#"carom_turned_away_total{limit="sign_ins"}"#).await, 1.0);
}

#[tokio::test]
async fn sockets_that_show_no_token_are_capped_and_those_that_have_do_not_count() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--max-anonymous-sockets", "2"]);
    let (id, players) = node.unhurried_duel().await;
    let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
    let (_south, _) = Socket::join(&node.url, &id, &players[1]).await;

    let mut silent = Vec::new();
    let status = eventually("one is turned away", async || {
        open_silent(&node.url).await.map(|socket| silent.push(socket)).err()
    })
    .await;
    assert_eq!(status, 429);
    north.act(1, EndTurn {});
    receive!(north, Planned);
    drop(silent);
    eventually("there is a place again", async || open_silent(&node.url).await.ok()).await;
}

#[tokio::test]
async fn a_body_that_never_ends_is_given_up_on() {
    let stack = Stack::start();
    let node = stack.node();
    let mut stream = TcpStream::connect(node.address()).await.unwrap();
    let request = "POST /v1/sessions HTTP/1.1\r\nHost: carom\r\nContent-Length: 100\r\n\r\n{";
    stream.write_all(request.as_bytes()).await.unwrap();

    let mut answer = String::new();
    tokio::time::timeout(PATIENCE, stream.read_to_string(&mut answer)).await.unwrap().unwrap();
    assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("within 10 s"), "{answer}");
}

#[tokio::test]
async fn a_full_node_turns_away_new_matches_and_goes_on_with_its_own_and_with_relays() {
    let stack = Stack::start();
    let full = stack.node_with("127.0.0.1:0", &["--max-matches", "1"]);
    let (id, players) = full.unhurried_duel().await;
    let (waiting, others) = full.unhurried_duel().await;
    let (mut north, _) = Socket::join(&full.url, &id, &players[0]).await;

    let new = against_a_bot(&full.player().await);
    assert_eq!(full.http("POST", "/v1/admin/matches", ADMIN_TOKEN, new).await.0, 503);
    let mut turned_away = Socket::hello(&full.url, &waiting, &others[0].token).await;
    let bye = receive!(turned_away, Bye);
    assert_eq!(
        (bye.reason(), &bye.message[..]),
        (ByeReason::Reconnect, "This node is full; try again.")
    );
    assert_eq!(full.metric(r#"carom_turned_away_total{limit="full"}"#).await, 2.0);
    assert_eq!(full.get("/readyz", "").await.0, 200);

    let (mut south, _) = Socket::join(&full.url, &id, &players[1]).await;
    north.act(1, EndTurn {});
    south.act(1, EndTurn {});
    assert_eq!(receive!(north, Update).result.unwrap().revision, 1);
    let roomy = stack.node();
    let _there = Socket::join(&roomy.url, &waiting, &others[0]).await;
    let _relayed = Socket::join(&full.url, &waiting, &others[1]).await;
    assert_eq!(full.metric("carom_relays").await, 1.0);
}

async fn node_with_600_files(stack: &Stack) -> (tokio::process::Child, String) {
    let serve = stack.command(&[]);
    let mut shell = tokio::process::Command::new("sh");
    let script = r#"ulimit -Sn 200 && ulimit -Hn 600 && exec "$0" serve --json --workers 1 --listen 127.0.0.1:0"#;
    shell.args(["-c", script]).arg(serve.get_program()).current_dir(stack.dir.path());
    shell.envs(serve.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut child =
        shell.stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    let said = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap();
    let said: Value = serde_json::from_str(&said.unwrap()).unwrap();
    (child, said["url"].as_str().unwrap().to_owned())
}

#[tokio::test]
async fn idle_http_connections_take_no_more_than_a_twentieth_of_the_open_files() {
    let stack = Stack::start();
    let (_child, url) = &node_with_600_files(&stack).await;
    // A socket is not one of them.
    let _socket = open_silent(url).await.unwrap();
    let mut kept = Vec::new();
    for _ in 0..40 {
        let mut stream = TcpStream::connect(url.trim_start_matches("http://")).await.unwrap();
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: carom\r\n\r\n").await.unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            head.push(stream.read_u8().await.unwrap().into());
        }
        assert!(head.starts_with("HTTP/1.1 200"), "{head}");
        kept.extend((!head.contains("connection: close")).then_some(stream));
    }
    assert_eq!(kept.len(), 30);
    assert!(open_silent(url).await.is_ok());
}

#[tokio::test]
async fn a_node_raises_its_limit_on_open_files_and_still_answers_when_its_sockets_have_all_theirs()
{
    let stack = Stack::start();
    let owner = stack.node();
    let new = against_a_bot(&owner.player().await);
    let (own, seated) = owner.unhurried_duel().await;
    let (_child, url) = &node_with_600_files(&stack).await;
    let _north = Socket::join(url, &own, &seated[0]).await;

    // A relayed seat stays for as long as the test takes, and holds two files. Of the 600, 60 are for
    // HTTP and 72 for the node itself, and 95% of the rest is 444.
    let mut sockets = Vec::new();
    while sockets.len() < 222 {
        let (id, players) = owner.unhurried_duel().await;
        let _claimed = Socket::join(&owner.url, &id, &players[0]).await;
        for player in &players {
            sockets.push(Socket::join(url, &id, player).await);
        }
    }
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let make = async || {
        let request = client.post(format!("{url}/v1/admin/matches")).bearer_auth(ADMIN_TOKEN);
        request.json(&new).send().await.unwrap().status().as_u16()
    };
    assert_eq!(make().await, 503);
    let crowd = join_all((0..300).map(|_| open_silent(url))).await;
    assert!(crowd.iter().all(|opened| matches!(opened, Err(503))));
    assert_eq!(client.get(format!("{url}/healthz")).send().await.unwrap().status(), 200);
    Socket::join(url, &own, &seated[1]).await;

    sockets.clear();
    eventually("it has room again", async || (make().await == 200).then_some(())).await;
}

/// Calls a route as a player behind a trusted proxy, and gives the status and the body.
async fn call_from(node: &Node, address: &str, player: &Session, path: &str) -> (u16, Value) {
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let url = format!("{}{path}", node.url);
    let request = match path {
        "/v1/matches" => client.post(url).json(&json!({ "ruleset": "duel", "bot": "random" })),
        _ => client.get(url),
    };
    let request = request.bearer_auth(&player.token).header("x-forwarded-for", address);
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

/// It is nearly full at four matches.
const SHARE_OF_TWO: [&str; 3] =
    ["--max-matches=5", "--unattended-matches-per-address=2", "--trusted-proxies=127.0.0.1"];

#[tokio::test]
async fn a_nearly_full_node_holds_an_address_to_its_share_of_matches_with_no_socket() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &SHARE_OF_TWO);
    let start = async |address| {
        let player = node.player().await;
        let (status, body) = call_from(&node, address, &player, "/v1/matches").await;
        (status, body, player)
    };
    let mut made = Vec::new();
    for _ in 0..4 {
        let (status, body, player) = start("127.0.0.1").await;
        assert_eq!(status, 200, "{body}");
        made.push((body["match_id"].as_str().unwrap().to_owned(), player));
    }

    let (status, problem, player) = start("127.0.0.1").await;
    let detail = problem["detail"].as_str().unwrap();
    assert!(status == 429 && detail.contains("2 matches with no socket open"), "{problem}");
    let bye = Socket::queue(&node.url, "duel", hello(&player)).await.verdict().await.unwrap_err();
    assert_eq!((bye.reason(), &bye.message[..]), (ByeReason::Reconnect, detail));
    assert_eq!(node.metric(r#"carom_turned_away_total{limit="unattended_matches"}"#).await, 2.0);
    assert_eq!(start("192.0.2.2").await.0, 200);

    let mut sockets = Vec::new();
    for (id, player) in &made[..3] {
        assert_eq!(start("127.0.0.1").await.0, 429);
        sockets.push(Socket::join(&node.url, id, player).await);
    }
    // The share now lets this request through, and it is refused for another reason.
    let again = async || call_from(&node, "127.0.0.1", &made[0].1, "/v1/matches").await.0;
    assert!(matches!(again().await, 409 | 503));
    sockets.clear();
    eventually("they count again", async || (again().await == 429).then_some(())).await;
}

#[tokio::test]
async fn a_match_that_another_node_made_counts_against_the_address_that_loads_it() {
    let stack = Stack::start();
    let (maker, node) = (stack.node(), stack.node_with("127.0.0.1:0", &SHARE_OF_TWO));
    let mut paths = Vec::new();
    let mut statuses = Vec::new();
    for address in ["192.0.2.1"; 5].into_iter().chain(["192.0.2.2"]) {
        let (id, [player, _]) = maker.unhurried_duel().await;
        let path = format!("/v1/matches/{id}/state");
        statuses.push(call_from(&node, address, &player, &path).await.0);
        paths.push((player, path));
    }

    assert_eq!(statuses, [200, 200, 200, 200, 429, 200]);
    assert_eq!(call_from(&node, "192.0.2.1", &paths[0].0, &paths[0].1).await.0, 200);
}
