//! HTTP calls to one server: its routes' URLs, protobuf bodies, and errors.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use carom_protocol::{Encoding, Level, Problem, RulesetList, Session, SignIn, sign_in::Proof};
use prost::Message;
use reqwest::{
    Method, RequestBuilder, StatusCode,
    header::{ACCEPT, CONTENT_TYPE},
    redirect::Policy,
};
use url::Url;

use crate::{
    Error,
    limits::{HTTP_IDLE_MS, HTTP_MS, MESSAGE_BYTES},
    tls,
};

const PROTOBUF: &str = Encoding::Protobuf.media_type();

/// One server's address, and the connections to it, which clones share.
#[derive(Clone)]
pub(crate) struct Http {
    base: Arc<Url>,
    client: reqwest::Client,
    pub(crate) tls: Arc<rustls::ClientConfig>,
    /// Whether the last call that succeeded named level 2 or later, as every release after 0.1.0 does.
    knows_level_2: Arc<AtomicBool>,
}

impl Http {
    pub(crate) fn new(url: &str, root_certificate_pem: Option<&[u8]>) -> Result<Self, Error> {
        let base = Url::parse(url)
            .ok()
            .filter(|base| matches!(base.scheme(), "http" | "https"))
            .ok_or_else(|| Error::BadUrl(url.to_owned()))?;
        let tls = tls::config(base.scheme() == "https", root_certificate_pem)?;
        let client = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone())
            .timeout(Duration::from_millis(HTTP_MS))
            .pool_idle_timeout(Duration::from_millis(HTTP_IDLE_MS))
            .redirect(Policy::none())
            // Sockets use no proxy, so HTTP calls use none either.
            .no_proxy()
            .build()
            .map_err(|error| Error::BadCertificate(error.to_string()))?;
        Ok(Self { base: Arc::new(base), client, tls: Arc::new(tls), knows_level_2: Arc::default() })
    }

    pub(crate) async fn sign_in(&self, proof: Proof, name: &str) -> Result<Session, Error> {
        self.call(self.post(&["sessions"], &SignIn { proof: Some(proof), name: name.into() })).await
    }

    pub(crate) fn knows_level_2(&self) -> bool {
        self.knows_level_2.load(Relaxed)
    }

    /// Fails if the server would drop this `pace` or `format` from a request, and so make another
    /// kind of match than was asked for.
    pub(crate) async fn check_terms(&self, pace: &str, format: &str) -> Result<(), Error> {
        let too_old = match (pace, format) {
            ("slow", _) => Error::NoSlowPace,
            (_, "") => return Ok(()),
            _ => Error::NoFormats,
        };
        if !self.knows_level_2() {
            self.call::<RulesetList>(self.get(&["rulesets"])).await?;
        }
        if self.knows_level_2() { Ok(()) } else { Err(too_old) }
    }

    pub(crate) fn socket_url(&self, route: &[&str]) -> Url {
        let mut url = self.url(route);
        let scheme = if url.scheme() == "https" { "wss" } else { "ws" };
        url.set_scheme(scheme).expect("http and ws are both special schemes");
        url
    }

    pub(crate) fn get(&self, route: &[&str]) -> RequestBuilder {
        self.client.request(Method::GET, self.url(route))
    }

    pub(crate) fn delete(&self, route: &[&str]) -> RequestBuilder {
        self.client.request(Method::DELETE, self.url(route))
    }

    pub(crate) fn post(&self, route: &[&str], body: &impl Message) -> RequestBuilder {
        let request = self.client.request(Method::POST, self.url(route));
        request.header(CONTENT_TYPE, PROTOBUF).body(body.encode_to_vec())
    }

    pub(crate) async fn call<M: Message + Default>(
        &self,
        request: RequestBuilder,
    ) -> Result<M, Error> {
        let request = request.header(Level::HEADER, Level::NEWEST.to_string());
        let request = request.header(ACCEPT, PROTOBUF).build().map_err(|_| Error::BadHeader)?;
        let url = request.url().clone();
        let unreachable =
            |error| Error::Unreachable { url: url.to_string(), cause: root_cause(&error) };
        let bad_answer = |cause| Error::BadAnswer { url: url.to_string(), cause };

        let mut response = self.client.execute(request).await.map_err(unreachable)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
            if body.len() + chunk.len() > MESSAGE_BYTES {
                return Err(bad_answer(format!("it is over {MESSAGE_BYTES} bytes")));
            }
            body.extend_from_slice(&chunk);
        }
        let media_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let is_protobuf = media_type.is_some_and(|name| name.starts_with(PROTOBUF));
        if !response.status().is_success() {
            Err(Error::Problem(problem(response.status(), is_protobuf, &body)))
        } else if is_protobuf {
            let named = response.headers().get(Level::HEADER).and_then(|value| value.to_str().ok());
            let level = named.and_then(Level::answer_header).unwrap_or(Level::FIRST);
            self.knows_level_2.store(level >= Level::FOR_SLOW_PACE, Relaxed);
            M::decode(body.as_slice()).map_err(|error| bad_answer(error.to_string()))
        } else {
            Err(bad_answer(format!("its type is {}", media_type.unwrap_or("not given"))))
        }
    }

    /// The URL of a route. Each part is escaped, so that no name can reach another route.
    fn url(&self, route: &[&str]) -> Url {
        let mut url = Url::clone(&self.base);
        // The `url` crate would drop `.` and `..`, which would shift the later parts into another
        // route.
        let parts = route.iter().map(|part| if matches!(*part, "." | "..") { "%" } else { part });
        url.path_segments_mut().expect("http has paths").pop_if_empty().push("v1").extend(parts);
        url
    }
}

/// The problem in an error response: Carom's own, or one made from the error page of a proxy in
/// front of it.
fn problem(status: StatusCode, is_protobuf: bool, body: &[u8]) -> Problem {
    let encoding = if is_protobuf { Encoding::Protobuf } else { Encoding::Json };
    let problem = encoding.decode(body).unwrap_or_else(|_| Problem {
        title: status.canonical_reason().unwrap_or_default().into(),
        detail: String::from_utf8_lossy(&body[..body.len().min(200)]).into(),
        ..Problem::default()
    });
    Problem { status: status.as_u16().into(), ..problem }
}

/// The innermost cause, such as "Connection refused": the outer ones only repeat the request.
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader, Write},
        net::TcpListener,
    };

    use super::*;

    #[test]
    fn a_name_stays_one_part_of_the_path() {
        let http = Http::new("https://games.example/carom/", None).unwrap();
        let url = |name| http.socket_url(&["queues", name, "socket"]).to_string();

        assert_eq!(url("a/b?c#d"), "wss://games.example/carom/v1/queues/a%2Fb%3Fc%23d/socket");
        assert_eq!(url(".."), "wss://games.example/carom/v1/queues/%25/socket");
    }

    #[tokio::test]
    async fn a_server_that_names_no_level_is_not_asked_for_a_slow_match() {
        for (level, verdict) in [("", Err(Error::NoSlowPace)), ("Carom-Level: 2\r\n", Ok(()))] {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let url = format!("http://{}", listener.local_addr().unwrap());
            let server = std::thread::spawn(move || {
                let (stream, _) = listener.accept().unwrap();
                BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
                let head = format!("Content-Type: {PROTOBUF}\r\nContent-Length: 0\r\n{level}");
                write!(&stream, "HTTP/1.1 200 OK\r\n{head}\r\n").unwrap();
            });

            assert_eq!(Http::new(&url, None).unwrap().check_terms("slow", "").await, verdict);
            server.join().unwrap();
        }
    }

    #[test]
    fn a_proxys_error_page_is_a_transient_problem() {
        let error = Error::Problem(problem(StatusCode::BAD_GATEWAY, false, b"<h1>No server</h1>"));
        assert_eq!(error.to_string(), "502 Bad Gateway: <h1>No server</h1>");
        assert!(error.is_transient());
    }
}
