//! The commands that bring their own Postgres: `demo` and `dev`.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::Path,
    process::{Child, Command, Output, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, User, geteuid},
};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::harness::*;

fn folder_with_mode(mode: u32) -> TempDir {
    let folder = tempdir().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
    folder
}

fn finish(command: &mut Command, code: i32) -> (Value, String) {
    let Output { status, stdout, stderr } = command.arg("--json").output().unwrap();
    let words = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(code), "{words}");
    (serde_json::from_slice(&stdout).unwrap(), words)
}

fn assert_the_demo_plays(mut command: Command, temporary: &Path) {
    let (said, story) = finish(command.arg("demo").env("TMPDIR", temporary), 0);

    assert_eq!(said["verified"], true);
    assert!(said["reconnects"].as_u64() >= Some(1) && said["turns"].as_u64() >= Some(3), "{said}");
    let last_turn = format!("Turn {} ", said["turns"]);
    let match_id = said["match_id"].as_str().unwrap();
    for words in
        ["Turn 1 ", &last_turn, "┌──", "but its token", "bytes later", match_id, "try next"]
    {
        assert!(story.contains(words), "no {words:?} in:\n{story}");
    }
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0, "it left files behind");
}

#[test]
fn the_demo_plays_rejoins_and_verifies_even_in_a_closed_folder() {
    assert_the_demo_plays(carom(), folder_with_mode(0o700).path());
}

#[test]
fn the_demo_tells_a_game_with_phases_and_names_the_games_if_it_is_given_another() {
    let temporary = tempdir().unwrap();
    let demo = |game, code| {
        finish(carom().args(["demo", "--ruleset", game]).env("TMPDIR", temporary.path()), code)
    };
    let (said, story) = demo("riposte", 0);
    assert_eq!(said["verified"], true);
    assert!(story.contains("  [") && story.contains(" announces "), "{story}");
    assert!(demo("chess", 2).0["error"].as_str().unwrap().contains("riposte"));
}

#[test]
fn the_demo_plays_for_an_ordinary_user() {
    let (home, temporary) = (folder_with_mode(0o755), folder_with_mode(0o777));
    // The build may lie where only root can reach it. Another process makes the copy, since a file
    // that one of our threads had open for writing could not be run.
    let program = home.path().join("carom");
    assert!(
        Command::new("cp").arg(carom().get_program()).arg(&program).status().unwrap().success()
    );
    let mut command = Command::new(program);
    command.current_dir(&home);
    if geteuid().is_root() {
        let nobody = User::from_name("nobody").unwrap().unwrap();
        command.uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
    }
    assert_the_demo_plays(command, temporary.path());
}

#[test]
fn with_no_postgres_installed_it_says_how_to_get_one() {
    let empty = tempdir().unwrap();
    let (said, _) = finish(carom().arg("demo").env("CAROM_POSTGRES_BIN", empty.path()), 2);
    assert!(said["error"].as_str().unwrap().contains("apt-get install postgresql"), "{said}");
}

/// Dropping it is `kill -9`.
struct Dev {
    child: Child,
    said: Value,
}

impl Dev {
    fn command(data: &Path) -> Command {
        let mut command = carom();
        command.args(["dev", "--listen", "127.0.0.1:0", "--data"]).arg(data);
        command
    }

    fn start(data: &Path) -> Self {
        let mut command = Self::command(data);
        command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut dev = Self { child: command.spawn().unwrap(), said: Value::Null };
        let line = BufReader::new(dev.child.stdout.take().unwrap()).lines().next();
        dev.said = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
        dev
    }

    fn says(&self, key: &str) -> &str {
        self.said[key].as_str().unwrap_or_else(|| panic!("{}", self.said))
    }
}

impl Drop for Dev {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn dev_keeps_its_folder_to_itself_and_its_matches_through_a_kill() {
    let data = tempdir().unwrap();
    let first = Dev::start(data.path());
    let mut bots = carom();
    bots.args(["bots", "--matches", "2", "--ruleset", "carrom", "--url", first.says("url")]);
    finish(bots.env("CAROM_ADMIN_TOKEN", first.says("admin_token")), 0);
    assert_eq!(fs::metadata(first.says("config")).unwrap().mode() & 0o777, 0o600);

    let (_, refusal) = finish(&mut Dev::command(data.path()), 2);
    assert!(
        refusal.contains(&format!("another carom (process {})", first.child.id())),
        "{refusal}"
    );

    drop(first);
    let mut second = Dev::start(data.path());
    let (audit, _) =
        finish(carom().args(["audit", "verify", "--all", "--config", second.says("config")]), 0);
    assert_eq!(audit["verified"], 2);

    kill(Pid::from_raw(second.child.id().cast_signed()), Signal::SIGINT).unwrap();
    assert!(second.child.wait().unwrap().success());
    assert!(!data.path().join("postgres/cluster/postmaster.pid").exists());
}

#[tokio::test]
async fn dev_upgrades_the_folder_of_an_older_release_even_if_that_was_just_killed() {
    let data = tempdir().unwrap();
    let postgres = carom_devtools::Postgres::start(data.path()).unwrap();
    crate::harness::restore_first_release(postgres.url()).await;
    let lease = "INSERT INTO nodes VALUES (gen_random_uuid(), 'http://old', now(), now() + '3 s')";
    let mut sql = <sqlx::PgConnection as sqlx::Connection>::connect(postgres.url()).await.unwrap();
    sqlx::query(lease).execute(&mut sql).await.unwrap();
    drop((sql, postgres));
    fs::write(data.path().join("carom.toml"), format!("secret = {SECRET:?}\n")).unwrap();

    let dev = Dev::start(data.path());

    let (plan, _) =
        finish(carom().args(["upgrade", "--dry-run", "--config", dev.says("config")]), 0);
    assert_eq!(plan["from"], carom_rules::ENGINE_VERSION);
}
