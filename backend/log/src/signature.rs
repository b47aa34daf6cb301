//! The signature in an end entry. Whoever can write to the database can forge a chain, but cannot
//! forge the signature.

use std::{fmt, str::FromStr};

use ed25519_dalek::{Signature, Signer as _, SigningKey, VerifyingKey};
use prost::Message;

use crate::{Chain, Entry, Kind, payload::End};

const KEY_ID_BYTES: usize = 8;
const TRAILER_BYTES: usize = KEY_ID_BYTES + Signature::BYTE_SIZE;

/// Signs end entries.
pub struct Signer(SigningKey);

impl Signer {
    /// A signer whose key is derived from `CAROM_SECRET`.
    pub fn from_secret(secret: &str) -> Self {
        let key = blake3::derive_key("carom log signature v1", secret.as_bytes());
        Self(SigningKey::from_bytes(&key))
    }

    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    /// Signs the chain that `entry` would have with its present payload, and appends the key's id
    /// and the signature to that payload.
    pub(crate) fn seal(&self, entry: &mut Entry, previous: &Chain) {
        let signature = self.0.sign(&entry.chain_after(previous));
        entry.payload.extend(self.public_key().id());
        entry.payload.extend(signature.to_bytes());
    }
}

/// An Ed25519 public key, written as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a public key is 64 hex digits, as a node prints it on start")]
pub struct KeyError;

impl PublicKey {
    fn id(&self) -> [u8; KEY_ID_BYTES] {
        std::array::from_fn(|index| self.0.as_bytes()[index])
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&hex::encode(self.0.as_bytes()))
    }
}

impl FromStr for PublicKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| KeyError)?;
        VerifyingKey::from_bytes(&bytes).map(Self).map_err(|_| KeyError)
    }
}

/// The keys that an audit trusts. They come from settings, never from the database.
#[derive(Clone, Debug, Default)]
pub struct Keyring(pub Vec<PublicKey>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SignatureError {
    #[error("the end entry has no signature")]
    Missing,
    #[error("the signature is by a key that is not trusted, which starts with {0}")]
    UnknownKey(String),
    #[error("the signature does not match the log")]
    Wrong,
}

impl Keyring {
    /// Checks the signature of an end entry that follows the chain `previous`.
    pub fn verify(&self, end: &Entry, previous: &Chain) -> Result<(), SignatureError> {
        let (signed, trailer) = end.split_trailer().ok_or(SignatureError::Missing)?;
        let (id, signature) = trailer.split_at(KEY_ID_BYTES);
        let key = self.0.iter().find(|key| key.id() == id);
        let key = key.ok_or_else(|| SignatureError::UnknownKey(hex::encode(id)))?;
        let signature = Signature::from_slice(signature).map_err(|_| SignatureError::Wrong)?;
        key.0
            .verify_strict(&end.chain_with(previous, signed), &signature)
            .map_err(|_| SignatureError::Wrong)
    }
}

impl Entry {
    /// The payload of an end entry. This does not check its signature.
    pub fn end(&self) -> Option<End> {
        End::decode(self.split_trailer()?.0).ok()
    }

    /// The start of the public key that an end entry names as its signer's, in hex.
    pub fn key_id(&self) -> Option<String> {
        Some(hex::encode(&self.split_trailer()?.1[..KEY_ID_BYTES]))
    }

    fn split_trailer(&self) -> Option<(&[u8], &[u8])> {
        let at = self.payload.len().checked_sub(TRAILER_BYTES)?;
        (self.kind == Kind::End).then(|| self.payload.split_at(at))
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::{Head, Journal};

    const PREVIOUS: Chain = [3; 32];

    fn signed_by(secret: &str) -> Entry {
        let mut journal = Journal::after(Uuid::nil(), Head { seq: 4, chain: PREVIOUS });
        journal.end(1_000, &End { turns: 7, ..End::default() }, &Signer::from_secret(secret));
        journal.take().unwrap().entries.remove(0)
    }

    fn trusting(secret: &str) -> Keyring {
        let text = Signer::from_secret(secret).public_key().to_string();
        Keyring(vec![text.parse().unwrap()])
    }

    #[test]
    fn an_end_verifies_with_the_public_key_alone() {
        let end = signed_by("ours");

        assert_eq!(trusting("ours").verify(&end, &PREVIOUS), Ok(()));
        assert_eq!(end.end().unwrap().turns, 7);
    }

    #[test]
    fn the_signature_covers_the_log_before_it_and_the_end_itself() {
        let (keys, mut end) = (trusting("ours"), signed_by("ours"));
        assert_eq!(keys.verify(&end, &[4; 32]), Err(SignatureError::Wrong));

        end.payload[3] ^= 1;
        assert_eq!(keys.verify(&end, &PREVIOUS), Err(SignatureError::Wrong));
    }

    #[test]
    fn another_secret_is_not_trusted() {
        let verdict = trusting("ours").verify(&signed_by("theirs"), &PREVIOUS);
        assert!(matches!(verdict, Err(SignatureError::UnknownKey(_))));
    }
}
