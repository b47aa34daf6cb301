//! Checking the ids and texts that a caller gives.

use uuid::Uuid;

use super::Problem;
use crate::limits::MAX_NAME_CHARS;

pub(crate) fn parse_id(what: &str, text: &str) -> Result<Uuid, Problem> {
    text.parse().map_err(|_| Problem::bad_request(format!("The {what} {text:?} is not a UUID.")))
}

pub(crate) fn check_name(name: &str) -> Result<&str, Problem> {
    check_text("name", name, MAX_NAME_CHARS)
}

pub(crate) fn check_text<'a>(
    what: &str,
    text: &'a str,
    most_chars: usize,
) -> Result<&'a str, Problem> {
    if text.chars().count() > most_chars || text.chars().any(char::is_control) {
        let detail =
            format!("A {what} has at most {most_chars} characters, and no control characters.");
        return Err(Problem::bad_request(detail));
    }
    Ok(text)
}
