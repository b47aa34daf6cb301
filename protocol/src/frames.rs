//! Conversions that wrap a message in the envelope that carries it.

use crate::*;

macro_rules! envelope {
    ($envelope:ident, $module:ident: $($variant:ident($message:ident)),+ $(,)?) => {$(
        impl From<$message> for $envelope {
            fn from(message: $message) -> Self {
                Self { kind: Some($module::Kind::$variant(message)) }
            }
        }
    )+};
}

envelope!(CommandAction, command_action:
    Play(Play), Cancel(Cancel), EndTurn(EndTurn), Answer(Answer), Concede(Concede),
    StandingPass(StandingPass),
);
envelope!(ClientFrame, client_frame:
    Hello(Hello), Ready(Ready), Command(Command), Pong(Pong), Resync(Resync), Signal(Signal),
    Preview(PreviewRequest), LeaveQueue(LeaveQueue),
);
envelope!(ServerFrame, server_frame:
    Config(PreSyncConfig), Snapshot(Snapshot), Ack(Ack), Planned(Planned), Rejected(Rejected),
    Update(Update), Resolved(Resolved), Awaited(Awaited), Refused(Refused), Ping(Ping),
    Status(Status), Signal(Signal), Preview(Preview), Waiting(Waiting), Paired(Paired), Bye(Bye),
);

impl Bye {
    /// A `Bye` whose `figure` is 0.
    pub fn new(reason: ByeReason, message: impl Into<String>) -> Self {
        Self { reason: reason.into(), message: message.into(), figure: 0 }
    }
}
