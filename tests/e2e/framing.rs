//! What RFC 6455 lets a client or a proxy do to a socket.

use carom_protocol::{server_frame::Kind, *};
use futures_util::{SinkExt, StreamExt};
use prost::Message as _;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message,
        protocol::{
            Role,
            frame::{
                Frame,
                coding::{Data, OpCode},
            },
        },
    },
};

use crate::harness::*;

fn piece(kind: Data, bytes: &[u8], is_last: bool) -> Message {
    Message::Frame(Frame::message(bytes.to_vec(), OpCode::Data(kind), is_last))
}

/// Sends a handshake with `behind` in the same packet, and gives the head of the answer.
async fn shake(node: &Node, id: &str, headers: &str, behind: &[u8]) -> (String, TcpStream) {
    let request = format!(
        "GET /v1/matches/{id}/socket HTTP/1.1\r\nHost: carom\r\nConnection: keep-alive, Upgrade\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n{headers}\r\n\r\n"
    );
    let mut stream = TcpStream::connect(node.address()).await.unwrap();
    stream.write_all(&[request.as_bytes(), behind].concat()).await.unwrap();
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(stream.read_u8().await.unwrap().into());
    }
    (head, stream)
}

async fn open(node: &Node, id: &str, behind: &[u8]) -> WebSocketStream<TcpStream> {
    let headers = "Upgrade: WebSocket\r\nSec-WebSocket-Protocol: chat, carom.v1";
    let (head, stream) = shake(node, id, headers, behind).await;
    // The RFC's own example.
    assert!(head.starts_with("HTTP/1.1 101") && head.contains("s3pPLMBiTxaQ9kYGzzhZRbK+xOo="));
    WebSocketStream::from_raw_socket(stream, Role::Client, None).await
}

async fn next(socket: &mut WebSocketStream<TcpStream>) -> Kind {
    ServerFrame::decode(socket.next().await.unwrap().unwrap().into_data()).unwrap().kind.unwrap()
}

#[tokio::test]
async fn a_message_may_come_in_pieces_with_a_ping_between_them_or_right_behind_the_handshake() {
    let stack = Stack::start();
    let node = stack.node();
    let (id, players) = node.unhurried_duel().await;
    let hello = ClientFrame::from(Hello { token: players[0].token.clone(), ..Hello::default() });
    let hello = hello.encode_to_vec();

    let mut socket = open(&node, &id, &[]).await;
    socket.send(piece(Data::Binary, &hello[..5], false)).await.unwrap();
    socket.send(Message::Ping("there?".into())).await.unwrap();
    assert_eq!(socket.next().await.unwrap().unwrap(), Message::Pong("there?".into()));
    socket.send(piece(Data::Continue, &hello[5..9], false)).await.unwrap();
    socket.send(piece(Data::Continue, &hello[9..], true)).await.unwrap();
    assert!(matches!(next(&mut socket).await, Kind::Config(_)));

    let mut framed = Vec::new();
    let mut frame = Frame::message(hello, OpCode::Data(Data::Binary), true);
    frame.header_mut().mask = Some([1, 2, 3, 4]);
    frame.format(&mut framed).unwrap();
    assert!(matches!(next(&mut open(&node, &id, &framed).await).await, Kind::Config(_)));
}

#[tokio::test]
async fn frames_that_are_too_large_too_many_or_out_of_place_get_a_reason_and_a_clean_close() {
    let stack = Stack::start();
    let node = stack.node();
    let first = || piece(Data::Binary, &[0; 20_000], false);
    for (messages, names) in [
        (vec![first(), piece(Data::Continue, &[0; 20_000], false), first()], "32768 bytes"),
        (vec![first(), Message::binary(vec![0])], "already started"),
        (vec![piece(Data::Continue, &[0], true)], "not started"),
        (vec![Message::Pong(vec![0; 125].into()); 1_001], "No Hello came within 131072 bytes"),
    ] {
        let mut socket = open(&node, "any", &[]).await;
        for message in messages {
            socket.send(message).await.unwrap();
        }
        let Kind::Bye(bye) = next(&mut socket).await else { panic!("no Bye came") };
        assert!(bye.reason() == ByeReason::BadFrame && bye.message.contains(names), "{bye:?}");
        assert!(socket.next().await.unwrap().unwrap().is_close());
        assert!(socket.next().await.is_none());
    }
}

#[tokio::test]
async fn a_handshake_that_is_turned_down_is_told_why_and_holds_no_socket() {
    let stack = Stack::start();
    let node = stack.node();
    for (headers, names) in [
        ("Upgrade: websocket\r\nSec-WebSocket-Protocol: chat", "carom.v1.json"),
        ("Upgrade: websocket, h2c\r\nSec-WebSocket-Protocol: carom.v1", "Upgrade header"),
    ] {
        let (head, mut stream) = shake(&node, "any", headers, &[]).await;
        stream.shutdown().await.unwrap();
        let mut body = String::new();
        stream.read_to_string(&mut body).await.unwrap();
        assert!(head.starts_with("HTTP/1.1 400") && body.contains(names), "{head}{body}");
    }
    assert_eq!(node.metric("carom_sockets").await, 0.0);
}
