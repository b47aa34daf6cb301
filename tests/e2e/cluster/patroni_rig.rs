//! Three Postgres servers under Patroni, with etcd, and an HAProxy that leads to the primary.

use std::{
    fs::{self, File},
    net::{SocketAddr, TcpListener},
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::json;
use sqlx::{Connection, PgConnection};

use crate::harness::*;

pub struct Patroni {
    /// A `DATABASE_URL` that leads through HAProxy.
    pub url: String,
    members: Vec<Member>,
    _haproxy: Process,
    _etcd: Process,
}

/// Dropping it is `kill -9`.
struct Process {
    child: Child,
    log: PathBuf,
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let log = fs::read_to_string(&self.log).unwrap_or_default();
            let lines: Vec<&str> = log.lines().collect();
            let end = lines[lines.len().saturating_sub(20)..].join("\n");
            eprintln!("--- the end of {}\n{end}", self.log.display());
        }
    }
}

/// Dropping it kills Patroni and its Postgres, as the loss of their machine would.
struct Member {
    patroni: Process,
    postgres: SocketAddr,
    api: SocketAddr,
    data: PathBuf,
}

impl Drop for Member {
    fn drop(&mut self) {
        let _ = self.patroni.child.kill();
        let lock = fs::read_to_string(self.data.join("postmaster.pid")).unwrap_or_default();
        if let Some(Ok(pid @ 1..)) = lock.lines().next().map(str::parse) {
            let _ = kill(Pid::from_raw(pid), Signal::SIGKILL);
        }
    }
}

/// Where the processes work, and as whom.
struct Site {
    folder: PathBuf,
    uid: u32,
    gid: u32,
}

impl Site {
    fn run(&self, name: &str, program: &str, args: &[&str]) -> Process {
        let log = self.folder.join(format!("{name}.log"));
        let file = File::create(&log).unwrap();
        let mut command = Command::new(program);
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap_or_default());
        command.env_clear().env("PATH", path).env("HOME", &self.folder).env("LC_ALL", "C");
        command.args(args).current_dir(&self.folder).uid(self.uid).gid(self.gid);
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        Process { child, log }
    }

    fn etcd(&self, clients: SocketAddr, peers: SocketAddr) -> Process {
        let flags = format!(
            "--name=only --data-dir=etcd --initial-cluster=only=http://{peers} \
             --listen-peer-urls=http://{peers} --initial-advertise-peer-urls=http://{peers} \
             --listen-client-urls=http://{clients} --advertise-client-urls=http://{clients}"
        );
        self.run("etcd", "etcd", &flags.split(' ').collect::<Vec<_>>())
    }

    fn member(&self, name: &str, programs: &Path, addresses: [SocketAddr; 3]) -> Member {
        let ([etcd, postgres, api], data) = (addresses, self.folder.join(name));
        let settings = json!({
            "scope": "carom",
            "name": name,
            "restapi": { "listen": api, "connect_address": api },
            "etcd3": { "host": etcd },
            "watchdog": { "mode": "off" },
            "bootstrap": {
                "dcs": { "ttl": 20, "loop_wait": 2, "retry_timeout": 5, "synchronous_mode": true },
                "initdb": [{ "encoding": "UTF8" }, { "auth": "trust" }],
            },
            "postgresql": {
                "listen": postgres,
                "connect_address": postgres,
                "data_dir": data,
                "bin_dir": programs,
                "pgpass": self.folder.join(format!("{name}.pgpass")),
                "authentication": {
                    "superuser": { "username": "carom" },
                    "replication": { "username": "replicator" },
                },
                "parameters": { "unix_socket_directories": "" },
                "basebackup": { "checkpoint": "fast" },
            },
        });
        let file = format!("{name}.yaml");
        fs::write(self.folder.join(&file), settings.to_string()).unwrap();
        Member { patroni: self.run(name, "patroni", &[&file]), postgres, api, data }
    }

    fn haproxy(&self, address: SocketAddr, members: &[Member]) -> Process {
        let mut settings = format!(
            "listen primary\n bind {address}\n mode tcp\n option httpchk GET /primary\n \
             timeout connect 2s\n timeout client 30m\n timeout server 30m\n timeout check 2s\n \
             default-server inter 500ms rise 1 fall 2\n"
        );
        for (Member { postgres, api, .. }, number) in members.iter().zip(1..) {
            settings += &format!(" server member{number} {postgres} check port {}\n", api.port());
        }
        fs::write(self.folder.join("haproxy.cfg"), settings).unwrap();
        self.run("haproxy", "haproxy", &["-db", "-f", "haproxy.cfg"])
    }
}

fn url_of(address: SocketAddr) -> String {
    format!("postgres://carom@{address}/postgres")
}

/// Whether a server answers, and says that `condition` holds.
async fn holds(url: &str, condition: &'static str) -> bool {
    let Ok(mut sql) = PgConnection::connect(url).await else { return false };
    sqlx::query_scalar(condition).fetch_one(&mut sql).await.unwrap_or(false)
}

impl Patroni {
    /// It uses the programs of the stack's own Postgres, and runs as the same user.
    pub async fn start(stack: &Stack) -> Self {
        let owner = fs::metadata(stack.dir.path().join("data/postgres/cluster")).unwrap();
        let site =
            Site { folder: stack.dir.path().join("patroni"), uid: owner.uid(), gid: owner.gid() };
        fs::create_dir(&site.folder).unwrap();
        chown(&site.folder, Some(site.uid), Some(site.gid)).unwrap();
        // These ports are below those that the kernel gives to outgoing connections.
        let mut free = (7_900..10_000)
            .filter_map(|port| TcpListener::bind(("127.0.0.1", port)).ok()?.local_addr().ok());
        let mut address = || free.next().unwrap();

        let (store, primary) = (address(), address());
        let etcd = site.etcd(store, address());
        let programs = stack.postgres_programs().await;
        let member = |name| site.member(name, &programs, [store, address(), address()]);
        let members = Vec::from(["east", "west", "north"].map(member));
        let haproxy = site.haproxy(primary, &members);
        let patroni = Self { url: url_of(primary), members, _haproxy: haproxy, _etcd: etcd };
        let streaming = "SELECT count(*) = 2 FROM pg_stat_replication WHERE state = 'streaming'";
        eventually("both replicas stream", async || {
            holds(&patroni.url, streaming).await.then_some(())
        })
        .await;
        patroni
    }

    /// Waits until commits wait for a replica, and Patroni has noted that it may promote that one.
    pub async fn await_synchronous_replica(&self) {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        eventually("a replica is synchronous", async || {
            for member in &self.members {
                let answer = client.get(format!("http://{}/synchronous", member.api)).send().await;
                if answer.is_ok_and(|answer| answer.status() == 200) {
                    return Some(());
                }
            }
            None
        })
        .await;
        let waits = "SELECT count(*) = 1 FROM pg_stat_replication WHERE sync_state = 'sync'";
        assert!(holds(&self.url, waits).await);
    }

    /// Waits until some member is the primary, and gives its place.
    pub async fn await_primary(&self) -> usize {
        eventually("a member is the primary", async || {
            for (index, member) in self.members.iter().enumerate() {
                if holds(&url_of(member.postgres), "SELECT NOT pg_is_in_recovery()").await {
                    return Some(index);
                }
            }
            None
        })
        .await
    }

    pub async fn kill_primary(&mut self) {
        let primary = self.await_primary().await;
        drop(self.members.remove(primary));
    }
}
