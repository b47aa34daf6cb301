//! Finding the installed Postgres programs, which most systems keep off `PATH`.

use std::{
    env, fs,
    path::{self, Path, PathBuf},
    process::Command,
};

use super::PostgresError;

/// Folders with one entry for each installed version, and how those entries' names begin.
const VERSION_FOLDERS: [(&str, &str); 6] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/usr/local", "pgsql"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

/// A folder that holds both `initdb` and `postgres`.
pub(super) struct Programs(PathBuf);

impl Programs {
    /// The first installation, or the first of the major version that an existing cluster needs.
    pub(super) fn find(version: Option<&str>) -> Result<Self, PostgresError> {
        let (folders, searched) = match env::var_os("CAROM_POSTGRES_BIN").map(PathBuf::from) {
            Some(named) => (vec![named.clone()], format!("CAROM_POSTGRES_BIN ({named:?})")),
            None => (usual_folders(), "PATH or the usual places".to_owned()),
        };
        let installed: Vec<_> = folders.iter().filter_map(|folder| Self::within(folder)).collect();
        if installed.is_empty() {
            return Err(PostgresError::NotInstalled { searched });
        }
        installed
            .into_iter()
            .find(|programs| version.is_none() || programs.major_version().as_deref() == version)
            .ok_or_else(|| PostgresError::OtherVersion { needed: version.unwrap_or("").into() })
    }

    pub(super) fn initdb(&self) -> PathBuf {
        self.0.join("initdb")
    }

    pub(super) fn postgres(&self) -> PathBuf {
        self.0.join("postgres")
    }

    fn within(folder: &Path) -> Option<Self> {
        let programs = Self(path::absolute(folder).ok()?);
        (programs.initdb().is_file() && programs.postgres().is_file()).then_some(programs)
    }

    /// From a line such as `postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)`.
    fn major_version(&self) -> Option<String> {
        let output = Command::new(self.postgres()).arg("--version").output().ok()?;
        let line = String::from_utf8(output.stdout).ok()?;
        Some(line.split_whitespace().nth(2)?.chars().take_while(char::is_ascii_digit).collect())
    }
}

fn usual_folders() -> Vec<PathBuf> {
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    for (shelf, prefix) in VERSION_FOLDERS {
        let entries = fs::read_dir(shelf).into_iter().flatten().flatten();
        let mut versions: Vec<_> = entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path().join("bin"))
            .collect();
        versions.sort();
        folders.extend(versions.into_iter().rev());
    }
    folders
}
