//! Compiles the .proto files with no `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

use prost::Message;

const PLACINGS: &str = ".carom.v1.Placings";
const FURTHER_TARGETS: &str = ".carom.v1.FurtherTargets";

/// What a client may send at level 2, other than messages and `optional` fields. JSON leaves each out
/// while it is 0 or empty, because a server of level 1 refuses a key that it does not know.
const LATER_FIELDS: [(&str, &[&str]); 8] = [
    ("Command", &["window"]),
    ("Play", &["mode", "paid", "slot", "cell"]),
    ("Hello", &["party", "party_size"]),
    ("NewSeat", &["numbers"]),
    ("NewMatch", &["format"]),
    ("StartMatch", &["format"]),
    ("NewLobby", &["format"]),
    ("NewChallenge", &["format"]),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=carom/v1");
    let mut files: Vec<PathBuf> = fs::read_dir("carom/v1")?
        .map(|entry| entry.map(|entry| entry.path()))
        .collect::<Result<_, _>>()?;
    files.sort();

    let descriptors = protox::compile(files, ["."])?;
    let encoded = descriptors.encode_to_vec();
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("descriptors.bin"), &encoded)?;

    prost_build::Config::new()
        // Comments hold indented layouts, which rustdoc would run as Rust.
        .disable_comments([".carom.v1.View"])
        // `Play` is `Copy` for the SDK's users, so its one list is a type with a fixed capacity.
        .extern_path(FURTHER_TARGETS, "crate::FurtherTargets")
        .message_attribute(".carom.v1.Play", "#[derive(Copy)]")
        .message_attribute(".carom.v1.PlannedPlay", "#[derive(Copy)]")
        .message_attribute(".carom.v1.PreviewRequest", "#[derive(Copy)]")
        // Likewise `Outcome`.
        .extern_path(PLACINGS, "crate::Placings")
        .message_attribute(".carom.v1.Outcome", "#[derive(Copy, Eq, Hash)]")
        // These have been `Eq` and `Hash` since 0.1.0, but prost derives neither for a message that
        // holds a list of messages.
        .message_attribute(".carom.v1.Entity", "#[derive(Eq, Hash)]")
        .message_attribute(".carom.v1.AbilityInfo", "#[derive(Eq, Hash)]")
        .message_attribute(".carom.v1.SeatView", "#[derive(Eq, Hash)]")
        .message_attribute(".carom.v1.PlayOption", "#[derive(Eq, Hash)]")
        .compile_fds(descriptors)?;
    pbjson_build::Builder::new()
        .register_descriptors(&encoded)?
        .exclude([FURTHER_TARGETS, PLACINGS])
        .preserve_proto_field_names()
        // A JSON reader would otherwise have to know that a missing seat means seat 0.
        .emit_fields()
        .build(&[".carom.v1"])?;

    let path = out_dir.join("carom.v1.serde.rs");
    let mut code = fs::read_to_string(&path)?;
    for (message, fields) in LATER_FIELDS {
        for field in fields {
            leave_out_default(&mut code, message, field)
                .ok_or(format!("pbjson's code for {message}.{field} is not as expected"))?;
        }
    }
    Ok(fs::write(path, code)?)
}

/// Edits a generated serializer, since pbjson has one setting for the defaults of all fields.
fn leave_out_default(code: &mut String, message: &str, field: &str) -> Option<()> {
    let start = code.find(&format!("impl serde::Serialize for {message} {{"))?;
    let write = start + code[start..].find(&format!("struct_ser.serialize_field(\"{field}\""))?;
    let condition = start + code[start..write].rfind("if true")?;
    let is_default = format!("is_default(&self.{field})");
    code.replace_range(condition..condition + "if true".len(), &format!("if !{is_default}"));
    let counted = start + code[start..].find("let mut struct_ser")?;
    code.insert_str(counted, &format!("len -= usize::from({is_default});\n"));
    Some(())
}
