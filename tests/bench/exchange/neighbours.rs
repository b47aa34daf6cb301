//! Light matches alone, and beside heavy ones.

pub async fn measure() -> anyhow::Result<serde_json::Value> {
    anyhow::bail!("this benchmark is not written yet")
}
