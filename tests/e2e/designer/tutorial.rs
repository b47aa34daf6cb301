//! Follows docs/ruleset-tutorial.md as it is written.
//!
//! A block whose first line is `# PATH` is saved there, an `sh` block is one command, and a
//! `text` block is part of what the command before it printed.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Child, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;
use tempfile::TempDir;

use super::{current_hash, edit, ruleset};
use crate::harness::*;

const PAGE: &str = include_str!("../../../docs/ruleset-tutorial.md");
const USUAL_URL: &str = "http://127.0.0.1:7700";

struct Workspace {
    dir: TempDir,
    /// `carom dev` and its address, once it runs.
    dev: Option<(Child, String)>,
}

impl Workspace {
    fn new() -> Self {
        #[allow(deprecated, reason = "it is the provider that the program itself uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let dir = tempfile::tempdir().unwrap();
        fs::set_permissions(dir.path(), fs::Permissions::from_mode(0o755)).unwrap();
        Self { dir, dev: None }
    }

    fn url(&self) -> &str {
        self.dev.as_ref().map_or(USUAL_URL, |(_, url)| url)
    }

    fn command(&self, line: &str) -> Command {
        let line = line.strip_prefix("carom ").unwrap().replace(USUAL_URL, self.url());
        let mut command = carom();
        command.args(line.split_whitespace()).current_dir(&self.dir);
        command.envs([("CAROM_LISTEN", "127.0.0.1:0"), ("CAROM_ADMIN_TOKEN", ADMIN_TOKEN)]);
        command
    }

    /// Gives the exit code, and all that it printed.
    fn run(&self, line: &str) -> (i32, String) {
        let output = self.command(line).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), printed)
    }

    fn start_dev(&mut self, line: &str) {
        let log = File::create(self.dir.path().join("dev.log")).unwrap();
        let mut command = self.command(line);
        let child = command.arg("--json").stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (child, url) = self.dev.insert((child, String::new()));
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let said: Value = serde_json::from_str(&line).unwrap();
        *url = said["url"].as_str().unwrap_or_else(|| panic!("{said}")).to_owned();
    }

    async fn dev_says(&self, words: &str) {
        let log = || fs::read_to_string(self.dir.path().join("dev.log")).unwrap();
        eventually(words, async || log().contains(words).then_some(())).await;
    }

    /// Waits until the server has the folder as it is now.
    async fn published(&self) -> Value {
        let (_, checked) = ruleset(self.dir.path(), &["check", "my-game"]);
        self.dev_says(&format!("my-game now use {}", checked["hash"].as_str().unwrap())).await;
        assert_eq!(current_hash(self.url(), "my-game").await, checked["hash"]);
        checked["hash"].clone()
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if let Some((child, _)) = &mut self.dev {
            let _ = kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGINT);
            let _ = child.wait();
        }
    }
}

#[tokio::test]
async fn the_tutorial_leads_from_a_new_folder_to_its_own_card_in_a_match() {
    let mut workspace = Workspace::new();
    let mut last = (0, String::new());
    for block in PAGE.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "text" {
            for line in text.lines() {
                assert!(last.1.contains(line.trim()), "{line:?} is not in:\n{}", last.1);
            }
            last.0 = 0;
            continue;
        }
        assert_eq!(last.0, 0, "the page shows no failure here:\n{}", last.1);
        if language != "sh" {
            let path = text.lines().next().unwrap().strip_prefix("# ").unwrap();
            fs::write(workspace.dir.path().join(path), text).unwrap();
        } else if text.starts_with("carom dev ") {
            workspace.start_dev(text);
        } else {
            last = workspace.run(text);
        }
        if workspace.dev.is_some() {
            workspace.published().await;
        }
    }
    assert_eq!(last.0, 0, "{}", last.1);

    let settings = "--config .carom/carom.toml";
    let (_, list) = workspace.run(&format!("carom audit list --ruleset my-game {settings}"));
    let stories = list.lines().filter_map(|line| line.split(' ').next());
    let stories: String =
        stories.map(|id| workspace.run(&format!("carom audit show {id} {settings}")).1).collect();
    assert!(stories.to_lowercase().contains("plays leech"), "{stories}");
}

#[tokio::test]
async fn dev_keeps_the_last_good_ruleset_until_a_bad_save_is_mended() {
    let mut workspace = Workspace::new();
    let (code, refusal) = workspace.run("carom dev --ruleset my-game");
    assert!(code == 2 && refusal.contains("cannot read the folder my-game"), "{refusal}");
    workspace.run("carom ruleset new my-game");
    workspace.start_dev("carom dev --ruleset my-game");
    let first = workspace.published().await;
    let file = workspace.dir.path().join("my-game/ruleset.toml");

    edit(&file, "attack = 2", "atack = 5");
    workspace.dev_says("did you mean `attack`?").await;
    let aside = file.with_extension("bak");
    fs::rename(&file, &aside).unwrap();
    workspace.dev_says("has no ruleset.toml").await;
    assert_eq!(current_hash(workspace.url(), "my-game").await, first);

    edit(&aside, "atack", "attack");
    fs::rename(&aside, &file).unwrap();
    assert_ne!(workspace.published().await, first);
}

#[tokio::test]
async fn dev_publishes_a_save_of_any_sheet() {
    let mut workspace = Workspace::new();
    workspace.run("carom ruleset new my-game");
    let game = workspace.dir.path().join("my-game");
    let declared =
        "sheets = ['sets/wilds.csv']\nlanguage = 'en'\nlanguages.de.sheet = 'text/de.csv'";
    fs::write(game.join("sheets.toml"), declared).unwrap();
    fs::create_dir(game.join("sets")).unwrap();
    fs::write(game.join("sets/wilds.csv"), "id,title,kind,health\nspider,Araña,unit,2").unwrap();
    workspace.run("carom ruleset translate my-game");
    workspace.start_dev("carom dev --ruleset my-game");
    let first = workspace.published().await;

    edit(&game.join("sets/wilds.csv"), "unit,2", "unit,3");
    let second = workspace.published().await;
    edit(&game.join("text/de.csv"), "Araña,", "Araña,Spinne");
    let third = workspace.published().await;
    assert!(first != second && second != third);
}
