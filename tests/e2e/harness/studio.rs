//! A stand-in for the studio's own server, which publishes keys and receives webhooks.

use std::sync::{Arc, Mutex};

use reqwest::header::{HeaderMap, HeaderName};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpSocket, TcpStream},
};

#[derive(Clone)]
pub struct Request {
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// What it was answered with.
    pub status: u16,
}

#[derive(Default)]
struct Workspace {
    answer: (u16, String),
    /// More lines of the answer's head, each with its line break before it.
    extra_head: String,
    requests: Vec<Request>,
}

pub struct Studio {
    pub url: String,
    /// While it is down: the port is ours, and refuses connections.
    silent: Option<TcpSocket>,
    desk: Arc<Mutex<Workspace>>,
}

impl Studio {
    pub fn down() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}/carom", socket.local_addr().unwrap());
        Self { url, silent: Some(socket), desk: Arc::default() }
    }

    /// Comes up if it is down, and answers every request so from now on.
    pub fn answer(&mut self, status: u16, body: impl ToString) {
        self.answer_fully(status, String::new(), body.to_string());
    }

    pub fn answer_with_header(&mut self, status: u16, header: &str) {
        self.answer_fully(status, format!("\r\n{header}"), String::new());
    }

    fn answer_fully(&mut self, status: u16, extra_head: String, body: String) {
        let mut desk = self.desk.lock().unwrap();
        (desk.answer, desk.extra_head) = ((status, body), extra_head);
        if let Some(socket) = self.silent.take() {
            let (listener, desk) = (socket.listen(128).unwrap(), self.desk.clone());
            tokio::spawn(async move {
                while let Ok((stream, _)) = listener.accept().await {
                    tokio::spawn(serve(stream, desk.clone()));
                }
            });
        }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.desk.lock().unwrap().requests.clone()
    }
}

async fn serve(stream: TcpStream, desk: Arc<Mutex<Workspace>>) -> Option<()> {
    let mut lines = BufReader::new(stream).lines();
    lines.next_line().await.ok()??;
    let mut headers = HeaderMap::new();
    while let Some((name, value)) = lines.next_line().await.ok()??.split_once(": ") {
        headers.insert(name.parse::<HeaderName>().ok()?, value.parse().ok()?);
    }
    let length = headers.get("content-length").and_then(|value| value.to_str().ok()?.parse().ok());
    let (mut stream, mut body) = (lines.into_inner(), vec![0; length.unwrap_or(0)]);
    stream.read_exact(&mut body).await.ok()?;

    let (status, text) = desk.lock().unwrap().answer.clone();
    desk.lock().unwrap().requests.push(Request { headers, body, status });
    let head = format!("HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}", text.len());
    let extra_head = desk.lock().unwrap().extra_head.clone();
    stream.write_all(format!("{head}{extra_head}\r\n\r\n{text}").as_bytes()).await.ok()
}
