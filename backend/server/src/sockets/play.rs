//! `GET /v1/matches/{id}/socket`: first join, rejoin and watching are this one path.

use std::{convert::Infallible, sync::Arc, time::Instant};

use actix_web::{HttpRequest, HttpResponse, web};
use carom_protocol as wire;
use uuid::Uuid;

use super::{Hangup, client::Client, opening::accept, relay::relay};
use crate::{
    context::Context,
    http::{Problem, Shared, was_relayed},
    random,
    running::{Located, Running, locate},
};

pub(crate) async fn play(
    context: Shared,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let relayed = was_relayed(&context, &request)?;
    // A bad id is told on the socket, since a browser cannot read a handshake's answer.
    let match_id = id.parse::<Uuid>().map_err(|_| {
        Box::new(Problem::not_found(format!("The match id {:?} is not a UUID.", *id)))
    });
    let worker = context.workers.of(match_id.as_ref().map_or_else(|_| random::id(), |&id| id));
    let context = Arc::clone(&context);
    accept(&request, worker, async move |mut client| {
        let Err(hangup) = serve(&context, &mut client, match_id, relayed).await;
        Box::pin(client.close(hangup)).await;
    })
}

async fn serve(
    context: &Arc<Context>,
    client: &mut Client,
    match_id: Result<Uuid, Box<Problem>>,
    relayed: bool,
) -> Result<Infallible, Hangup> {
    // These are boxed, or every socket's task would carry room for the largest for its whole life.
    let (hello, bearer) = Box::pin(client.hello(context)).await?;
    let match_id = match_id.map_err(|problem| *problem)?;
    // A relayed socket is closed by the match's owner, which checks its token too.
    let revoked = context.tokens.revocations.until_revoked(bearer.session_id);
    match Box::pin(locate(context, match_id, relayed)).await? {
        Located::There(owner) => Box::pin(relay(context, client, match_id, &owner, hello)).await,
        Located::Here(running) => {
            let hangup = tokio::select! {
                hangup = pump(context, client, &running, bearer.player_id, hello) => hangup,
                bye = revoked => Err(bye.into()),
            };
            running.leave(context, client.id);
            hangup
        }
    }
}

async fn pump(
    context: &Context,
    client: &mut Client,
    running: &Running,
    player: Uuid,
    hello: wire::Hello,
) -> Result<Infallible, Hangup> {
    let socket = client.id;
    running.join(context, socket, Arc::clone(&client.mouth), player, &hello);
    drop(hello);
    loop {
        let frame = client.receive().await?;
        let is_command = matches!(frame.kind, Some(wire::client_frame::Kind::Command(_)));
        let arrived = is_command.then(Instant::now);
        running.drive(context, |referee, now| referee.handle_frame(socket, frame, now));
        if let Some(arrived) = arrived {
            context.metrics.ack_seconds.observe(arrived.elapsed().as_secs_f64());
        }
    }
}
