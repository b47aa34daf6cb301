//! `GET /openapi.json`, made from the route table and the .proto files.

mod schemas;

use std::sync::LazyLock;

use actix_web::HttpResponse;
use carom_protocol::Encoding;
use serde_json::{Value, json};

use self::schemas::reference;
use super::entry::{Access, Answer, Route};

pub(super) async fn serve() -> HttpResponse {
    static TEXT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", document()));
    HttpResponse::Ok().content_type(Encoding::Json.media_type()).body(TEXT.as_str())
}

fn document() -> Value {
    let mut paths = json!({});
    for route in super::table() {
        paths[route.path][route.method.as_str().to_ascii_lowercase()] = operation(&route);
    }
    let bearer =
        |description| json!({"type": "http", "scheme": "bearer", "description": description});
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Carom",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Each operation's `x-access` says who may call it.",
        },
        "paths": paths,
        "components": {
            "schemas": schemas::all(),
            "securitySchemes": {
                "player": bearer("Session.token"),
                "support": bearer("CAROM_SUPPORT_TOKEN"),
                "admin": bearer("CAROM_ADMIN_TOKEN"),
            },
        },
    })
}

fn operation(route: &Route) -> Value {
    let (access, schemes): (_, &[&str]) = match route.access {
        Access::Anyone => ("anyone", &[]),
        Access::Player => ("player", &["player"]),
        Access::Socket => ("socket", &[]),
        Access::Staff => ("support", &["support", "admin"]),
        Access::Admin => ("admin", &["admin"]),
    };
    let words = route.path.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !matches!(*word, "" | "v1")).collect();
    let mut operation = json!({
        "operationId": format!("{}_{}", route.method.as_str().to_ascii_lowercase(), words.join("_")),
        "summary": route.summary,
        "x-access": access,
        "security": schemes.iter().map(|&scheme| json!({scheme: []})).collect::<Value>(),
        "parameters": parameters(route),
        "responses": responses(route),
    });
    if let Some(name) = route.body {
        operation["requestBody"] =
            json!({"content": either_encoding(Encoding::Json.media_type(), name)});
    }
    operation
}

fn parameters(route: &Route) -> Value {
    let in_path =
        route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let all = (in_path.map(|name| ("path", name)))
        .chain(route.query.iter().map(|&name| ("query", name)))
        .chain(route.headers.iter().map(|&name| ("header", name)));
    all.map(|(place, name)| {
        json!({"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}})
    })
    .collect()
}

fn responses(route: &Route) -> Value {
    let (status, good) = match (route.access, route.answer) {
        (Access::Socket, _) => {
            let description = "A WebSocket with the subprotocol carom.v1 or carom.v1.json. The client \
                sends ClientFrame, starting with a Hello that has its token, and gets ServerFrame.";
            ("101", json!({"description": description}))
        }
        (_, Answer::Message(name)) => {
            let content = either_encoding(Encoding::Json.media_type(), name);
            ("200", json!({"description": name, "content": content}))
        }
        (_, Answer::Other(media_type)) => {
            ("200", json!({"description": "OK", "content": {media_type: {}}}))
        }
    };
    let problem = either_encoding("application/problem+json", "Problem");
    json!({status: good, "default": {"description": "Problem", "content": problem}})
}

fn either_encoding(json_type: &str, name: &str) -> Value {
    json!({json_type: {"schema": reference(name)}, Encoding::Protobuf.media_type(): {}})
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_reference_leads_to_a_schema() {
        let document = document();
        let text = document.to_string();
        let targets: Vec<&str> =
            text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();

        assert!(targets.len() > 100);
        for target in targets {
            assert!(document.pointer(target).is_some(), "{target}");
        }
    }

    #[test]
    fn every_route_under_v1_that_answers_in_json_has_a_schema() {
        for route in super::super::table().iter().filter(|route| route.path.starts_with("/v1/")) {
            let json = &operation(route)["responses"]["200"]["content"]["application/json"];
            assert!(json.is_null() || json["schema"].is_object(), "{}", route.path);
        }
    }

    #[test]
    fn no_route_is_listed_twice_or_shares_an_operation_id() {
        let table = super::super::table();
        let ids: HashSet<String> =
            table.iter().map(|route| operation(route)["operationId"].to_string()).collect();
        assert_eq!(ids.len(), table.len());
    }

    #[test]
    fn a_schema_has_the_types_of_the_json_mapping_and_the_comments_of_its_message() {
        let schemas = schemas::all();
        let session = &schemas["Session"]["properties"];

        assert_eq!(session["expires_at"], json!({"type": "string", "format": "int64"}));
        assert!(session["token"]["description"].as_str().unwrap().starts_with("Opens every route"));
        assert_eq!(schemas["Me"]["properties"]["ratings"]["items"], reference("Rating"));
        assert_eq!(schemas["EndReason"]["enum"][1], "END_REASON_RULES");
    }
}
