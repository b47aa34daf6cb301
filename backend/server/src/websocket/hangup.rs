//! Why a socket is over.

use carom_protocol::Bye;

use crate::problem::Problem;

pub(crate) enum Hangup {
    /// The client has left, or cannot be written to.
    Gone,
    /// The node closes the socket, and says why.
    Bye(Bye),
}

impl From<Bye> for Hangup {
    fn from(bye: Bye) -> Self {
        Self::Bye(bye)
    }
}

impl From<Problem> for Hangup {
    fn from(problem: Problem) -> Self {
        Self::Bye(problem.into())
    }
}
