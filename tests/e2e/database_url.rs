//! What `DATABASE_URL` may lead to: a pooler, a server with TLS, and a role that replaces another.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Stdio},
};

use carom_protocol::EndTurn;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

use crate::harness::*;

/// What `carom audit` says if it cannot use the URL.
fn refusal(stack: &Stack, url: &str, system_roots: &str) -> Option<String> {
    let mut audit = stack.command(&["audit", "verify", "--all", "--database-url", url]);
    let audit = audit.env("SSL_CERT_FILE", system_roots).env_remove("SSL_CERT_DIR");
    let output = audit.output().unwrap();
    let words = String::from_utf8(output.stderr).unwrap();
    (!output.status.success()).then(|| words.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn cluster_of(stack: &Stack) -> std::path::PathBuf {
    stack.dir.path().join("data/postgres/cluster")
}

#[tokio::test]
async fn a_pooler_works_in_session_mode_and_is_named_in_any_other() {
    let stack = Stack::start();
    let (url, server) = (stack.postgres.url(), address_in(stack.postgres.url()));
    let password = url.split([':', '@']).nth(2).unwrap();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let database = |mode| {
        format!("{mode} = host=127.0.0.1 port={} dbname=postgres pool_mode={mode}\n", server.port())
    };
    let databases = ["session", "transaction", "statement"].map(database).concat();
    let settings = format!(
        "[databases]\n{databases}[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\n\
         unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users.txt\n",
        address.port()
    );
    fs::write(stack.dir.path().join("pgbouncer.ini"), settings).unwrap();
    fs::write(stack.dir.path().join("users.txt"), format!("\"carom\" \"{password}\"\n")).unwrap();
    let mut command = tokio::process::Command::new("pgbouncer");
    // Debian keeps it where an ordinary user's PATH does not look. Like Postgres, it refuses root.
    command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap_or_default()));
    command.as_std_mut().uid(fs::metadata(cluster_of(&stack)).unwrap().uid());
    command.args(["--quiet", "pgbouncer.ini"]).current_dir(stack.dir.path()).stdin(Stdio::null());
    let _pooler = command.kill_on_drop(true).spawn().expect("pgbouncer runs; ops/test installs it");
    eventually("PgBouncer listens", async || TcpStream::connect(address).ok()).await;
    let through = |mode| format!("postgres://carom:{password}@{address}/{mode}");

    for mode in ["transaction", "statement"] {
        let url = through(mode);
        let serve = ["serve", "--listen", "127.0.0.1:0", "--database-url", &url];
        let (code, said) = stack.json(&serve);
        assert_eq!(code, 2);
        assert!(said.to_string().contains("a pooler in transaction or statement mode"), "{said}");
    }
    let node = stack.node_with("127.0.0.1:0", &["--database-url", &through("session")]);
    let (id, players) = node.duel().await;
    node.concede(&id, &players[0]).await;
}

/// Writes a new authority's certificate to `file`.
fn authority(file: &Path) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
        .distinguished_name
        .push(rcgen::DnType::CommonName, file.file_name().unwrap().display().to_string());
    let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    fs::write(file, issuer.pem()).unwrap();
    issuer
}

#[tokio::test]
async fn tls_settings_mean_what_they_mean_to_libpq() {
    let mut stack = Stack::start();
    drop(stack.node());
    let [right, _] = ["right.pem", "wrong.pem"].map(|name| authority(&stack.dir.path().join(name)));
    let key = KeyPair::generate().unwrap();
    let names = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    let certificate = names.signed_by(&key, &right).unwrap();
    let owner = fs::metadata(cluster_of(&stack)).unwrap().uid();
    for (name, text) in [("server.crt", certificate.pem()), ("server.key", key.serialize_pem())] {
        let file = cluster_of(&stack).join(name);
        fs::write(&file, text).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        chown(&file, Some(owner), None).unwrap();
    }
    stack.set("ssl", "on").await;
    stack.postgres.restart().unwrap();

    // The host, the query, the system's authorities, and words of the refusal if there is one.
    let cases = [
        ("127.0.0.1", "sslmode=require", "wrong.pem", None),
        ("localhost", "sslmode=require&sslrootcert=right.pem", "wrong.pem", None),
        ("127.0.0.1", "sslmode=require&sslrootcert=wrong.pem", "wrong.pem", Some("UnknownIssuer")),
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=right.pem", "wrong.pem", None),
        (
            "127.0.0.1",
            "sslmode=verify-ca&sslrootcert=no.pem",
            "right.pem",
            Some("=no.pem: No such"),
        ),
        ("127.0.0.1", "sslrootcert=system", "right.pem", None),
        ("127.0.0.1", "sslrootcert=system", "wrong.pem", Some("check sslmode and sslrootcert")),
        ("localhost", "sslrootcert=system", "right.pem", Some("not valid for name")),
        ("127.0.0.1", "sslmode=require&sslrootcert=system", "right.pem", Some("too weak")),
    ];
    for (host, query, system_roots, expected) in cases {
        let url = format!("{}?{query}", stack.postgres.url().replace("127.0.0.1", host));
        match (refusal(&stack, &url, system_roots), expected) {
            (None, None) => {}
            (Some(said), Some(words)) if said.contains(words) => {}
            (said, _) => panic!("{host} with {query}, trusting {system_roots}: {said:?}"),
        }
    }
}

#[tokio::test]
async fn the_runbooks_steps_change_the_password_twice_under_a_live_match() {
    let page = include_str!("../../docs/production.md");
    let (_, section) = page.split_once("### Change the database's password").unwrap();
    let mut blocks = section.split("```sql\n").skip(1).map(|it| it.split_once("```").unwrap().0);
    let (before_deploy, after_deploy) = (blocks.next().unwrap(), blocks.next().unwrap());

    let stack = Stack::start();
    stack.execute("CREATE ROLE game LOGIN PASSWORD 'game-secret'").await;
    stack.execute("CREATE DATABASE game OWNER game").await;
    let address = address_in(stack.postgres.url());
    let url_of = |role: &str| format!("postgres://{role}:{role}-secret@{address}/game");
    let program = stack.postgres_programs().await.join("psql");
    let psql = |url: &str, script: &str, variables: &[String]| {
        fs::write(stack.dir.path().join("steps.sql"), script).unwrap();
        let mut psql = Command::new(&program);
        psql.args([url, "-XAt", "--set=ON_ERROR_STOP=1", "--file=steps.sql"]);
        psql.args(variables.iter().map(|variable| format!("--set={variable}")));
        let output = psql.current_dir(stack.dir.path()).output().unwrap();
        let [printed, said] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        if output.status.success() { Ok(printed) } else { Err(said) }
    };
    let mut node = stack.node_with("127.0.0.1:0", &["--database-url", &url_of("game")]);
    let (id, players) = node.unhurried_duel().await;

    for (turn, (old, new)) in (1..).zip([("game", "game_2"), ("game_2", "game_3")]) {
        let variables = [
            "owner=game".to_owned(),
            format!("old={old}"),
            format!("new={new}"),
            format!("password={new}-secret"),
        ];
        psql(stack.postgres.url(), before_deploy, &variables).unwrap();
        let next = stack.node_with("127.0.0.1:0", &["--database-url", &url_of(new)]);
        node.signal(nix::sys::signal::Signal::SIGTERM);
        assert!(node.child.wait().unwrap().success());
        node = next;
        // This table stands for one that a later release's migration makes.
        psql(&url_of(new), &format!("CREATE TABLE by_{new} ()"), &[]).unwrap();
        psql(stack.postgres.url(), after_deploy, &variables).unwrap();

        assert!(psql(&url_of(old), "", &[]).unwrap_err().contains("authentication failed"));
        let owners = "SELECT DISTINCT tableowner FROM pg_tables WHERE schemaname = 'public'";
        assert_eq!(psql(&url_of(new), owners, &[]).unwrap(), "game\n");
        let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
        let (mut south, _) = Socket::join(&node.url, &id, &players[1]).await;
        north.act(turn, EndTurn {});
        south.act(turn, EndTurn {});
        assert_eq!(receive!(north, Update).result.unwrap().revision, turn);
    }
}
