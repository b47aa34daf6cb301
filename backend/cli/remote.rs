//! What the commands that call a server's admin routes have in common.

use std::{env, fs, path::PathBuf};

use anyhow::Context;
use carom_sdk::ClientOptions;

#[derive(clap::Args)]
pub struct TrustArgs {
    /// For https, trust the certificates in this PEM file too
    #[arg(long, value_name = "FILE")]
    root_certificate: Option<PathBuf>,
}

impl TrustArgs {
    pub fn client_options(&self) -> anyhow::Result<ClientOptions> {
        let read = |path: &PathBuf| {
            fs::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let root_certificate_pem = self.root_certificate.as_ref().map(read).transpose()?;
        Ok(ClientOptions { root_certificate_pem, ..ClientOptions::default() })
    }
}

pub fn admin_token() -> anyhow::Result<String> {
    let token = env::var("CAROM_ADMIN_TOKEN").ok().filter(|token| !token.is_empty());
    token.context("set CAROM_ADMIN_TOKEN to the server's admin token, which `carom dev` prints")
}
