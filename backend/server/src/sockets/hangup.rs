//! Why a socket is over.

use carom_protocol::Bye;

pub(crate) enum Hangup {
    /// The client has left, or cannot be written to.
    Gone,
    /// We close it, and say why.
    Bye(Bye),
}

impl<T: Into<Bye>> From<T> for Hangup {
    fn from(bye: T) -> Self {
        Self::Bye(bye.into())
    }
}
