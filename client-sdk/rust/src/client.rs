//! One server's address, and the calls that need no player.

use std::{sync::Arc, time::Duration};

use carom_protocol::{Catalogue, Encoding, Problem, RulesetList, Session, SignIn, sign_in::Proof};
use prost::Message;
use reqwest::{
    Method, RequestBuilder, StatusCode,
    header::{ACCEPT, CONTENT_TYPE},
    redirect::Policy,
};
use url::Url;

use crate::{
    Admin, Error, Player,
    limits::{HTTP_IDLE_MS, HTTP_MS, MESSAGE_BYTES},
    tls,
};

const PROTOBUF: &str = Encoding::Protobuf.media_type();

/// How to reach a server, besides its address.
#[derive(Clone, Debug, Default)]
pub struct ClientOptions {
    /// The game's own build number, which a ruleset may find too low.
    pub build: u32,
    /// Certificates to trust besides the system's, as PEM.
    pub root_certificate_pem: Option<Vec<u8>>,
}

/// A way to one server. Clones share their connections.
#[derive(Clone)]
pub struct Client {
    base: Arc<Url>,
    http: reqwest::Client,
    pub(crate) tls: Arc<rustls::ClientConfig>,
    pub(crate) build: u32,
}

impl Client {
    /// For an `http://` or `https://` address, which may end in a path. It does not connect yet.
    pub fn new(url: &str) -> Result<Self, Error> {
        Self::with_options(url, &ClientOptions::default())
    }

    /// As [`Self::new`], with options.
    pub fn with_options(url: &str, options: &ClientOptions) -> Result<Self, Error> {
        let base = Url::parse(url)
            .ok()
            .filter(|base| matches!(base.scheme(), "http" | "https"))
            .ok_or_else(|| Error::BadUrl(url.to_owned()))?;
        let tls = tls::config(base.scheme() == "https", options.root_certificate_pem.as_deref())?;
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone())
            .timeout(Duration::from_millis(HTTP_MS))
            .pool_idle_timeout(Duration::from_millis(HTTP_IDLE_MS))
            .redirect(Policy::none())
            // Sockets go straight to the server, so calls take the same way.
            .no_proxy()
            .build()
            .map_err(|error| Error::BadCertificate(error.to_string()))?;
        Ok(Self { base: Arc::new(base), http, tls: Arc::new(tls), build: options.build })
    }

    /// Signs in with a random secret of 32 to 256 characters that is kept on the device. An empty
    /// name leaves the player's as it is.
    pub async fn sign_in_as_guest(&self, device_secret: &str, name: &str) -> Result<Player, Error> {
        Ok(self.resume(self.session(Proof::DeviceSecret(device_secret.into()), name).await?))
    }

    /// Signs in with a token from the studio's identity provider.
    pub async fn sign_in_with_jwt(&self, jwt: &str, name: &str) -> Result<Player, Error> {
        Ok(self.resume(self.session(Proof::Jwt(jwt.into()), name).await?))
    }

    /// Carries on with a stored session. Its `token` alone will do until that expires.
    pub fn resume(&self, session: Session) -> Player {
        Player::new(self.clone(), session)
    }

    /// For the studio's own backend. The admin token never belongs in a game's build.
    pub fn admin(&self, admin_token: &str) -> Admin {
        Admin::new(self.clone(), admin_token)
    }

    /// The current version of each game.
    pub async fn rulesets(&self) -> Result<RulesetList, Error> {
        self.call(self.get(&["rulesets"])).await
    }

    /// The cards and arena of a ruleset. It never changes, so keep it.
    pub async fn catalogue(&self, ruleset_hash: &str) -> Result<Catalogue, Error> {
        self.call(self.get(&["rulesets", ruleset_hash])).await
    }

    pub(crate) async fn session(&self, proof: Proof, name: &str) -> Result<Session, Error> {
        self.call(self.post(&["sessions"], &SignIn { proof: Some(proof), name: name.into() })).await
    }

    pub(crate) fn socket_url(&self, route: &[&str]) -> Url {
        let mut url = self.url(route);
        let scheme = if url.scheme() == "https" { "wss" } else { "ws" };
        url.set_scheme(scheme).expect("http and ws are both special schemes");
        url
    }

    pub(crate) fn get(&self, route: &[&str]) -> RequestBuilder {
        self.http.request(Method::GET, self.url(route))
    }

    pub(crate) fn delete(&self, route: &[&str]) -> RequestBuilder {
        self.http.request(Method::DELETE, self.url(route))
    }

    pub(crate) fn post(&self, route: &[&str], body: &impl Message) -> RequestBuilder {
        let request = self.http.request(Method::POST, self.url(route));
        request.header(CONTENT_TYPE, PROTOBUF).body(body.encode_to_vec())
    }

    pub(crate) async fn call<M: Message + Default>(
        &self,
        request: RequestBuilder,
    ) -> Result<M, Error> {
        let request = request.header(ACCEPT, PROTOBUF).build().map_err(|_| Error::BadHeader)?;
        let url = request.url().clone();
        let unreachable = |error| Error::Unreachable { url: url.to_string(), cause: root(&error) };
        let bad_answer = |cause| Error::BadAnswer { url: url.to_string(), cause };

        let mut response = self.http.execute(request).await.map_err(unreachable)?;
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
            M::decode(body.as_slice()).map_err(|error| bad_answer(error.to_string()))
        } else {
            Err(bad_answer(format!("its type is {}", media_type.unwrap_or("not given"))))
        }
    }

    /// Each part is escaped, so that no name can reach another route.
    fn url(&self, route: &[&str]) -> Url {
        let mut url = Url::clone(&self.base);
        // The library would drop these two, and the rest would close ranks.
        let parts = route.iter().map(|part| if matches!(*part, "." | "..") { "%" } else { part });
        url.path_segments_mut().expect("http has paths").pop_if_empty().push("v1").extend(parts);
        url
    }
}

/// Carom's own problem, or one made from the page of a proxy that stands before it.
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
fn root(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_part_of_the_path() {
        let client = Client::new("https://games.example/carom/").unwrap();
        let url = |name| client.socket_url(&["queues", name, "socket"]).to_string();

        assert_eq!(url("a/b?c#d"), "wss://games.example/carom/v1/queues/a%2Fb%3Fc%23d/socket");
        assert_eq!(url(".."), "wss://games.example/carom/v1/queues/%25/socket");
    }

    #[test]
    fn a_bad_address_or_certificate_is_named_before_any_call() {
        let error = Client::new("localhost:7700").err();
        assert_eq!(error, Some(Error::BadUrl("localhost:7700".into())));

        let options = ClientOptions { root_certificate_pem: Some(b"hello".into()), build: 0 };
        let error = Client::with_options("https://games.example", &options).err().unwrap();
        assert!(error.to_string().contains("no PEM certificate"), "{error}");
    }

    #[test]
    fn a_proxys_error_page_is_a_transient_problem() {
        let error = Error::Problem(problem(StatusCode::BAD_GATEWAY, false, b"<h1>No server</h1>"));
        assert_eq!(error.to_string(), "502 Bad Gateway: <h1>No server</h1>");
        assert!(error.is_transient());
    }
}
