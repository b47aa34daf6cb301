//! Work that reaches Postgres in batches.
