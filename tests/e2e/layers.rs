//! The crates depend on each other one way, and the pure ones on nothing that reaches outside. Within
//! a crate, the top-level modules depend on each other one way too.

mod modules;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use toml::Table;

/// Each crate, with the others that it may name. A crate names only those above it.
const LAYERS: [(&str, &[&str]); 21] = [
    ("protocol", &[]),
    ("physics", &[]),
    ("matchmaker", &[]),
    ("rules", &["protocol", "physics"]),
    ("log", &["protocol"]),
    ("compiler", &["protocol", "rules"]),
    ("bots", &["protocol", "rules"]),
    ("golden", &["protocol", "rules", "bots"]),
    ("referee", &["protocol", "rules", "log"]),
    ("audit", &["protocol", "rules", "log", "referee"]),
    ("hosting", &["protocol", "rules", "log", "referee"]),
    ("sdk", &["protocol"]),
    ("codegen", &["protocol"]),
    ("store", &["protocol", "rules", "log", "matchmaker", "hosting"]),
    (
        "sim",
        &["protocol", "rules", "log", "compiler", "bots", "referee", "hosting", "sdk", "audit"],
    ),
    ("system", &[]),
    ("auth", &["protocol", "store", "system"]),
    (
        "lobby",
        &[
            "protocol",
            "matchmaker",
            "rules",
            "log",
            "compiler",
            "bots",
            "referee",
            "store",
            "system",
            "auth",
        ],
    ),
    ("devtools", &["protocol", "bots", "sdk"]),
    (
        "server",
        &[
            "protocol",
            "matchmaker",
            "rules",
            "log",
            "compiler",
            "bots",
            "referee",
            "audit",
            "hosting",
            "store",
            "system",
            "auth",
            "lobby",
        ],
    ),
    (
        "carom",
        &[
            "protocol", "rules", "log", "compiler", "bots", "audit", "sdk", "store", "devtools",
            "server",
        ],
    ),
];

/// This many of the layers are pure.
const PURE: usize = 11;
const IMPURE: [&str; 7] = ["actix-web", "getrandom", "rand", "rayon", "reqwest", "sqlx", "tokio"];

fn manifest(folder: &str) -> Table {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join("Cargo.toml");
    fs::read_to_string(path).unwrap().parse().unwrap()
}

fn forbidden(manifest: &Table) -> Vec<String> {
    let name = manifest["package"]["name"].as_str().unwrap().trim_start_matches("carom-");
    let layer = LAYERS.iter().position(|(known, _)| *known == name).expect("a crate has a layer");
    let allowed = |dependency: &String| match dependency.strip_prefix("carom-") {
        Some(ours) => LAYERS[layer].1.contains(&ours),
        None => layer >= PURE || !IMPURE.contains(&dependency.as_str()),
    };
    manifest["dependencies"].as_table().unwrap().keys().filter(|it| !allowed(it)).cloned().collect()
}

/// The folder of each workspace member, and of the `carom` program.
fn crate_folders() -> Vec<String> {
    let root = manifest(".");
    let members = root["workspace"]["members"].as_array().unwrap();
    members.iter().map(|member| member.as_str().unwrap()).chain(["."]).map(Into::into).collect()
}

/// The root file of the library and of each program in a crate's folder.
fn root_files(folder: &str) -> Vec<PathBuf> {
    let manifest = manifest(folder);
    let programs = manifest.get("bin").and_then(|it| it.as_array()).into_iter().flatten();
    let declared = programs.chain(manifest.get("lib")).filter_map(|it| it.get("path")?.as_str());
    let paths: BTreeSet<&str> = declared.chain(["src/lib.rs", "src/main.rs"]).collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    paths.into_iter().map(|path| folder.join(path)).filter(|file| file.exists()).collect()
}

#[test]
fn each_crate_names_only_what_its_layer_allows() {
    for folder in crate_folders() {
        assert_eq!(forbidden(&manifest(&folder)), [""; 0], "in {folder}");
    }
}

#[test]
fn no_crate_has_a_cycle_between_its_top_level_modules() {
    let mut found = Vec::new();
    for folder in crate_folders() {
        let roots = root_files(&folder);
        // The simulator is a test, and has no library or program.
        assert!(!roots.is_empty() || folder == "tests/sim", "{folder} has no root file");
        let cycles = roots.iter().flat_map(|root| modules::cycles(root));
        found.extend(cycles.map(|edge| format!("{folder}: {edge}")));
    }
    assert!(found.is_empty(), "these uses are part of a cycle:\n{}", found.join("\n"));
}

#[test]
fn a_dependency_the_wrong_way_or_on_the_outside_is_noticed() {
    let planted = "package.name = 'carom-rules'
        dependencies = { carom-physics = '1', carom-store = '1', prost = '1', tokio = '1' }";

    assert_eq!(forbidden(&planted.parse().unwrap()), ["carom-store", "tokio"]);
}
