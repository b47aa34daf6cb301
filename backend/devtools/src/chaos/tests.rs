use std::{iter::from_fn, net::Ipv4Addr};

use carom_protocol::{ClientFrame, Command, Encoding, Pong, client_frame::Kind};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::{accept_async, connect_async};

use super::*;

const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// Sends the numbers below 2,000, one every 10 ms, and gives each arrival's number and delay.
fn arrivals(faults: Faults) -> Vec<(u64, u64)> {
    let counts = Counts::default();
    let mut injector = FaultInjector::new(&faults, &counts, Dice::new(faults.seed, 0), true);
    let mut arrived = Vec::new();
    for now_ms in 0..21_000 {
        if now_ms % 10 == 0 && now_ms < 20_000 {
            injector.admit(now_ms, Message::text((now_ms / 10).to_string()));
        }
        for frame in from_fn(|| injector.release(now_ms)) {
            let number: u64 = frame.to_text().unwrap().parse().unwrap();
            arrived.push((number, now_ms - 10 * number));
        }
    }
    arrived
}

#[test]
fn each_fault_strikes_about_as_often_as_asked() {
    let calm = Faults::default();
    assert!((1_750..1_850).contains(&arrivals(Faults { drop: 0.1, ..calm }).len()));
    assert!((2_150..2_250).contains(&arrivals(Faults { duplicate: 0.1, ..calm }).len()));
    assert!(arrivals(Faults { drop: 1.0, ..calm }).is_empty());

    let shuffled = arrivals(Faults { reorder: 0.1, ..calm });
    let swaps = shuffled.windows(2).filter(|pair| pair[0].0 > pair[1].0).count();
    assert!(shuffled.len() == 2_000 && (140..230).contains(&swaps), "{swaps}");
}

#[test]
fn delay_and_jitter_keep_the_order() {
    let arrived = arrivals(Faults { delay_ms: 100, jitter_ms: 50, ..Faults::default() });
    let delays = arrived.iter().map(|(_, delay_ms)| *delay_ms);

    assert!(arrived.iter().map(|(number, _)| *number).eq(0..2_000));
    assert!((100..115).contains(&delays.clone().min().unwrap()));
    assert_eq!(delays.max(), Some(150));
}

#[test]
fn a_seed_repeats_its_faults() {
    let faults = Faults { drop: 0.2, reorder: 0.2, jitter_ms: 30, seed: 7, ..Faults::default() };
    assert_eq!(arrivals(faults), arrivals(faults));
    assert_ne!(arrivals(faults), arrivals(Faults { seed: 8, ..faults }));
}

async fn proxy_before_a_listener(faults: Faults) -> (Proxy, TcpListener) {
    let listener = TcpListener::bind(ANY_PORT).await.unwrap();
    let upstream = format!("http://{}", listener.local_addr().unwrap());
    (Proxy::start(ANY_PORT, &upstream, faults).await.unwrap(), listener)
}

#[tokio::test]
async fn only_commands_are_tampered_with_in_either_encoding_and_last_words_arrive() {
    let faults = Faults { tamper: 1.0, delay_ms: 20, ..Faults::default() };
    let (proxy, listener) = proxy_before_a_listener(faults).await;
    let command =
        Command { sequence_id: 1, client_timestamp: 5_000, turn: 3, ..Command::default() };
    let (text, binary) = (Encoding::Json, Encoding::Protobuf);
    let frame = ClientFrame::from(command.clone());
    let pong = Message::binary(binary.encode(&ClientFrame::from(Pong { nonce: 9 })));

    let accepting = async { accept_async(listener.accept().await.unwrap().0).await.unwrap() };
    let connecting = connect_async(proxy.url().replace("http", "ws"));
    let (mut server, client) = tokio::join!(accepting, connecting);
    let mut client = client.unwrap().0;
    client.send(Message::text(String::from_utf8(text.encode(&frame)).unwrap())).await.unwrap();
    client.send(Message::binary(binary.encode(&frame))).await.unwrap();
    client.send(pong.clone()).await.unwrap();
    drop(client);

    for encoding in [text, binary] {
        let bytes = server.next().await.unwrap().unwrap().into_data();
        let Some(Kind::Command(got)) = encoding.decode::<ClientFrame>(&bytes).unwrap().kind else {
            panic!("not a command");
        };
        assert!((got.sequence_id > 1_000) != (got.client_timestamp != 5_000), "{got:?}");
        assert_eq!(got.turn, command.turn);
    }
    assert_eq!(server.next().await.unwrap().unwrap(), pong);
}

#[tokio::test]
async fn a_socket_is_cut_with_no_goodbye() {
    let faults = Faults { cut_every_ms: 50, ..Faults::default() };
    let (proxy, listener) = proxy_before_a_listener(faults).await;
    let accepting = async { accept_async(listener.accept().await.unwrap().0).await.unwrap() };
    let (_server, client) =
        tokio::join!(accepting, connect_async(proxy.url().replace("http", "ws")));

    client.unwrap().0.next().await.unwrap().unwrap_err();
    assert_eq!(proxy.counts().cuts.load(Relaxed), 1);
}

#[tokio::test]
async fn plain_http_passes_through_a_network_that_loses_every_frame() {
    let (proxy, listener) =
        proxy_before_a_listener(Faults { drop: 1.0, ..Faults::default() }).await;
    let mut client = TcpStream::connect(proxy.address).await.unwrap();
    let head = "POST /v1/sessions HTTP/1.1\r\nContent-Length: 2\r\n";
    client.write_all(format!("{head}Connection: keep-alive\r\n\r\n{{}}").as_bytes()).await.unwrap();

    let wanted = format!("{head}Connection: close\r\n\r\n{{}}");
    let (mut server, mut request) = (listener.accept().await.unwrap().0, vec![0; wanted.len()]);
    server.read_exact(&mut request).await.unwrap();
    assert_eq!(request, wanted.as_bytes());
    server.write_all(b"HTTP/1.1 200 OK\r\n\r\nhello").await.unwrap();
    drop(server);

    let mut response = String::new();
    client.read_to_string(&mut response).await.unwrap();
    assert_eq!(response, "HTTP/1.1 200 OK\r\n\r\nhello");
}
