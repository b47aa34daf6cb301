//! Generates the payloads' types from their .proto file, with no `protoc`.

use std::error::Error;

use prost_types::field_descriptor_proto::Label;

const PROTOCOL: &str = "../../protocol";
const PAYLOADS: &str = "carom/log/v1/payload.proto";

/// Message fields that are written even when they are empty, and so are not an `Option` in Rust.
/// proto3 has no way to say that, so they are marked as proto2's `required` before generating.
const ALWAYS_PRESENT: [(&str, &str); 3] =
    [("Start", "clocks"), ("Command", "action"), ("End", "outcome")];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed={PROTOCOL}/carom");
    let mut descriptors = protox::compile([PAYLOADS], [PROTOCOL])?;

    let file = descriptors.file.iter_mut().find(|file| file.name() == PAYLOADS);
    let messages = &mut file.ok_or("protox returns the file that it compiled")?.message_type;
    for (message, field) in ALWAYS_PRESENT {
        messages
            .iter_mut()
            .filter(|candidate| candidate.name() == message)
            .flat_map(|message| &mut message.field)
            .find(|candidate| candidate.name() == field)
            .ok_or(format!("{PAYLOADS} has no field {message}.{field}"))?
            .set_label(Label::Required);
    }

    prost_build::Config::new()
        .extern_path(".carom.v1", "::carom_protocol")
        .compile_fds(descriptors)?;
    Ok(())
}
