//! The certificates that the client trusts, for HTTP and sockets alike.

use std::sync::Arc;

use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};

use crate::Error;

/// A configuration that trusts `extra_pem`. It trusts the system's roots too only if they are
/// `needed`, because reading them is slow.
pub(crate) fn config(needed: bool, extra_pem: Option<&[u8]>) -> Result<ClientConfig, Error> {
    let mut roots = RootCertStore::empty();
    if let Some(pem) = extra_pem {
        for certificate in CertificateDer::pem_slice_iter(pem) {
            roots.add(certificate.map_err(bad)?).map_err(bad)?;
        }
        if roots.is_empty() {
            return Err(bad("it holds no PEM certificate"));
        }
    }
    if needed {
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    }
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with cc alone")]
    let builder =
        ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()
            .expect("ring offers the default versions");
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}

fn bad(cause: impl ToString) -> Error {
    Error::BadCertificate(cause.to_string())
}
