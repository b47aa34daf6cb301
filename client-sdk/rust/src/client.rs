//! One server's address, and the calls that need no player.

use carom_protocol::{Catalogue, RulesetList, Session, sign_in::Proof};

use crate::{Admin, Error, Player, http::Http};

/// How to reach a server, besides its address.
#[derive(Clone, Debug, Default)]
pub struct ClientOptions {
    /// The game's own build number. A ruleset may refuse builds that are too old.
    pub build: u32,
    /// Certificates to trust besides the system's, as PEM.
    pub root_certificate_pem: Option<Vec<u8>>,
}

/// A client of one server. Clones share their connections.
#[derive(Clone)]
pub struct Client {
    http: Http,
    build: u32,
    /// The tag that catalogues are asked for in, or empty.
    language: String,
}

impl Client {
    /// Makes a client for an `http://` or `https://` address, which may end in a path. It does not
    /// connect yet.
    pub fn new(url: &str) -> Result<Self, Error> {
        Self::with_options(url, &ClientOptions::default())
    }

    /// As [`Self::new`], with options.
    pub fn with_options(url: &str, options: &ClientOptions) -> Result<Self, Error> {
        let http = Http::new(url, options.root_certificate_pem.as_deref())?;
        Ok(Self { http, build: options.build, language: String::new() })
    }

    /// The same client, which asks for catalogues in a language such as `pt-BR`. It gets the nearest
    /// that a ruleset has, and `Catalogue.language` says which. An empty tag asks for none.
    pub fn with_language(&self, tag: &str) -> Self {
        Self { language: tag.into(), ..self.clone() }
    }

    /// Signs in with a random secret of 32 to 256 characters that is kept on the device. An empty
    /// name leaves the player's as it is.
    pub async fn sign_in_as_guest(&self, device_secret: &str, name: &str) -> Result<Player, Error> {
        Ok(self.resume(self.http.sign_in(Proof::DeviceSecret(device_secret.into()), name).await?))
    }

    /// Signs in with a token from the studio's identity provider.
    pub async fn sign_in_with_jwt(&self, jwt: &str, name: &str) -> Result<Player, Error> {
        Ok(self.resume(self.http.sign_in(Proof::Jwt(jwt.into()), name).await?))
    }

    /// Continues a stored session. A session with only its `token` works until that token expires.
    pub fn resume(&self, session: Session) -> Player {
        Player::new(self.http.clone(), self.build, session)
    }

    /// The admin routes, for the studio's own backend. The admin token never belongs in a game's
    /// build.
    pub fn admin(&self, admin_token: &str) -> Admin {
        Admin::new(self.http.clone(), admin_token)
    }

    /// The current version of each game.
    pub async fn rulesets(&self) -> Result<RulesetList, Error> {
        self.http.call(self.http.get(&["rulesets"])).await
    }

    /// The cards and arena of a ruleset, in the client's [language](Self::with_language). A catalogue
    /// never changes, so it can be cached by its hash and that language.
    pub async fn catalogue(&self, ruleset_hash: &str) -> Result<Catalogue, Error> {
        let request = || self.http.get(&["rulesets", ruleset_hash]);
        if self.language.is_empty() {
            return self.http.call(request()).await;
        }
        match self.http.call(request().query(&[("language", &self.language)])).await {
            // Release 0.1.0 refuses the query's key, and none of its rulesets has a language.
            Err(Error::Problem(problem)) if problem.code == "bad_request" => {
                let plain: Catalogue = self.http.call(request()).await?;
                if plain.languages.is_empty() { Ok(plain) } else { Err(Error::Problem(problem)) }
            }
            answer => answer,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_address_or_certificate_is_named_before_any_call() {
        let error = Client::new("localhost:7700").err();
        assert_eq!(error, Some(Error::BadUrl("localhost:7700".into())));

        let options = ClientOptions { root_certificate_pem: Some(b"hello".into()), build: 0 };
        let error = Client::with_options("https://games.example", &options).err().unwrap();
        assert!(error.to_string().contains("no PEM certificate"), "{error}");
    }
}
