//! The results that one seat of a slow match has missed, and how far its player has looked.
//!
//! A frame that was sent may never have been shown, as when a phone call suspends the app. So a revision
//! counts as **seen** only once the client has answered a ping that was sent after it.

use std::{collections::VecDeque, sync::Arc};

use carom_protocol as wire;

use crate::limits::{KEPT_RESULTS, MAX_MISSED_BYTES, MISSED_PAGE_BYTES};

/// The seat's view at one revision.
#[derive(Clone)]
pub(crate) struct ViewAt {
    pub revision: u32,
    pub view: Arc<wire::View>,
}

pub(crate) struct KeptResult {
    pub bytes: Box<[u8]>,
    pub view_hash: u32,
    pub extended_hash: Option<u32>,
}

pub(crate) struct MissedResults {
    /// The last of these is that of the committed revision.
    results: VecDeque<KeptResult>,
    /// The revision that the first of them follows.
    kept_from: u32,
    bytes: usize,
    /// Where a client with no view begins. It is fixed while a socket is open, since its Hello may be repeated.
    start: ViewAt,
    seen: Option<ViewAt>,
    /// The nonce of the last ping, and what the seat had been sent before it.
    unconfirmed: Option<(u64, ViewAt)>,
    /// The socket's last snapshot left results over.
    pub is_catching_up: bool,
}

impl MissedResults {
    pub fn new(start: ViewAt) -> Self {
        Self {
            results: VecDeque::new(),
            kept_from: start.revision,
            bytes: 0,
            start,
            seen: None,
            unconfirmed: None,
            is_catching_up: false,
        }
    }

    pub fn push(&mut self, result: KeptResult) {
        self.bytes += result.bytes.len();
        self.results.push_back(result);
        while self.bytes > MAX_MISSED_BYTES {
            self.drop_oldest();
        }
    }

    pub fn seen(&self) -> Option<u32> {
        self.seen.as_ref().map(|seen| seen.revision)
    }

    pub fn mark_seen(&mut self, seen: ViewAt) {
        self.seen = Some(seen);
    }

    pub fn handle_ping(&mut self, nonce: u64, sent: ViewAt) {
        self.unconfirmed = if self.is_catching_up { None } else { Some((nonce, sent)) };
    }

    pub fn handle_pong(&mut self, nonce: u64) {
        if let Some((_, sent)) = self.unconfirmed.take_if(|(asked, _)| *asked == nonce) {
            self.mark_seen(sent);
        }
    }

    /// The next client to come without a view begins at what has been seen. A few results before that stay,
    /// for a client that lost one.
    pub fn start_from_seen(&mut self) {
        if let Some(seen) = &self.seen {
            self.start = seen.clone();
        }
        while self.kept_from + KEPT_RESULTS < self.start.revision {
            self.drop_oldest();
        }
    }

    pub fn start(&self) -> &ViewAt {
        &self.start
    }

    /// One page of the results after `revision`, if they are all kept and there are any.
    pub fn page_after(&self, revision: u32) -> Option<Vec<&KeptResult>> {
        let skipped = revision.checked_sub(self.kept_from)? as usize;
        let (mut page, mut bytes) = (Vec::new(), 0);
        for result in self.results.iter().skip(skipped) {
            if bytes >= MISSED_PAGE_BYTES {
                break;
            }
            bytes += result.bytes.len();
            page.push(result);
        }
        (!page.is_empty()).then_some(page)
    }

    fn drop_oldest(&mut self) {
        let oldest = self.results.pop_front().expect("a result is kept for each later revision");
        self.bytes -= oldest.bytes.len();
        self.kept_from += 1;
    }
}
