//! What staff read from a match's log: its story, replay, states and verdict, and its file.

use actix_web::{
    HttpRequest, HttpResponse,
    web::{self, Data},
};
use carom_audit::{Failure, MomentError, Stored, Story, pinned_hash, reports};
use carom_lobby::{Lobby, LobbyError};
use carom_log::{Keyring, ReplayFile};
use carom_protocol as wire;
use carom_referee::replay_for;
use carom_rules::{Seat, Viewer};
use carom_store::Store;
use carom_system::ComputeKind;
use tokio::sync::Semaphore;

use crate::{
    http::{Encoded, Reply, Staff, accepted_encoding, parse_id, part, query},
    limits::{AUDIT_PATIENCE, PARALLEL_AUDITS},
    long_requests::LongRequests,
    problem::Problem,
};

static AUDITS: Semaphore = Semaphore::const_new(PARALLEL_AUDITS);

pub(super) async fn story(
    lobby: Data<Lobby>,
    store: Data<Store>,
    staff: Staff,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<Encoded, Problem> {
    let match_id = parse_id("match id", &id)?;
    let names = lobby.listing(match_id).await?.names;
    let incidents = store.incidents(match_id).await?;
    let encoding = accepted_encoding(&request);
    let tell = move |stored: Stored| {
        let story = Story::tell(&stored.record, &stored.pinned(), &names, &incidents);
        Encoded::new(encoding, &reports::story(&stored.record, story))
    };
    audit(&request, &store, staff, &id, tell).await
}

pub(super) async fn replay(
    lobby: Data<Lobby>,
    store: Data<Store>,
    staff: Staff,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<Encoded, Problem> {
    let seat = match query::<String>(&request, "seat")?.as_deref() {
        None | Some("all") => None,
        Some(text) => {
            let listing = lobby.listing(parse_id("match id", &id)?).await?;
            staff.may_read(&listing.summary)?;
            let numbers: Vec<_> = (0..listing.names.len()).map(|seat| seat.to_string()).collect();
            let seat = (0..).zip(&numbers).find(|(_, number)| *number == text);
            let unknown = || {
                let numbers = numbers.join(", ");
                Problem::bad_request(format!("seat is {text:?}, and must be {numbers} or all."))
            };
            Some(seat.and_then(|(seat, _)| Seat::new(seat)).ok_or_else(unknown)?)
        }
    };
    let replay = move |stored: Stored| match (seat, stored.pinned()) {
        (Some(seat), Ok(rules)) => replay_for(rules, &stored.record.entries, Viewer::Seat(seat))
            .map_err(|bad| Failure::of(stored.record.summary.match_id, bad)),
        (_, pinned) => carom_audit::replay_all_seeing(&stored.record, &pinned),
    };
    let encoding = accepted_encoding(&request);
    let encode = move |stored| replay(stored).map(|replay| Encoded::new(encoding, &replay));
    audit(&request, &store, staff, &id, encode).await?.map_err(damaged)
}

pub(super) async fn dump(
    store: Data<Store>,
    staff: Staff,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<Encoded, Problem> {
    let (revision, tick) = (query(&request, "revision")?, query(&request, "tick")?);
    let encoding = accepted_encoding(&request);
    let dump = move |stored: Stored| {
        let moment = carom_audit::state_at(&stored.record, &stored.pinned(), revision, tick)?;
        Ok(Encoded::new(encoding, &reports::dump(moment)))
    };
    match audit(&request, &store, staff, &id, dump).await? {
        Ok(encoded) => Ok(encoded),
        Err(MomentError::Damaged(failure)) => Err(damaged(failure)),
        Err(missing) => Err(Problem::not_found(format!("In this match {missing}."))),
    }
}

pub(super) async fn verdict(
    keys: Data<Keyring>,
    store: Data<Store>,
    staff: Staff,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<Reply<wire::Verdict>, Problem> {
    let judge = move |stored: Stored| {
        reports::verdict(
            &stored.record,
            carom_audit::verify(&stored.record, &stored.pinned(), &keys),
        )
    };
    audit(&request, &store, staff, &id, judge).await.map(Reply)
}

pub(super) async fn export(
    store: Data<Store>,
    staff: Staff,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let encode = |Stored { record, ruleset }| {
        (
            record.summary.match_id,
            ReplayFile { record, ruleset: ruleset.unwrap_or_default() }.encode(),
        )
    };
    let (match_id, bytes) = audit(&request, &store, staff, &id, encode).await?;
    let bytes = bytes.map_err(|error| {
        Problem::conflict("file_too_large", format!("The file cannot be made: {error}."))
    })?;
    Ok(HttpResponse::Ok()
        .content_type("application/octet-stream")
        .insert_header((
            "content-disposition",
            format!("attachment; filename=\"{match_id}.carom\""),
        ))
        .insert_header(("cache-control", "no-store"))
        .body(bytes))
}

/// Works on a match that the caller may read, on the compute pool.
async fn audit<T: Send + 'static>(
    request: &HttpRequest,
    store: &Store,
    staff: Staff,
    id: &str,
    work: impl FnOnce(Stored) -> T + Send + 'static,
) -> Result<T, Problem> {
    let match_id = parse_id("match id", id)?;
    let turn =
        tokio::time::timeout(AUDIT_PATIENCE, AUDITS.acquire()).await.ok().and_then(Result::ok);
    let turn = turn
        .ok_or_else(|| Problem::unavailable("This node is busy with other audits; try again."))?;
    let record = store.stored_matches(&[match_id]).await?.pop();
    let record = record.ok_or(LobbyError::NoSuchMatch(match_id))?;
    staff.may_read(&record.summary)?;
    // The ruleset is read as it is stored now, since the node's cache would hide a change to it.
    let ruleset = store.compiled_ruleset(&pinned_hash(&record)).await?;
    let name = record.summary.ruleset.clone();
    let working =
        part::<LongRequests>(request).pool.run_whole(ComputeKind::Audit, &name, move || {
            let _turn = turn;
            work(Stored { record, ruleset })
        });
    let crashed = format!("The replay crashed; `carom audit verify {match_id}` names the entry.");
    working.await.map_err(|_| Problem::conflict("damaged", crashed))
}

fn damaged(Failure { seq, flaw, .. }: Failure) -> Problem {
    Problem::conflict("damaged", format!("The log is damaged at entry {seq}: {flaw}."))
}
