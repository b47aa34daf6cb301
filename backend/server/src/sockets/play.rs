//! `GET /v1/matches/{id}/socket`: a first join, a rejoin and watching all take this one path.

use std::{convert::Infallible, sync::Arc, time::Instant};

use actix_web::{
    HttpRequest, HttpResponse,
    web::{self, Data},
};
use carom_auth::Auth;
use carom_protocol as wire;
use carom_system::random;
use uuid::Uuid;

use super::{accept::accept, client::Client, relay::relay};
use crate::{
    hosting::{HostedMatch, HostingDriver, Located},
    http::was_relayed,
    metrics::Metrics,
    peers::Peers,
    problem::Problem,
    websocket::Hangup,
};

/// The parts of the node that a match's socket uses.
pub(super) struct PlayParts {
    pub auth: Data<Auth>,
    pub hosting: Data<HostingDriver>,
    pub peers: Data<Peers>,
    pub metrics: Data<Metrics>,
}

pub(crate) async fn play(
    auth: Data<Auth>,
    hosting: Data<HostingDriver>,
    peers: Data<Peers>,
    metrics: Data<Metrics>,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    // A proof for another node is refused before all else, which is how nodes check each other's addresses.
    was_relayed(&request)?;
    // A bad id is reported on the socket, since a browser cannot read the answer to a handshake.
    let match_id = id.parse::<Uuid>().map_err(|_| {
        Box::new(Problem::not_found(format!("The match id {:?} is not a UUID.", *id)))
    });
    let worker =
        hosting.workers.of(match_id.as_ref().map_or_else(|_| random::id(), |&id| id)).clone();
    let parts = PlayParts { auth, hosting, peers, metrics };
    accept(&request, worker, async move |mut client| {
        let Err(hangup) = serve(&parts, &mut client, match_id).await;
        Box::pin(client.close(hangup)).await;
    })
}

async fn serve(
    parts: &PlayParts,
    client: &mut Client,
    match_id: Result<Uuid, Box<Problem>>,
) -> Result<Infallible, Hangup> {
    // The large futures are boxed, or every socket's task would have room for them all its life.
    let (hello, bearer) = Box::pin(client.hello(&parts.auth)).await?;
    let match_id = match_id.map_err(|problem| *problem)?;
    let _attending = client.pass.share.attend(match_id);
    match Box::pin(client.pass.share.locate(match_id)).await.map_err(Problem::from)? {
        // The owner checks the token too, and closes the socket if the session is revoked.
        Located::There(owner) => Box::pin(relay(parts, client, match_id, &owner, hello)).await,
        Located::Here(hosted) => {
            let hangup = tokio::select! {
                hangup = pass_frames_to_match(parts, client, &hosted, bearer.player_id, hello) => hangup,
                revoked = parts.auth.until_revoked(bearer.session_id) => Err(Problem::from(revoked).into()),
            };
            hosted.leave(&parts.hosting, client.id);
            hangup
        }
    }
}

/// The referee's answers do not come back through here: the match writes them to the socket itself.
async fn pass_frames_to_match(
    parts: &PlayParts,
    client: &mut Client,
    hosted: &HostedMatch,
    player: Uuid,
    hello: wire::Hello,
) -> Result<Infallible, Hangup> {
    let socket = client.id;
    hosted.join(&parts.hosting, socket, Arc::clone(&client.writer), client.level, player, &hello);
    drop(hello);
    loop {
        let frame = client.receive().await?;
        let is_command = matches!(frame.kind, Some(wire::client_frame::Kind::Command(_)));
        let arrived = is_command.then(Instant::now);
        hosted.drive(&parts.hosting, |referee, now| referee.handle_frame(socket, frame, now));
        if let Some(arrived) = arrived {
            parts.metrics.ack_seconds.observe(arrived.elapsed().as_secs_f64());
        }
    }
}
