//! The .proto files of the stored formats are enough to read what each release stored, and they
//! agree with the hand-written types of the compiled ruleset.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use carom_log::{Kind, ReplayFile};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, ReflectMessage, Value};
use syn::{Attribute, Item, LitStr};

use super::{GAMES, releases};

const FILES: [&str; 2] = ["carom/log/v1/payload.proto", "carom/ruleset/v1/compiled.proto"];
const RULESET_PACKAGE: &str = "carom.ruleset.v1";
/// The key id and the signature that follow the message in an end entry's payload.
const SIGNATURE_BYTES: usize = 72;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn protos() -> DescriptorPool {
    let mut compiler = protox::Compiler::new([repository().join("protocol")]).unwrap();
    compiler.open_files(FILES).unwrap().descriptor_pool()
}

/// The encoded `FileDescriptorSet` that `buf breaking` holds later releases against.
pub fn descriptors() -> Vec<u8> {
    protos().encode_to_vec()
}

/// The fields and enum numbers, at any depth, that the .proto files do not name.
fn unknown_parts(message: &DynamicMessage) -> Vec<String> {
    let name = message.descriptor().name().to_owned();
    let mut found: Vec<String> =
        message.unknown_fields().map(|field| format!("{name}.{}", field.number())).collect();
    for (field, value) in message.fields() {
        for item in value.as_list().unwrap_or(std::slice::from_ref(value)) {
            match (item, field.kind().as_enum()) {
                (Value::Message(inner), _) => found.extend(unknown_parts(inner)),
                (Value::EnumNumber(number), Some(names)) if names.get_value(*number).is_none() => {
                    found.push(format!("{} {number}", names.name()));
                }
                _ => {}
            }
        }
    }
    found
}

fn decode(protos: &DescriptorPool, name: &str, bytes: &[u8]) -> DynamicMessage {
    let descriptor = protos.get_message_by_name(name).unwrap_or_else(|| panic!("no {name}"));
    DynamicMessage::decode(descriptor, bytes).unwrap()
}

fn assert_described(protos: &DescriptorPool, name: &str, bytes: &[u8]) {
    let message = decode(protos, name, bytes);
    assert_eq!(unknown_parts(&message), [""; 0], "in a {name}");
    assert_eq!(message.encode_to_vec(), bytes, "a {name} is encoded again as it was stored");
}

/// Also checks that the generated type of the payload writes the bytes that were stored.
fn assert_payload_described(protos: &DescriptorPool, kind: Kind, payload: &[u8]) {
    use carom_log::payload::{Arrival, Command, Departure, End, Start, Step, Takeover};

    fn encoded_again<M: Message + Default>(bytes: &[u8]) -> Vec<u8> {
        M::decode(bytes).unwrap().encode_to_vec()
    }
    let bytes = &payload[..payload.len() - if kind == Kind::End { SIGNATURE_BYTES } else { 0 }];
    let (name, again) = match kind {
        Kind::Start => ("Start", encoded_again::<Start>(bytes)),
        Kind::Command => ("Command", encoded_again::<Command>(bytes)),
        Kind::Step => ("Step", encoded_again::<Step>(bytes)),
        Kind::Arrival => ("Arrival", encoded_again::<Arrival>(bytes)),
        Kind::Departure => ("Departure", encoded_again::<Departure>(bytes)),
        Kind::Extension => ("Extension", encoded_again::<carom_log::payload::Extension>(bytes)),
        Kind::Takeover => ("Takeover", encoded_again::<Takeover>(bytes)),
        Kind::End => ("End", encoded_again::<End>(bytes)),
        Kind::Unknown => panic!("an entry of an unknown kind"),
    };
    assert_eq!(again, bytes, "a {name}");
    assert_described(protos, &format!("carom.log.v1.{name}"), bytes);
}

/// The rows that a dump inserts into a table, each as its values by column.
fn dumped_rows<'a>(dump: &'a str, table: &str) -> Vec<Vec<&'a str>> {
    let start = format!("INSERT INTO public.{table} VALUES (");
    let rows = dump.lines().filter_map(|line| line.strip_prefix(&start)?.strip_suffix(");"));
    rows.map(|row| row.split(", ").map(|value| value.trim_matches('\'')).collect()).collect()
}

fn bytea(value: &str) -> Vec<u8> {
    hex::decode(value.strip_prefix("\\x").unwrap()).unwrap()
}

#[test]
fn the_frozen_logs_and_rulesets_decode_by_the_proto_files_alone() {
    let protos = protos();
    for release in releases() {
        let dump = fs::read_to_string(release.join("database.sql")).unwrap();
        let (entries, rulesets) = (dumped_rows(&dump, "match_log"), dumped_rows(&dump, "rulesets"));
        assert!(entries.len() > 100 && rulesets.len() >= GAMES.len(), "{release:?}");
        for row in entries {
            let [_, _, kind, .., payload, _chain] = row[..] else { panic!("{row:?}") };
            assert_payload_described(&protos, Kind::from_name(kind), &bytea(payload));
        }
        for row in rulesets {
            let [_hash, compiled] = row[..] else { panic!("{row:?}") };
            assert_described(&protos, "carom.ruleset.v1.Compiled", &bytea(compiled));
        }
    }
}

#[test]
fn the_frozen_replay_files_decode_by_the_proto_files_alone() {
    let protos = protos();
    for release in releases() {
        for path in GAMES.iter().flat_map(|game| {
            ["finished.carom", "live.carom"].map(|file| release.join(game).join(file))
        }) {
            let file = ReplayFile::parse(&fs::read(path).unwrap()).unwrap();
            assert_described(&protos, "carom.ruleset.v1.Compiled", &file.ruleset);
            for entry in &file.record.entries {
                assert_payload_described(&protos, entry.kind, &entry.payload);
            }
        }
    }
}

#[test]
fn a_field_or_an_enum_number_that_the_proto_files_lack_is_noticed() {
    // A step with the cause 99, and a command reference that has a field 15.
    let planted = decode(&protos(), "carom.log.v1.Step", &[0x08, 99, 0x12, 2, 0x78, 1]);

    assert_eq!(unknown_parts(&planted), ["Cause 99", "CommandRef.15"]);
}

/// A line for each field and enum value of the compiled ruleset's .proto file.
fn layout_in_proto() -> BTreeSet<String> {
    use prost_reflect::Kind;

    let protos = protos();
    let mut lines = BTreeSet::new();
    for message in protos.all_messages().filter(|it| it.package_name() == RULESET_PACKAGE) {
        for field in message.fields() {
            let (kind, optional) = match field.kind() {
                Kind::Message(inner) => (inner.name().to_owned(), false),
                Kind::Enum(inner) => (inner.name().to_owned(), field.supports_presence()),
                scalar => (format!("{scalar:?}"), field.supports_presence()),
            };
            let label = label(field.is_list(), optional);
            let (name, tag) = (field.name(), field.number());
            lines.insert(format!("{}: {label}{kind} {name} = {tag}", message.name()));
        }
    }
    for values in protos.all_enums().filter(|it| it.package_name() == RULESET_PACKAGE) {
        for value in values.values() {
            lines.insert(enum_line(&value.name().replace('_', ""), value.number()));
        }
    }
    lines
}

/// The same lines for the types that derive prost's `Message` or `Enumeration` in Rust source.
fn layout_in_rust(source: &str) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for item in syn::parse_file(source).unwrap().items {
        match item {
            Item::Struct(item) if keys(&item.attrs, "derive").contains_key("Message") => {
                lines.extend(item.fields.iter().map(|field| field_line(&item.ident, field)));
            }
            Item::Enum(item) if keys(&item.attrs, "derive").contains_key("Enumeration") => {
                for variant in &item.variants {
                    let Some((_, syn::Expr::Lit(number))) = &variant.discriminant else {
                        panic!("{} has no number", variant.ident)
                    };
                    let syn::Lit::Int(number) = &number.lit else { panic!("not a number") };
                    let name = format!("{}{}", item.ident, variant.ident);
                    lines.insert(enum_line(&name, number.base10_parse().unwrap()));
                }
            }
            _ => {}
        }
    }
    lines
}

fn field_line(message: &syn::Ident, field: &syn::Field) -> String {
    let mut keys = keys(&field.attrs, "prost");
    let tag = keys.remove("tag").unwrap();
    let [repeated, optional, _required] =
        ["repeated", "optional", "required"].map(|label| keys.remove(label).is_some());
    let (kind, value) = keys.pop_first().unwrap();
    assert!(keys.is_empty(), "{message} has prost options that this test cannot compare: {keys:?}");
    let (kind, optional) = match kind.as_str() {
        "message" => (innermost_name(&field.ty), false),
        "enumeration" => (value.rsplit("::").next().unwrap().to_owned(), optional),
        _ => (kind, optional),
    };
    let name = field.ident.as_ref().unwrap();
    format!("{message}: {}{kind} {name} = {tag}", label(repeated, optional))
}

fn label(repeated: bool, optional: bool) -> &'static str {
    match (repeated, optional) {
        (true, _) => "repeated ",
        (_, true) => "optional ",
        _ => "",
    }
}

fn enum_line(name: &str, number: i32) -> String {
    format!("{} = {number}", name.to_uppercase())
}

/// The keys of attributes such as `#[prost(uint32, tag = "1")]`, each with its value, if any.
fn keys(attributes: &[Attribute], name: &str) -> BTreeMap<String, String> {
    let mut keys = BTreeMap::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        let parsed = attribute.parse_nested_meta(|key| {
            let has_value = key.input.peek(syn::Token![=]);
            let value = if has_value { key.value()?.parse::<LitStr>()?.value() } else { "".into() };
            keys.insert(key.path.segments.last().unwrap().ident.to_string(), value);
            Ok(())
        });
        parsed.unwrap();
    }
    keys
}

/// `Point` for `Option<wire::Point>`.
fn innermost_name(of: &syn::Type) -> String {
    let syn::Type::Path(path) = of else { panic!("a message's type is a path") };
    let last = path.path.segments.last().unwrap();
    if let syn::PathArguments::AngleBracketed(arguments) = &last.arguments
        && let Some(syn::GenericArgument::Type(inner)) = arguments.args.first()
    {
        return innermost_name(inner);
    }
    last.ident.to_string()
}

fn compiled_sources() -> Vec<String> {
    let files = fs::read_dir(repository().join("backend/rules/src/compiled")).unwrap();
    files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

fn disagreements(sources: &[String]) -> Vec<String> {
    let rust: BTreeSet<String> = sources.iter().flat_map(|source| layout_in_rust(source)).collect();
    let proto = layout_in_proto();
    let only_rust = rust.difference(&proto).map(|line| format!("only in Rust: {line}"));
    only_rust.chain(proto.difference(&rust).map(|line| format!("only in .proto: {line}"))).collect()
}

#[test]
fn the_compiled_rulesets_rust_types_agree_with_its_proto_file() {
    assert_eq!(disagreements(&compiled_sources()), [""; 0]);
}

#[test]
fn a_changed_type_or_number_in_the_compiled_ruleset_is_noticed() {
    let plant = |source: &String| {
        source
            .replace(r#"(sint32, tag = "4")"#, r#"(int32, tag = "4")"#)
            .replace("= 232,", "= 233,")
    };

    assert_eq!(
        disagreements(&compiled_sources().iter().map(plant).collect::<Vec<_>>()),
        [
            "only in Rust: Body: int32 friction = 4",
            "only in Rust: OPWIN = 233",
            "only in .proto: Body: sint32 friction = 4",
            "only in .proto: OPWIN = 232",
        ]
    );
}
