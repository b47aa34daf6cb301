//! A node that is asked for more than it can serve.

pub async fn measure() -> anyhow::Result<serde_json::Value> {
    anyhow::bail!("this benchmark is not written yet")
}
