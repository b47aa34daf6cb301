//! The `--engine-version` flag of the commands that play a ruleset.

use anyhow::{Context, ensure};
use carom_rules::{ENGINE_VERSION, Engine, Ruleset};

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Play by the rules of this engine version; 1 is that of release 0.1.0
    #[arg(long, value_name = "N", default_value_t = ENGINE_VERSION)]
    engine_version: u32,
}

impl EngineArgs {
    /// The version that was asked for, if it can play this ruleset.
    pub fn for_ruleset(&self, ruleset: &Ruleset) -> anyhow::Result<Engine> {
        let (asked, needs) = (self.engine_version, ruleset.engine_version());
        let engine = Engine::new(asked).with_context(|| {
            format!("--engine-version is {asked}, and must be from 1 to {ENGINE_VERSION}")
        })?;
        ensure!(
            asked >= needs,
            "--engine-version is {asked}, and {} needs version {needs} or later",
            ruleset.name()
        );
        Ok(engine)
    }
}
