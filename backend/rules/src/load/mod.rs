//! Turns stored bytes into a [`Ruleset`], or says why they are not one.

mod validate;

use prost::Message;

use crate::{
    DeckError, Ruleset,
    compiled::{Compiled, FORMAT},
    limits::MAX_RULESET_BYTES,
};

/// Why bytes are not a ruleset.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("the ruleset has {0} bytes, and the limit is {MAX_RULESET_BYTES}")]
    TooLarge(usize),
    #[error("this is not a compiled ruleset: {0}")]
    Garbled(#[from] prost::DecodeError),
    #[error("the ruleset is in format {0}, and this build of Carom reads format {FORMAT}")]
    UnknownFormat(u32),
    #[error("the ruleset is not valid: {0}")]
    Invalid(&'static str),
    #[error("the arena or a body is not valid: {0}")]
    Physics(#[from] carom_physics::LimitError),
    #[error("the starter deck `{name}` is not allowed: {cause}")]
    StarterDeck { name: String, cause: DeckError },
}

impl Ruleset {
    /// Decodes and checks what the compiler wrote. No bytes can cause a panic, either here or in a
    /// match under the ruleset.
    pub fn load(bytes: Vec<u8>) -> Result<Self, LoadError> {
        if bytes.len() > MAX_RULESET_BYTES {
            return Err(LoadError::TooLarge(bytes.len()));
        }
        let compiled = Compiled::decode(bytes.as_slice())?;
        validate::validate(&compiled)?;
        let ruleset = Self::from_validated(bytes, compiled);
        for deck in &ruleset.catalogue().starter_decks {
            ruleset
                .check_listed_deck(deck)
                .map_err(|cause| LoadError::StarterDeck { name: deck.name.clone(), cause })?;
        }
        Ok(ruleset)
    }
}
