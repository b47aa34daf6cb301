//! Running sqlx's queries and transactions on a [`Pool`].

use std::ops::{Deref, DerefMut};

use futures_util::{
    FutureExt, StreamExt, TryFutureExt, TryStreamExt,
    future::BoxFuture,
    stream::{self, BoxStream},
};
use sqlx::{
    Either, Execute, Executor, PgConnection, Postgres, SqlSafeStr, SqlStr,
    postgres::{PgQueryResult, PgRow, PgStatement, PgTypeInfo},
};

use super::{Pool, checkout::Checkout};

impl<'p> Executor<'p> for &'p Pool {
    type Database = Postgres;

    /// No row is handed out until the last has come: rows arrive before their statement commits.
    fn fetch_many<'e, 'q: 'e, E>(
        self,
        query: E,
    ) -> BoxStream<'e, sqlx::Result<Either<PgQueryResult, PgRow>>>
    where
        'p: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        let all = async move {
            let mut checkout = self.check_out().await?;
            let (raw, primary) = checkout.parts();
            let answer = primary.guard(raw.fetch_many(query).try_collect::<Vec<_>>()).await;
            checkout.finish(answer).await
        };
        all.map_ok(|items| stream::iter(items).map(Ok)).try_flatten_stream().boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E>(self, query: E) -> BoxFuture<'e, sqlx::Result<Option<PgRow>>>
    where
        'p: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        self.fetch_all(query).map_ok(|rows| rows.into_iter().next()).boxed()
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        parameters: &'e [PgTypeInfo],
    ) -> BoxFuture<'e, sqlx::Result<PgStatement>>
    where
        'p: 'e,
    {
        Box::pin(async move {
            let mut checkout = self.check_out().await?;
            let (raw, primary) = checkout.parts();
            let answer = primary.guard(raw.prepare_with(sql, parameters)).await;
            checkout.finish(answer).await
        })
    }
}

/// Run its statements on `&mut *transaction`. Dropping it closes its connection, which rolls it back.
pub(crate) struct Transaction(Checkout);

impl Pool {
    pub async fn begin(&self) -> sqlx::Result<Transaction> {
        self.begin_with("BEGIN").await
    }

    pub async fn begin_with(&self, statement: impl SqlSafeStr) -> sqlx::Result<Transaction> {
        let statement = statement.into_sql_str();
        let mut checkout = self.check_out().await?;
        checkout.is_transaction = true;
        let (raw, primary) = checkout.parts();
        primary.guard(raw.execute(statement)).await?;
        Ok(Transaction(checkout))
    }
}

impl Transaction {
    pub async fn commit(mut self) -> sqlx::Result<()> {
        let (raw, primary) = self.0.parts();
        let answer = primary.guard(raw.execute("COMMIT")).await;
        self.0.finish(answer).await.map(drop)
    }
}

impl Deref for Transaction {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        self.0.raw()
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut PgConnection {
        self.0.parts().0
    }
}
