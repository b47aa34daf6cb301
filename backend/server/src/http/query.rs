//! The part of an address that follows `?`.

use std::{fmt::Display, str::FromStr};

use actix_web::HttpRequest;
use url::form_urlencoded::parse;

use crate::problem::Problem;

/// The value of one key. A key that a form left empty counts as not given.
pub(crate) fn query<T>(request: &HttpRequest, key: &str) -> Result<Option<T>, Problem>
where
    T: FromStr<Err: Display>,
{
    let found = parse(request.query_string().as_bytes()).find(|(name, _)| name == key);
    let Some((_, text)) = found.filter(|(_, text)| !text.is_empty()) else { return Ok(None) };
    let unreadable = |error| Problem::bad_request(format!("{key} cannot be {text:?}: {error}."));
    text.parse().map(Some).map_err(unreadable)
}

/// Refuses a key that the route does not take, since a misspelt filter would list everything.
pub(crate) fn check_query_keys(request: &HttpRequest, known: &[&str]) -> Result<(), Problem> {
    let mut seen = Vec::new();
    for (key, _) in parse(request.query_string().as_bytes()) {
        if !known.contains(&&*key) {
            let takes = if known.is_empty() { "none".into() } else { known.join(", ") };
            let detail = format!("There is no query key {key:?}; this route takes {takes}.");
            return Err(Problem::bad_request(detail));
        }
        if seen.contains(&key) {
            return Err(Problem::bad_request(format!("The query gives {key} twice.")));
        }
        seen.push(key);
    }
    Ok(())
}
