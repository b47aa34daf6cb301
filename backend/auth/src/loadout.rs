//! A **loadout**: a deck that the studio's backend has signed for one player.

use carom_protocol as wire;
use jsonwebtoken::{Algorithm, DecodingKey};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use uuid::Uuid;

use crate::jwt;

/// The claims of a loadout, besides `sub` and `exp`.
#[derive(Deserialize)]
pub struct Loadout {
    pub ruleset: String,
    #[serde(deserialize_with = "message")]
    pub deck: wire::Deck,
    /// The metadata of the player's seat.
    #[serde(default, deserialize_with = "message")]
    pub metadata: wire::Metadata,
}

impl Loadout {
    pub(crate) fn verify(jwt: &str, player_id: Uuid, keys: &[DecodingKey]) -> Result<Self, String> {
        if keys.is_empty() {
            return Err("this server has no loadout_secrets".into());
        }
        let mut validation = jwt::strict(Algorithm::HS256);
        validation.set_required_spec_claims(&["exp", "sub"]);
        validation.sub = Some(player_id.to_string());
        jwt::verify(jwt, keys, &validation)
    }
}

/// Reads a claim in the way that a request's JSON body is read.
fn message<'de, D, M>(claim: D) -> Result<M, D::Error>
where
    D: Deserializer<'de>,
    M: prost::Message + Default + DeserializeOwned,
{
    let Some(json) = Option::<serde_json::Value>::deserialize(claim)? else {
        return Ok(M::default());
    };
    wire::Encoding::Json.decode(json.to_string().as_bytes()).map_err(serde::de::Error::custom)
}
