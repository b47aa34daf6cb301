//! The SQL that records the spans in which no node served, which slow matches are given back.

use carom_hosting::limits::{LEASE_MS, OUTAGE_AFTER_MS};
use carom_log::limits::LONG_OUTAGE_MS;

use crate::limits::KEPT_OUTAGES;

/// When the lease that ends at `lease_until` was last renewed, in Unix milliseconds.
pub(crate) fn renewed_at(lease_until: &str) -> String {
    format!("((1000 * extract(epoch FROM {lease_until}))::bigint - {LEASE_MS})")
}

/// Selects `began_at` and `ended_at` of the outage that lasts until now, if there is one. A dead node's
/// lease outlives it, so a silence that would pause a node's matches counts even under a lease.
pub(crate) fn open_outage() -> String {
    let last_renewal = renewed_at("max(lease_until)");
    format!(
        "SELECT began_at, carom_now_ms() AS ended_at
         FROM (SELECT greatest({last_renewal}, (SELECT served_until FROM departed_nodes)) AS began_at,
                      max(lease_until) > statement_timestamp() AS is_leased
               FROM nodes) last_served
         WHERE carom_now_ms() - began_at > CASE WHEN is_leased THEN {OUTAGE_AFTER_MS} ELSE 0 END"
    )
}

/// The `WITH` queries by which a renewal records the outage that it ends. Long and short outages are
/// counted apart, so that many restarts cannot push out a long one.
pub(crate) fn record_outage() -> String {
    let (open_outage, is_long) = (open_outage(), format!("ended_at - began_at > {LONG_OUTAGE_MS}"));
    format!(
        "recorded AS (
             INSERT INTO outages (began_at, ended_at) {open_outage} ON CONFLICT DO NOTHING
             RETURNING {is_long} AS is_long
         ), forgotten AS (
             DELETE FROM outages WHERE EXISTS (SELECT FROM recorded) AND began_at IN (
                 SELECT began_at FROM outages WHERE ({is_long}) = (SELECT is_long FROM recorded)
                 ORDER BY began_at DESC OFFSET {KEPT_OUTAGES} - 1)
         )"
    )
}
