//! Turns stored bytes into a [`Ruleset`], or says why they are not one.

mod validate;
mod validate_formats;
mod validate_frame;
mod validate_languages;
mod validate_seats;

use prost::Message;

use crate::{
    DeckError, Format, Meter, Ruleset,
    compiled::Compiled,
    engine::ENGINE_VERSION,
    limits::{MAX_LOAD_WORK, MAX_RULESET_BYTES},
};

/// Why bytes cannot be loaded. [`Self::Newer`] means that a later release may load them, and every
/// other error means that they are damaged.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(
        "the ruleset needs engine version {0}, and this release of Carom has version \
         {ENGINE_VERSION}; install a later release"
    )]
    Newer(u32),
    #[error("the ruleset has {0} bytes, and the limit is {MAX_RULESET_BYTES}")]
    TooLarge(usize),
    #[error("this is not a compiled ruleset: {0}")]
    Garbled(#[from] prost::DecodeError),
    #[error("the ruleset is not valid: {0}")]
    Invalid(&'static str),
    #[error("the arena or a body is not valid: {0}")]
    Physics(#[from] carom_physics::LimitError),
    #[error("the starter deck `{name}` is not allowed: {cause}")]
    StarterDeck { name: String, cause: DeckError },
}

/// The one field of a compiled ruleset that every release can read.
#[derive(Message)]
struct Header {
    #[prost(uint32, tag = "1")]
    format: u32,
}

impl Ruleset {
    /// Decodes and checks what the compiler wrote. No bytes can cause a panic, either here or in a
    /// match under the ruleset.
    pub fn load(bytes: Vec<u8>) -> Result<Self, LoadError> {
        // The version comes first, since a later release may have other limits and other fields.
        if let Ok(Header { format }) = Header::decode(bytes.as_slice())
            && format > ENGINE_VERSION
        {
            return Err(LoadError::Newer(format));
        }
        if bytes.len() > MAX_RULESET_BYTES {
            return Err(LoadError::TooLarge(bytes.len()));
        }
        let compiled = Compiled::decode(bytes.as_slice())?;
        validate::validate(&compiled)?;
        let ruleset = Self::from_validated(bytes, compiled);
        // All else takes time in proportion to the bytes. A deck whose condition is not reached here
        // is still checked when a match is made with it.
        let meter = Meter::new(MAX_LOAD_WORK);
        for deck in &ruleset.catalogue().starter_decks {
            ruleset
                .check_listed_deck(Format::NONE, deck, &meter)
                .map_err(|cause| LoadError::StarterDeck { name: deck.name.clone(), cause })?;
        }
        Ok(ruleset)
    }
}
