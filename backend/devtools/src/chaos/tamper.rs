//! Altering a command on its way, in either encoding.

use carom_protocol::{ClientFrame, Encoding, client_frame::Kind};
use tokio_tungstenite::tungstenite::Message;

/// The frame with its stamp shifted by up to 2 s either way, or its sequence_id moved far ahead,
/// as the bits of `how` decide. Nothing, if it is not a command.
pub(super) fn tamper(message: &Message, how: u64) -> Option<Message> {
    let encoding = if message.is_text() { Encoding::Json } else { Encoding::Protobuf };
    let mut frame: ClientFrame = encoding.decode(&message.clone().into_data()).ok()?;
    let Some(Kind::Command(command)) = &mut frame.kind else { return None };
    let amount = 1 + (how >> 2) % 2_000;
    let stamp = &mut command.client_timestamp;
    match how % 4 {
        0 => *stamp = stamp.saturating_add_unsigned(amount),
        1 => *stamp = stamp.saturating_sub_unsigned(amount),
        // The jump is far beyond what a server holds, so that the number can never become another
        // command's.
        _ => command.sequence_id = command.sequence_id.saturating_add(1_000 + amount as u32),
    }
    let bytes = encoding.encode(&frame);
    Some(match encoding {
        Encoding::Json => Message::text(String::from_utf8(bytes).ok()?),
        Encoding::Protobuf => Message::binary(bytes),
    })
}
