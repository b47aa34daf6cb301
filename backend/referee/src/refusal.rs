//! Why a frame is turned away before it reaches the log.

use carom_protocol::RefusalCode;

#[derive(Debug)]
pub(crate) struct Refusal {
    pub code: RefusalCode,
    /// The limit that the frame broke, or 0.
    pub limit: u32,
    pub message: String,
}

impl Refusal {
    pub fn new(code: RefusalCode, limit: u32, message: impl Into<String>) -> Self {
        Self { code, limit, message: message.into() }
    }

    pub fn unexpected(message: &str) -> Self {
        Self::new(RefusalCode::UnexpectedFrame, 0, message)
    }
}
