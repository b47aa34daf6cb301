//! The Rust SDK's own I/O against a real node: TLS, renewal, and pings that need no game.

use std::sync::Arc;

use carom_devtools::bots::{self, Forget, Plan};
use carom_protocol::{
    ByeReason, Clocks, Concede, EndReason, NewMatch, Play, RejectionCode, Session, SignalKind,
};
use carom_sdk::{Client, ClientOptions, Error, Event, Match};
use rustls::{ServerConfig, crypto::CryptoProvider, pki_types::PrivateKeyDer};
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tokio_rustls::TlsAcceptor;

use crate::harness::*;

async fn until<T>(game: &mut Match, pick: impl Fn(Event) -> Option<T>) -> T {
    loop {
        let event = timeout(PATIENCE, game.next()).await.unwrap().expect("the client stopped");
        if let Some(found) = pick(event) {
            return found;
        }
    }
}

async fn until_joined(game: &mut Match) {
    until(game, |event| matches!(event, Event::Joined { .. }).then_some(())).await;
}

/// Ends TLS before a node, as a load balancer would. Gives its address and its certificate.
async fn tls_before(node: &Node) -> (String, Vec<u8>) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    let provider = CryptoProvider::get_default().unwrap().clone();
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![made.cert.der().clone()], key).unwrap();
    let (acceptor, upstream) = (TlsAcceptor::from(Arc::new(config)), node.address());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (acceptor, upstream) = (acceptor.clone(), upstream.clone());
            tokio::spawn(async move {
                let mut server = TcpStream::connect(upstream).await?;
                client.set_nodelay(true).and(server.set_nodelay(true))?;
                copy_bidirectional(&mut acceptor.accept(client).await?, &mut server).await
            });
        }
    });
    (url, made.cert.pem().into_bytes())
}

#[tokio::test]
async fn a_match_is_played_over_tls_but_only_with_a_trusted_certificate() {
    let stack = Stack::start();
    let node = stack.node();
    let (url, pem) = tls_before(&node).await;

    let refusal =
        Client::new(&url).unwrap().admin(ADMIN_TOKEN).create_player("").await.unwrap_err();
    assert!(refusal.to_string().contains("certificate"), "{refusal}");

    let client = ClientOptions { root_certificate_pem: Some(pem), build: 0 };
    let plan = Plan { client, forget: Forget::Every(3), ..Plan::new(&url, ADMIN_TOKEN) };
    let summary = bots::run(plan, |_| {}).await.unwrap().summary;
    assert!(summary.finished == 1 && summary.reconnects > 0, "{summary:?}");
}

#[tokio::test]
async fn a_token_that_expires_mid_match_is_renewed_and_one_that_cannot_be_is_reported() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &["--token-lifetime-s", "3"]);
    let (match_id, [session, _]) = node.duel().await;
    let bare = node.client().resume(Session { token: session.token.clone(), ..Session::default() });
    let (player, caller) = (node.client().resume(session.clone()), node.client().resume(session));
    let mut game = player.join(&match_id);
    until_joined(&mut game).await;
    let token = player.session().token;

    let expired =
        |error| matches!(error, Error::Problem(problem) if problem.code == "token_expired");
    let probe = node.client().resume(Session { token: token.clone(), ..Session::default() });
    eventually("the token expires", async || probe.me().await.is_err_and(expired).then_some(()))
        .await;
    assert_eq!(caller.me().await.unwrap().match_id, match_id);
    let closed = |event| if let Event::Closed(bye) = event { Some(bye) } else { None };
    assert_eq!(until(&mut bare.join(&match_id), closed).await.reason(), ByeReason::BadToken);

    game.suspend();
    game.resume();
    game.submit(Concede {});
    let ended = |event| if let Event::Ended(outcome) = event { Some(outcome) } else { None };
    assert_eq!(until(&mut game, ended).await.reason(), EndReason::Conceded);
    assert_ne!(player.session().token, token);
}

#[tokio::test]
async fn pings_are_answered_while_the_game_takes_no_events() {
    let stack = Stack::start();
    let node = stack.node();
    let (match_id, [session, _]) = node.duel().await;
    let faults = carom_devtools::chaos::Faults { delay_ms: 20, ..Default::default() };
    let any_port = "127.0.0.1:0".parse().unwrap();
    let proxy = carom_devtools::chaos::Proxy::start(any_port, &node.url, faults).await.unwrap();
    let game = Client::new(&proxy.url()).unwrap().resume(session).join(&match_id);

    // Only the server measures this, and only from pongs.
    let rtt_ms =
        eventually("it is measured", async || Some(game.rtt_ms()).filter(|ms| *ms > 0)).await;
    assert!(rtt_ms >= 38, "{rtt_ms}");
    assert_eq!(game.scene().config, None);
}

#[tokio::test]
async fn a_game_lists_rulesets_signals_previews_and_watches() {
    let stack = Stack::start();
    let node = stack.node();
    let long = Some(600_000);
    let clocks = Some(Clocks { turn_ms: Some(0), ready_ms: long, ..Clocks::default() });
    let new =
        NewMatch { ruleset: "duel".into(), clocks, allow_spectators: true, ..NewMatch::default() };
    let (match_id, sessions) = node.match_of(new).await;
    let [mut north, mut south] = sessions.map(|own| node.client().resume(own).join(&match_id));
    let mut stand = node.client().resume(node.player().await).watch(&match_id);
    for game in [&mut north, &mut south, &mut stand] {
        until_joined(game).await;
    }
    assert_eq!([&north, &south, &stand].map(|game| game.scene().seat), [Some(0), Some(1), None]);

    let offered = node.client().rulesets().await.unwrap().rulesets;
    let duel = offered.iter().find(|ruleset| ruleset.name == "duel").unwrap();
    assert_eq!(duel.hash, north.scene().config.as_ref().unwrap().ruleset_hash);

    assert!(south.signal(SignalKind::Emote, "wave"));
    let signal = |event| if let Event::Signal(signal) = event { Some(signal) } else { None };
    let heard = until(&mut north, signal).await;
    assert_eq!((heard.seat, &heard.text[..]), (1, "wave"));

    let asked = north.preview(Play { entity: u32::MAX, ..Play::default() });
    let preview = |event| if let Event::Preview(preview) = event { Some(preview) } else { None };
    let answer = until(&mut north, preview).await;
    assert!(Some(answer.id) == asked && answer.why_not() != RejectionCode::Unspecified);
}
