//! Compiles the .proto files with no `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

use prost::Message;

const FURTHER_TARGETS: &str = ".carom.v1.FurtherTargets";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=carom/v1");
    let mut files: Vec<PathBuf> = fs::read_dir("carom/v1")?
        .map(|entry| entry.map(|entry| entry.path()))
        .collect::<Result<_, _>>()?;
    files.sort();

    let descriptors = protox::compile(files, ["."])?;
    let encoded = descriptors.encode_to_vec();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("descriptors.bin"), &encoded)?;

    prost_build::Config::new()
        // Comments hold indented layouts, which rustdoc would run as Rust.
        .disable_comments([".carom.v1.View"])
        // `Play` is `Copy` for the SDK's users, so its one list is a type with a fixed capacity.
        .extern_path(FURTHER_TARGETS, "crate::FurtherTargets")
        .message_attribute(".carom.v1.Play", "#[derive(Copy)]")
        .message_attribute(".carom.v1.PlannedPlay", "#[derive(Copy)]")
        .message_attribute(".carom.v1.PreviewRequest", "#[derive(Copy)]")
        .compile_fds(descriptors)?;
    pbjson_build::Builder::new()
        .register_descriptors(&encoded)?
        .exclude([FURTHER_TARGETS])
        .preserve_proto_field_names()
        // A JSON reader would otherwise have to know that a missing seat means seat 0.
        .emit_fields()
        .build(&[".carom.v1"])?;
    Ok(())
}
