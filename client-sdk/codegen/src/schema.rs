//! The messages and enums that a game's build needs, read from protobuf's descriptors.

use anyhow::{Context, Result, bail, ensure};
use prost::Message as _;
use prost_types::{
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorProto,
    FileDescriptorSet,
    field_descriptor_proto::{Label, Type},
};

// Field numbers in descriptor.proto, which make up the path to a comment.
const MESSAGES_OF_FILE: i32 = 4;
const ENUMS_OF_FILE: i32 = 5;
const MEMBERS: i32 = 2;

#[derive(Default)]
pub struct Schema {
    pub messages: Vec<Message>,
    pub enums: Vec<Enum>,
}

pub struct Message {
    pub name: String,
    pub file: String,
    pub comment: String,
    /// In the order in which prost writes them.
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub comment: String,
    pub number: u32,
    pub kind: Kind,
    pub shape: Shape,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Bool,
    UInt32,
    SInt32,
    Int64,
    UInt64,
    Fixed32,
    Fixed64,
    Text,
    Enum(String),
    Message(String),
}

#[derive(PartialEq)]
pub enum Shape {
    Plain,
    Optional,
    Repeated,
    /// A case of the oneof of this name.
    Case(String),
}

pub struct Enum {
    pub name: String,
    pub file: String,
    pub comment: String,
    pub values: Vec<EnumValue>,
}

pub struct EnumValue {
    pub name: String,
    pub comment: String,
    pub number: i32,
}

impl Schema {
    /// All of `carom.v1` but the routes for staff, which never belong in a game's build.
    pub fn of_protocol() -> Result<Self> {
        let mut schema = Self::default();
        for file in FileDescriptorSet::decode(carom_protocol::FILE_DESCRIPTOR_SET)?.file {
            if matches!(file.name(), "carom/v1/admin.proto" | "carom/v1/audit.proto") {
                continue;
            }
            for (index, message) in (0..).zip(&file.message_type) {
                schema.messages.push(read_message(&file, index, message)?);
            }
            for (index, item) in (0..).zip(&file.enum_type) {
                schema.enums.push(read_enum(&file, index, item));
            }
        }
        Ok(schema)
    }

    pub fn message(&self, name: &str) -> Option<&Message> {
        self.messages.iter().find(|message| message.name == name)
    }

    pub fn enumeration(&self, name: &str) -> Option<&Enum> {
        self.enums.iter().find(|item| item.name == name)
    }
}

fn read_message(
    file: &FileDescriptorProto,
    index: i32,
    message: &DescriptorProto,
) -> Result<Message> {
    ensure!(
        message.nested_type.is_empty() && message.enum_type.is_empty(),
        "{} has a map or a nested type, which the C# codec does not support",
        message.name()
    );
    let mut fields = Vec::new();
    for (position, field) in (0..).zip(&message.field) {
        fields.push(Field {
            name: field.name().into(),
            comment: comment(file, &[MESSAGES_OF_FILE, index, MEMBERS, position]),
            number: field.number().cast_unsigned(),
            kind: kind(field).with_context(|| format!("{}.{}", message.name(), field.name()))?,
            shape: match field.oneof_index {
                _ if field.label() == Label::Repeated => Shape::Repeated,
                _ if field.proto3_optional() => Shape::Optional,
                Some(oneof) => Shape::Case(message.oneof_decl[oneof as usize].name().into()),
                None => Shape::Plain,
            },
        });
    }

    // prost writes a oneof where its lowest number belongs, whichever case is set.
    let place = |field: &Field| match field.shape {
        Shape::Case(_) => {
            fields.iter().filter(|case| case.shape == field.shape).map(|case| case.number).min()
        }
        _ => Some(field.number),
    };
    let places: Vec<_> = fields.iter().map(place).collect();
    let mut placed: Vec<_> = places.into_iter().zip(fields).collect();
    placed.sort_by_key(|(place, _)| *place);

    Ok(Message {
        name: message.name().into(),
        file: file.name().into(),
        comment: comment(file, &[MESSAGES_OF_FILE, index]),
        fields: placed.into_iter().map(|(_, field)| field).collect(),
    })
}

fn kind(field: &FieldDescriptorProto) -> Result<Kind> {
    let named = || field.type_name().rsplit('.').next().unwrap_or_default().to_owned();
    Ok(match field.r#type() {
        Type::Bool => Kind::Bool,
        Type::Uint32 => Kind::UInt32,
        Type::Sint32 => Kind::SInt32,
        Type::Int64 => Kind::Int64,
        Type::Uint64 => Kind::UInt64,
        Type::Fixed32 => Kind::Fixed32,
        Type::Fixed64 => Kind::Fixed64,
        Type::String => Kind::Text,
        Type::Enum => Kind::Enum(named()),
        Type::Message => Kind::Message(named()),
        other => bail!("the C# codec has no {}; add it to schema::Kind", other.as_str_name()),
    })
}

fn read_enum(file: &FileDescriptorProto, index: i32, item: &EnumDescriptorProto) -> Enum {
    let values = (0..).zip(&item.value).map(|(position, value)| EnumValue {
        name: value.name().into(),
        comment: comment(file, &[ENUMS_OF_FILE, index, MEMBERS, position]),
        number: value.number(),
    });
    Enum {
        name: item.name().into(),
        file: file.name().into(),
        comment: comment(file, &[ENUMS_OF_FILE, index]),
        values: values.collect(),
    }
}

fn comment(file: &FileDescriptorProto, path: &[i32]) -> String {
    let mut locations = file.source_code_info.iter().flat_map(|info| &info.location);
    let found = locations.find(|location| location.path == path);
    found.map_or("", |location| location.leading_comments()).into()
}
