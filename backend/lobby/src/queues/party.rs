//! Checking the party that a player says they wait with.

use carom_store::TicketParty;

use super::seating::Seating;
use crate::{error::LobbyError, limits::PARTY_CODE_CHARS};

/// The party with this code and size. A party of one is a player alone.
pub(super) fn party_of(code: &str, size: u32) -> Result<Option<TicketParty>, LobbyError> {
    if code.is_empty() && size <= 1 {
        return Ok(None);
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if !PARTY_CODE_CHARS.contains(&code.len()) || !code.bytes().all(is_plain) {
        let (fewest, most) = PARTY_CODE_CHARS.into_inner();
        return Err(LobbyError::BadField(format!(
            "A party's code is {fewest} to {most} letters, digits, - and _."
        )));
    }
    match size {
        0 => Err(LobbyError::BadField("A party needs a party_size beside its code.".into())),
        1 => Ok(None),
        _ => Ok(Some(TicketParty { code: code.to_owned(), size })),
    }
}

pub(super) fn check_room(party: &TicketParty, seating: &Seating) -> Result<(), LobbyError> {
    if party.size as usize <= seating.largest_team() {
        return Ok(());
    }
    let sizes: Vec<String> = seating.team_sizes().iter().map(usize::to_string).collect();
    let shape = match sizes.len() {
        1 => format!("one team of {}", sizes[0]),
        _ => sizes.join(" against "),
    };
    Err(LobbyError::PartyTooLarge { size: party.size, shape })
}
