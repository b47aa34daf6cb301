//! Dispatching a socket's frames, and answering those that never reach the log.

use carom_protocol::{self as wire, RefusalCode, SignalKind, client_frame::Kind};
use carom_rules::{Seat, Viewer};

use super::Referee;
use crate::{
    Frame, Incident, Output, SocketId, committed::SnapshotAsked, limits::MAX_SIGNAL_BYTES,
    refusal::Refusal, viewers::seat_of,
};

impl Referee {
    /// A frame from a socket that has joined. One from any other socket changes nothing.
    pub fn handle_frame(&mut self, socket: SocketId, frame: wire::ClientFrame, now: i64) {
        self.handle(now, |referee| {
            let sequence_id = match &frame.kind {
                Some(Kind::Command(command)) => command.sequence_id,
                _ => 0,
            };
            if let Err(refusal) = referee.take_frame(socket, frame) {
                referee.refuse(socket, sequence_id, refusal);
            }
        });
    }

    pub(super) fn refuse(&mut self, socket: SocketId, sequence_id: u32, refusal: Refusal) {
        let Refusal { code, limit, message } = refusal;
        if let Some(seat) = self.sockets.get_mut(socket).and_then(|it| seat_of(it.viewer)) {
            self.report(seat, Incident::Refused { sequence_id, code });
        }
        let bye = (code == RefusalCode::SequenceConflict)
            .then(|| wire::Bye::new(wire::ByeReason::SequenceConflict, message.clone()));
        let server_timestamp = self.time.now();
        self.outbox.send(
            socket,
            wire::Refused { sequence_id, code: code.into(), message, limit, server_timestamp },
        );
        if let Some(bye) = bye {
            self.close_socket(socket, bye);
        }
    }

    fn take_frame(&mut self, id: SocketId, frame: wire::ClientFrame) -> Result<(), Refusal> {
        let now = self.time.now();
        let Some(socket) = self.sockets.get_mut(id) else { return Ok(()) };
        let viewer = socket.viewer;
        self.links.handle_heard(id, now);
        socket.frame_rate.check("frames", now)?;
        if matches!(frame.kind, Some(Kind::Hello(_) | Kind::Resync(_))) {
            socket.snapshot_rate.check("snapshots", now)?;
        }
        match (frame.kind, seat_of(viewer)) {
            (Some(Kind::Pong(pong)), seat) => {
                self.links.handle_pong(id, seat, pong.nonce, now);
                if let Some(missed) = seat.and_then(|seat| self.committed.missed_mut(seat)) {
                    missed.handle_pong(pong.nonce);
                }
            }
            (Some(Kind::Hello(hello)), seat) => {
                self.send_opening(id, viewer, hello.since);
                if let Some(seat) = seat {
                    self.take_repeated_hello(id, seat, hello.since);
                }
            }
            (Some(Kind::Resync(resync)), seat) => {
                if let (Some(seat), revision @ 1..) = (seat, resync.mismatch_revision) {
                    self.report(seat, Incident::Mismatch { revision });
                }
                self.send_snapshot(
                    id,
                    viewer,
                    SnapshotAsked { since: resync.since, is_opening: false },
                );
            }
            (Some(Kind::Ready(_)), Some(seat)) if !self.presence.is_ready(seat) => {
                self.presence.mark_ready(seat);
            }
            (Some(Kind::Ready(_)), _) => self.outbox.send(id, self.status.clone()),
            (Some(Kind::Command(command)), Some(seat)) => self.take_command(id, seat, command)?,
            (Some(Kind::Signal(signal)), Some(seat)) => self.relay_signal(seat, signal)?,
            (Some(Kind::Preview(request)), Some(seat)) => {
                socket.preview_rate.check("previews", now)?;
                self.take_preview(id, seat, request);
            }
            (Some(Kind::Command(_) | Kind::Signal(_) | Kind::Preview(_)), None) => {
                return Err(Refusal::unexpected("A spectator can only watch."));
            }
            (Some(Kind::LeaveQueue(_)), _) => {
                return Err(Refusal::unexpected("This is not a queue's socket."));
            }
            (None, _) => {
                return Err(Refusal::unexpected("The frame is empty, or of an unknown kind."));
            }
        }
        Ok(())
    }

    /// Passes an emote or an offer of a rematch on to every other viewer.
    fn relay_signal(&mut self, seat: Seat, signal: wire::Signal) -> Result<(), Refusal> {
        self.signal_rates[seat].check("signals", self.time.now())?;
        if signal.text.len() > MAX_SIGNAL_BYTES as usize {
            let message = format!("A signal's text is at most {MAX_SIGNAL_BYTES} bytes.");
            return Err(Refusal::new(RefusalCode::TooLarge, MAX_SIGNAL_BYTES, message));
        }
        match signal.kind() {
            SignalKind::Unspecified => {
                return Err(Refusal::unexpected("The signal is of an unknown kind."));
            }
            SignalKind::Rematch if self.committed.outcome.is_none() => {
                return Err(Refusal::unexpected(
                    "A rematch can be offered once the match has ended.",
                ));
            }
            SignalKind::Rematch if !self.replaced_players.is_empty() => {
                return Err(Refusal::unexpected(
                    "There is no rematch once a bot has taken a player's seat.",
                ));
            }
            SignalKind::Rematch => {
                if self.presence.offer_rematch(seat) {
                    self.outbox.push(Output::Rematch);
                }
            }
            SignalKind::Emote => {}
        }
        let frame = Frame::from(wire::Signal { seat: seat.number(), ..signal });
        for (socket, viewer) in self.sockets.viewers() {
            if viewer != Viewer::Seat(seat) {
                self.outbox.send(socket, frame.clone());
            }
        }
        Ok(())
    }
}
