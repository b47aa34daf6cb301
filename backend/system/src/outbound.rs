//! The HTTP client for the two URLs that an operator may give: a key set's and the webhook's.

use crate::limits::OUTBOUND_TIMEOUT;

/// The client follows no redirect, so a request goes only where the settings say.
pub fn client(url: &str) -> reqwest::Result<reqwest::Client> {
    let builder = reqwest::Client::builder()
        .user_agent(concat!("carom/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .timeout(OUTBOUND_TIMEOUT);
    // Plain HTTP must work on a host that has no root certificates.
    if url.starts_with("http://") { builder.tls_certs_only([]) } else { builder }.build()
}

/// Says so if a setting is no URL for this client. The URL is not quoted, since it may hold a password.
pub fn url_fault(name: &str, url: &str) -> Option<String> {
    let is_http = url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    (!is_http).then(|| format!("{name} is not a URL that starts with https:// or http://"))
}

/// The innermost cause, such as "Connection refused". The outer ones would quote the URL.
pub fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |link| link.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}
