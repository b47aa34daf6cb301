//! Ctrl-C and SIGTERM, for the commands that run until they are told to stop.

use std::io;

use tokio::signal::unix::{Signal, SignalKind, signal};

/// A listener for Ctrl-C and SIGTERM. Once it is made, those two signals no longer end the process
/// by themselves.
pub struct Interrupt([Signal; 2]);

impl Interrupt {
    pub fn listen() -> io::Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub async fn received(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}
