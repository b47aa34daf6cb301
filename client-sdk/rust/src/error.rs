//! Why a call failed.

use carom_protocol::Problem;

/// Why a call failed. A socket never fails this way: it reconnects, or ends with a `Closed` event.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server's address is not an `http://` or `https://` URL.
    #[error("{0:?} is not a server's address, such as http://127.0.0.1:7700")]
    BadUrl(String),
    /// The extra root certificate cannot be used.
    #[error("the root certificate cannot be used: {0}")]
    BadCertificate(String),
    /// A token or a key has a character that no HTTP header can carry.
    #[error("a token or key holds a character that HTTP cannot carry, such as a line break")]
    BadHeader,
    /// No answer came. The request may have taken effect.
    #[error("no answer from {url}: {cause}")]
    Unreachable { url: String, cause: String },
    /// The server, or a proxy in front of it, refused the call.
    #[error("{} {}: {}", .0.status, .0.title, .0.detail)]
    Problem(Problem),
    /// The answer was not the message that the route returns.
    #[error("the answer from {url} is not Carom's: {cause}")]
    BadAnswer { url: String, cause: String },
    /// The server is of release 0.1.0, which would have made a live match. Nothing was made.
    #[error("the server is too old for slow matches: it needs a release after 0.1.0")]
    NoSlowPace,
    /// The server is of release 0.1.0, which would have ignored the format. Nothing was made.
    #[error("the server is too old for formats: it needs a release after 0.1.0")]
    NoFormats,
}

impl Error {
    /// Whether the same call may succeed in a moment.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable { .. } => true,
            Self::Problem(problem) => matches!(problem.status, 408 | 429 | 500..),
            _ => false,
        }
    }
}
