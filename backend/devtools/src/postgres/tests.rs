use std::{
    fs::Permissions,
    os::unix::fs::{MetadataExt, PermissionsExt},
};

use sqlx::{Connection, PgConnection};
use tempfile::tempdir;

use super::*;

async fn ask(url: &str, question: &'static str) -> Result<String, sqlx::Error> {
    sqlx::query_scalar(question).fetch_one(&mut PgConnection::connect(url).await?).await
}

async fn leave_a_row(postgres: &Postgres) {
    let mut connection = PgConnection::connect(postgres.url()).await.unwrap();
    sqlx::query("create table kept as select 'here' as word")
        .execute(&mut connection)
        .await
        .unwrap();
}

async fn assert_the_row_is_there(postgres: &Postgres) {
    assert_eq!(ask(postgres.url(), "select word from kept").await.unwrap(), "here");
}

#[tokio::test]
async fn it_works_deep_inside_a_closed_home_and_lets_no_stranger_in() {
    let home = tempdir().unwrap();
    fs::set_permissions(&home, Permissions::from_mode(0o700)).unwrap();
    let depth = if cfg!(target_os = "linux") { 6 } else { 2 };
    let data = home.path().join(format!("{} '$x\"/", "long".repeat(50)).repeat(depth));
    let postgres = Postgres::start(&data).unwrap();

    assert_eq!(ask(postgres.url(), "show fsync").await.unwrap(), "on");
    assert_eq!(ask(postgres.url(), "show listen_addresses").await.unwrap(), "127.0.0.1");
    assert_eq!(ask(postgres.url(), "show unix_socket_directories").await.unwrap(), "");
    let guess = format!("postgres://carom:guess@127.0.0.1:{}/postgres", postgres.port);
    let refusal = ask(&guess, "select 'in'").await.unwrap_err().to_string();
    assert!(refusal.contains("password authentication failed"), "{refusal}");
    let entries = fs::read_dir(data.join("postgres")).unwrap().map(|entry| entry.unwrap().path());
    for path in entries.chain([home.path().to_owned()]) {
        assert_eq!(fs::metadata(&path).unwrap().mode() & 0o077, 0, "{path:?}");
    }
}

#[tokio::test]
async fn a_crash_and_a_second_run_keep_the_address_and_the_rows() {
    let data = tempdir().unwrap();
    let mut postgres = Postgres::start(data.path()).unwrap();
    let url = postgres.url().to_owned();
    leave_a_row(&postgres).await;

    postgres.stop_immediate().unwrap();
    ask(&url, "select 'up'").await.unwrap_err();
    postgres.restart().unwrap();
    assert_the_row_is_there(&postgres).await;

    let refusal = Postgres::start(data.path()).err().unwrap().to_string();
    assert!(refusal.contains(&format!("process {}", std::process::id())), "{refusal}");
    assert_the_row_is_there(&postgres).await;

    drop(postgres);
    ask(&url, "select 'up'").await.unwrap_err();
    let postgres = Postgres::start(data.path()).unwrap();
    assert_eq!(postgres.url(), url);
    assert_the_row_is_there(&postgres).await;
}

#[tokio::test]
async fn whatever_a_kill_leaves_behind_is_cleared() {
    let data = tempdir().unwrap();
    let mut postgres = Postgres::start(data.path()).unwrap();
    leave_a_row(&postgres).await;
    let noted = |postgres: &Postgres, words| postgres.notes().iter().any(|n| n.contains(words));

    // Carom and the watchdog are killed, and the postmaster lives on.
    let Server { postmaster: mut orphan, .. } = postgres.server.take().unwrap();
    drop(postgres);
    let mut postgres = Postgres::start(data.path()).unwrap();
    assert!(noted(&postgres, "left behind"));
    orphan.wait().unwrap();

    // All are killed, and the number in the lock file passes to a process that is not Postgres.
    let Server { mut postmaster, .. } = postgres.server.take().unwrap();
    postmaster.kill().unwrap();
    postmaster.wait().unwrap();
    let mut bystander = Command::new("sleep").arg("600").spawn().unwrap();
    fs::write(postgres.folder.pid_file(), format!("{}\n", bystander.id())).unwrap();
    drop(postgres);
    let mut postgres = Postgres::start(data.path()).unwrap();
    let survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert!(survived && noted(&postgres, "Removed the lock"));
    assert_the_row_is_there(&postgres).await;

    // Carom alone is killed.
    let mut server = postgres.server.take().unwrap();
    server.watchdog.close_pipe();
    wait_until("stop", || server.postmaster.try_wait().unwrap().is_some()).unwrap();
    assert!(!postgres.folder.pid_file().exists());
}
