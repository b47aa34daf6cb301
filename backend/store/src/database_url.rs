//! Reading `DATABASE_URL`, with libpq's meaning for the TLS settings that sqlx reads differently.

use std::fs::File;

use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use url::Url;

use crate::StoreError;

/// A setting's keys in the URL, libpq's first, and the variable that stands in for them.
type Setting = (&'static [&'static str], &'static str);

const MODE: Setting = (&["sslmode", "ssl-mode"], "PGSSLMODE");
const ROOT: Setting = (&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");
const CERTIFICATE: Setting = (&["sslcert", "ssl-cert"], "PGSSLCERT");
const KEY: Setting = (&["sslkey", "ssl-key"], "PGSSLKEY");

/// `variable` reads the environment.
pub(crate) fn parse(
    url: &str,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<PgConnectOptions, StoreError> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err(StoreError::BadUrl("it does not start with postgres://".into()));
    }
    let url = Url::parse(url).map_err(|error| StoreError::BadUrl(error.to_string()))?;
    let mut options =
        PgConnectOptions::from_url(&url).map_err(|error| StoreError::BadUrl(error.to_string()))?;
    let value_of = |(keys, name): Setting| {
        let in_url = url.query_pairs().filter(|(key, _)| keys.contains(&key.as_ref())).last();
        let value = in_url.map(|(_, value)| value.into_owned()).or_else(|| variable(name));
        value.filter(|value| !value.is_empty())
    };

    // sqlx always trusts the system's authorities, so an empty list of others leaves only those.
    options = match (value_of(ROOT).as_deref(), options.get_ssl_mode()) {
        (None, _) => options.ssl_root_cert_from_pem(Vec::new()),
        (Some("system"), _) => {
            if let Some(mode) = value_of(MODE).filter(|it| !it.eq_ignore_ascii_case("verify-full"))
            {
                return Err(StoreError::Tls(format!(
                    "sslmode={mode} is too weak for sslrootcert=system, since anybody can get a \
                     certificate from a public authority; use sslmode=verify-full"
                )));
            }
            options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert_from_pem(Vec::new())
        }
        (Some(root), PgSslMode::Require) => {
            check_file(ROOT, root)?;
            options.ssl_mode(PgSslMode::VerifyCa)
        }
        (Some(root), PgSslMode::VerifyCa | PgSslMode::VerifyFull) => {
            check_file(ROOT, root)?;
            options
        }
        (Some(_), _) => options,
    };
    if !matches!(options.get_ssl_mode(), PgSslMode::Disable | PgSslMode::Allow | PgSslMode::Prefer)
        && let (Some(certificate), Some(key)) = (value_of(CERTIFICATE), value_of(KEY))
    {
        check_file(CERTIFICATE, &certificate)?;
        check_file(KEY, &key)?;
    }
    // PgBouncer refuses a connection that sets extra_float_digits.
    Ok(options.application_name("carom").extra_float_digits(None).disable_statement_logging())
}

/// sqlx's own error for a file that it cannot read names neither the file nor the setting.
fn check_file((keys, _): Setting, path: &str) -> Result<(), StoreError> {
    // sqlx lets a variable hold the PEM text itself.
    if path.trim_start().starts_with("-----BEGIN") {
        return Ok(());
    }
    let unreadable = |cause| StoreError::Tls(format!("cannot read {}={path}: {cause}", keys[0]));
    File::open(path).map(drop).map_err(unreadable)
}

#[test]
fn a_variable_stands_in_for_a_key_that_the_url_lacks() {
    let mode = |query: &str, root: &str| {
        let variable = |name: &str| (name == "PGSSLROOTCERT").then(|| root.to_owned());
        let parsed = parse(&format!("postgres://db.example/carom?{query}"), variable);
        parsed.map_or_else(|error| error.to_string(), |it| format!("{:?}", it.get_ssl_mode()))
    };
    assert_eq!(mode("", "system"), "VerifyFull");
    assert_eq!(mode("sslmode=require", "Cargo.toml"), "VerifyCa");
    assert_eq!(mode("sslmode=require", ""), "Require");
    assert_eq!(mode("sslmode=require&sslrootcert=Cargo.toml", "system"), "VerifyCa");
    assert_eq!(mode("sslmode=disable", "absent.pem"), "Disable");
    assert!(mode("sslmode=verify-ca", "system").contains("sslmode=verify-ca is too weak"));
    let client = "sslmode=require&sslcert=Cargo.toml&sslkey=absent.key";
    assert!(mode(client, "").contains("cannot read sslkey=absent.key"));
}
