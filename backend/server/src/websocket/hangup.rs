//! Why a socket is over.

use carom_protocol::{Bye, ByeReason};

use crate::{limits::FLOOD_FRAMES_PER_SECOND, problem::Problem};

pub(crate) enum Hangup {
    /// The client has left, or cannot be written to.
    Gone,
    /// The node closes the socket, and says why.
    Bye(Bye),
    /// The client has sent far more than its rates allow.
    Flood,
}

impl Hangup {
    /// What the client is told, if it can be told anything.
    pub fn into_bye(self) -> Option<Bye> {
        match self {
            Self::Gone => None,
            Self::Bye(bye) => Some(bye),
            Self::Flood => {
                let message =
                    format!("The socket sent over {FLOOD_FRAMES_PER_SECOND} frames in a second.");
                Some(Bye {
                    figure: FLOOD_FRAMES_PER_SECOND,
                    ..Bye::new(ByeReason::Reconnect, message)
                })
            }
        }
    }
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
