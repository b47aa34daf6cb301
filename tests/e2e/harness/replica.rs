//! A streaming replica of a stack's Postgres.

use std::{fs, path::PathBuf, process::Command};

use carom_devtools::Postgres;
use sqlx::AssertSqlSafe;

use super::{Stack, Switch, eventually};

pub struct Replica {
    pub postgres: Postgres,
    /// The WAL comes through this. Delay it for a replica that is behind, or silence it.
    pub link: Switch,
}

impl Stack {
    /// Runs statements that return nothing of interest.
    pub async fn execute(&self, statements: &str) {
        let statements = sqlx::raw_sql(AssertSqlSafe(statements.to_owned()));
        statements.execute(&mut self.sql().await).await.unwrap();
    }

    /// Changes one of Postgres's settings, for open sessions too.
    pub async fn set(&self, name: &str, value: &str) {
        self.execute(&format!("ALTER SYSTEM SET {name} = '{value}'")).await;
        self.execute("SELECT pg_reload_conf()").await;
    }

    /// The folder of the programs of the server's own release.
    pub async fn postgres_programs(&self) -> PathBuf {
        let query = sqlx::query_scalar("SELECT setting FROM pg_config WHERE name = 'BINDIR'");
        let folder: String = query.fetch_one(&mut self.sql().await).await.unwrap();
        folder.into()
    }

    /// An asynchronous replica, which is streaming when this returns. A stack can have one.
    pub async fn replica(&self) -> Replica {
        let link = Switch::to(self.postgres.url());
        let [primary, copy] = ["data", "replica"].map(|name| self.dir.path().join(name));
        let cluster = copy.join("postgres/cluster");
        let mut backup = Command::new(self.postgres_programs().await.join("pg_basebackup"));
        backup.args(["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--dbname"]);
        backup.arg(format!("{}?application_name=standby", link.url)).arg("-D").arg(&cluster);
        // Under root, Postgres runs as another user, who has to own the copy too.
        let mut chown = Command::new("chown");
        chown.args(["-R", "--reference"]).arg(primary.join("postgres/cluster")).arg(&cluster);
        for mut command in [backup, chown] {
            let output = command.output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        fs::copy(primary.join("postgres/password"), copy.join("postgres/password")).unwrap();

        let postgres = Postgres::start(&copy).unwrap();
        self.await_replica("state = 'streaming'").await;
        Replica { postgres, link }
    }

    /// A replica that every commit waits for.
    pub async fn synchronous_replica(&self) -> Replica {
        let replica = self.replica().await;
        self.set("synchronous_standby_names", "standby").await;
        self.await_replica("sync_state = 'sync'").await;
        replica
    }

    /// Waits until the replica's row of `pg_stat_replication` meets a condition.
    pub async fn await_replica(&self, condition: &str) {
        let text = format!("SELECT FROM pg_stat_replication WHERE {condition}");
        let mut sql = self.sql().await;
        eventually(condition, async || {
            sqlx::query(AssertSqlSafe(text.clone())).fetch_optional(&mut sql).await.unwrap()
        })
        .await;
    }

    /// Crashes the primary, and promotes the replica with only the WAL that has reached it.
    /// Afterwards `self.postgres` is the new primary, and `replica.postgres` the stopped old one.
    pub async fn fail_over(&mut self, replica: &mut Replica) {
        replica.link.silence();
        self.postgres.stop_immediate().unwrap();
        self.switch_over(replica).await;
    }

    /// The same, but the old primary stays up.
    pub async fn switch_over(&mut self, replica: &mut Replica) {
        std::mem::swap(&mut self.postgres, &mut replica.postgres);
        assert_eq!(self.count("SELECT pg_promote()::int::bigint").await, 1);
    }
}
