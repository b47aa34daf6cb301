//! Answering previews. A seat has one worked out at a time, and a few that wait behind it.

use std::collections::VecDeque;

use carom_protocol as wire;
use carom_rules::Seat;

use super::Referee;
use crate::{
    Computed, Frame, JobKind, SocketId, job::Product, limits::MAX_WAITING_PREVIEWS, rules_work,
};

/// A seat has this only while a job has one of its previews.
pub(super) struct PreviewLine {
    /// The socket that asked for the preview that the job has.
    asker: SocketId,
    waiting: VecDeque<(SocketId, wire::PreviewRequest)>,
}

impl PreviewLine {
    /// A request that differs from a waiting one only in its aim is part of a drag, and replaces it.
    fn push(&mut self, socket: SocketId, request: wire::PreviewRequest) {
        let unaimed =
            |it: &wire::PreviewRequest| it.play.map(|play| wire::Play { aim: None, ..play });
        self.waiting.retain(|(_, waiting)| unaimed(waiting) != unaimed(&request));
        if self.waiting.len() == MAX_WAITING_PREVIEWS {
            self.waiting.pop_front();
        }
        self.waiting.push_back((socket, request));
    }
}

impl Referee {
    pub(super) fn take_preview(
        &mut self,
        socket: SocketId,
        seat: Seat,
        request: wire::PreviewRequest,
    ) {
        if let Some(line) = &mut self.preview_lines[seat] {
            return line.push(socket, request);
        }
        let prompt = self.committed.prompt(seat);
        let computed = self.attempt(JobKind::Preview, move |rules, flow, meter| {
            let preview =
                rules_work::preview(rules, flow.state().engine(), &prompt, &request, meter)?;
            Some(Product::Preview { seat, frame: preview.into() })
        });
        if let Some(Computed(Product::Preview { frame, .. })) = computed {
            self.outbox.send(socket, frame);
        } else {
            let line = PreviewLine { asker: socket, waiting: VecDeque::new() };
            self.preview_lines[seat] = Some(Box::new(line));
        }
    }

    /// Sends what a job has worked out, and goes on with the requests of the seat's present socket.
    pub(super) fn finish_preview(&mut self, seat: Seat, frame: Frame) {
        let line = self.preview_lines[seat].take().expect("a job comes back once");
        let present = self.presence.socket(seat);
        if present == Some(line.asker) {
            self.outbox.send(line.asker, frame);
        }
        for (socket, request) in line.waiting {
            if present == Some(socket) {
                self.take_preview(socket, seat, request);
            }
        }
    }
}
