//! Pairing, takeovers, sign-ins and ratings with Postgres far away.

pub async fn measure() -> anyhow::Result<serde_json::Value> {
    anyhow::bail!("this benchmark is not written yet")
}
