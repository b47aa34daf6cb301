//! Checking the texts that describe a player.

use crate::{error::AuthError, limits::MAX_NAME_CHARS};

pub(crate) fn check_name(name: &str) -> Result<(), AuthError> {
    check_text("name", name, MAX_NAME_CHARS)
}

/// Refuses a text that is too long or has control characters. `what` names it in the error.
pub fn check_text(what: &str, text: &str, max_chars: usize) -> Result<(), AuthError> {
    if text.chars().count() > max_chars || text.chars().any(char::is_control) {
        return Err(AuthError::BadField(format!(
            "A {what} has at most {max_chars} characters, and no control characters."
        )));
    }
    Ok(())
}
