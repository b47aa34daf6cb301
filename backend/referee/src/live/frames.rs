//! Sorting a socket's frames, and answering those that never reach the log.

use carom_protocol::{self as wire, RefusalCode, SignalKind, client_frame::Kind};
use carom_rules::{Seat, Viewer};

use super::{Incident, Output, Referee, SocketId};
use crate::{
    Frame,
    limits::{
        FRAMES_PER_SECOND, MAX_SIGNAL_BYTES, PREVIEWS_PER_SECOND, SIGNALS_PER_SECOND,
        SNAPSHOTS_PER_SECOND,
    },
    shown::seat_of,
};

/// Why a frame is turned away.
pub(super) struct Refusal {
    pub code: RefusalCode,
    pub limit: u32,
    pub message: String,
}

impl Refusal {
    pub fn new(code: RefusalCode, limit: u32, message: impl Into<String>) -> Self {
        Self { code, limit, message: message.into() }
    }

    fn unexpected(message: &str) -> Self {
        Self::new(RefusalCode::UnexpectedFrame, 0, message)
    }
}

fn within_rate(admitted: bool, limit: u32, what: &str) -> Result<(), Refusal> {
    if admitted {
        return Ok(());
    }
    Err(Refusal::new(
        RefusalCode::RateLimited,
        limit,
        format!("The limit is {limit} {what} a second."),
    ))
}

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
        if let Some(seat) = self.sockets.get(&socket).and_then(|socket| seat_of(socket.viewer)) {
            self.note(seat, Incident::Refused { sequence_id, code });
        }
        let bye = (code == RefusalCode::SequenceConflict)
            .then(|| wire::Bye::new(wire::ByeReason::SequenceConflict, message.clone()));
        let server_timestamp = self.now;
        self.send(
            socket,
            wire::Refused { sequence_id, code: code.into(), message, limit, server_timestamp },
        );
        if let Some(bye) = bye {
            self.dismiss(socket, bye);
        }
    }

    fn take_frame(&mut self, id: SocketId, frame: wire::ClientFrame) -> Result<(), Refusal> {
        let now = self.now;
        let Some(socket) = self.sockets.get_mut(&id) else { return Ok(()) };
        let viewer = socket.viewer;
        socket.link.handle_heard(now);
        within_rate(socket.frames.admit(FRAMES_PER_SECOND, now), FRAMES_PER_SECOND, "frames")?;
        if matches!(frame.kind, Some(Kind::Hello(_) | Kind::Resync(_))) {
            within_rate(
                socket.snapshots.admit(SNAPSHOTS_PER_SECOND, now),
                SNAPSHOTS_PER_SECOND,
                "snapshots",
            )?;
        }
        match (frame.kind, seat_of(viewer)) {
            (Some(Kind::Pong(pong)), seat) => {
                socket.link.handle_pong(pong.nonce, now);
                let measured = socket.link.allowance_ms(self.terms.clocks.max_command_delay_ms);
                if let Some(seat) = seat.filter(|_| measured.is_some()) {
                    self.chairs[seat.index()].allowance_ms = measured;
                }
            }
            (Some(Kind::Hello(hello)), _) => self.send_opening(id, viewer, hello.since),
            (Some(Kind::Resync(resync)), seat) => {
                if let Some(seat) = seat.filter(|_| resync.mismatch_revision > 0) {
                    self.note(seat, Incident::Mismatch { revision: resync.mismatch_revision });
                }
                self.send(id, self.snapshot(viewer, resync.since, now));
            }
            (Some(Kind::Ready(_)), Some(seat)) if !self.chairs[seat.index()].ready => {
                self.chairs[seat.index()].ready = true;
            }
            (Some(Kind::Ready(_)), _) => self.send(id, self.status.clone()),
            (Some(Kind::Command(command)), Some(seat)) => self.take_command(id, seat, command)?,
            (Some(Kind::Signal(signal)), Some(seat)) => self.pass_signal(seat, signal)?,
            (Some(Kind::Preview(request)), Some(seat)) => {
                within_rate(
                    socket.previews.admit(PREVIEWS_PER_SECOND, now),
                    PREVIEWS_PER_SECOND,
                    "previews",
                )?;
                let preview = self.preview(seat, &request);
                self.send(id, preview);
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

    fn preview(&self, seat: Seat, request: &wire::PreviewRequest) -> wire::Preview {
        let (view, options) =
            (self.shown.view(Viewer::Seat(seat)), &self.shown.standings[seat.index()].options());
        let play = request.play.unwrap_or_default();
        wire::Preview {
            id: request.id,
            ..carom_rules::preview(self.ruleset(), seat, view, options, &play)
        }
    }

    fn pass_signal(&mut self, seat: Seat, signal: wire::Signal) -> Result<(), Refusal> {
        let chair = &mut self.chairs[seat.index()];
        within_rate(
            chair.signals.admit(SIGNALS_PER_SECOND, self.now),
            SIGNALS_PER_SECOND,
            "signals",
        )?;
        if signal.text.len() > MAX_SIGNAL_BYTES as usize {
            let message = format!("A signal's text is at most {MAX_SIGNAL_BYTES} bytes.");
            return Err(Refusal::new(RefusalCode::TooLarge, MAX_SIGNAL_BYTES, message));
        }
        match signal.kind() {
            SignalKind::Unspecified => {
                return Err(Refusal::unexpected("The signal is of an unknown kind."));
            }
            SignalKind::Rematch if self.shown.outcome.is_none() => {
                return Err(Refusal::unexpected(
                    "A rematch can be offered once the match has ended.",
                ));
            }
            SignalKind::Rematch => {
                chair.wants_rematch = true;
                if self.chairs[seat.other().index()].wants_rematch {
                    self.outputs.push_back(Output::Rematch);
                }
            }
            SignalKind::Emote => {}
        }
        let frame = Frame::from(wire::Signal { seat: seat.number(), ..signal });
        for (&socket, _) in
            self.sockets.iter().filter(|(_, socket)| socket.viewer != Viewer::Seat(seat))
        {
            self.outputs.push_back(Output::Send { socket, frame: frame.clone() });
        }
        Ok(())
    }
}
