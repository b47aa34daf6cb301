//! A node's port: HTTP goes to the routes, and a WebSocket that they accept leaves actix for a worker.

use std::{
    error::Error,
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
};

use actix_codec::Framed;
use actix_http::{HttpMessage, HttpService, Request, Response, h1};
use actix_server::Server;
use actix_service::{Service, apply_fn_factory, map_config};
use actix_web::{
    App,
    body::{self, BodySize, BoxBody},
    dev::AppConfig,
    middleware, web,
};
use futures_util::SinkExt;
use socket2::{Domain, Socket, Type};
use tokio::net::TcpStream;

use crate::{
    admission,
    context::Context,
    http,
    limits::{HTTP_KEEP_ALIVE, LINGER},
    routes,
    sockets::{Detachable, Opening},
};

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    // Connections inherit these. Without the first, a Result would wait 40 ms behind its Ack.
    socket.set_tcp_nodelay(true)?;
    // Without this, one whose peer stops reading could never be closed.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(crate::limits::SEND_TIMEOUT))?;
    socket.bind(&address.into())?;
    // After a takeover, all of a node's players arrive at once.
    socket.listen(8_192)?;
    Ok(socket.into())
}

pub(crate) fn serve(context: Arc<Context>, listener: TcpListener) -> io::Result<Server> {
    let server = Server::build()
        .workers(context.workers.all().len())
        .disable_signals()
        .shutdown_timeout(LINGER.as_secs());
    let service = move || {
        let app = || {
            let app = App::new()
                .app_data(web::Data::from(Arc::clone(&context)))
                .wrap(middleware::from_fn(admission::limit_rates))
                .wrap(middleware::from_fn(http::encode_problems))
                .wrap(http::cors())
                .wrap(middleware::from_fn(admission::limit_idling))
                .configure(routes::mount);
            map_config(app, |()| AppConfig::default())
        };
        let upgrades = apply_fn_factory(app(), |(request, connection): (Request, _), app| {
            request.extensions_mut().insert(Detachable);
            let answering = app.call(request);
            async {
                let response = match answering.await {
                    Ok(response) => response.map_into_boxed_body().into(),
                    Err(error) => error.into(),
                };
                if let Err(error) = upgrade(response, connection).await {
                    tracing::debug!(%error, "a WebSocket handshake broke off");
                }
                Ok::<_, actix_web::Error>(())
            }
        });
        let (stopping, counting) = (Arc::clone(&context), Arc::clone(&context));
        HttpService::build()
            .on_connect_ext(move |_, data| {
                drop(data.insert(counting.admission.connections.clone()))
            })
            .keep_alive(HTTP_KEEP_ALIVE)
            .client_disconnect_timeout(LINGER)
            .graceful_shutdown_signal(move || {
                let context = Arc::clone(&stopping);
                async move { context.released().await }
            })
            .upgrade(upgrades)
            .h1(app())
            .tcp()
    };
    Ok(server.listen("carom", listener, service)?.run())
}

/// Answers a request for a WebSocket, and hands the connection over if the route has accepted it.
async fn upgrade(
    mut response: Response<BoxBody>,
    mut connection: Framed<TcpStream, h1::Codec>,
) -> Result<(), Box<dyn Error>> {
    let opening = response.extensions_mut().remove::<Opening>();
    let (mut head, body) = response.into_parts();
    let Some(opening) = opening else {
        let body = body::to_bytes(body).await?;
        head.head_mut().set_connection_type(actix_http::ConnectionType::Close);
        connection.feed((head, BodySize::Sized(body.len() as u64)).into()).await?;
        connection.feed(h1::Message::Chunk(Some(body))).await?;
        return Ok(connection.send(h1::Message::Chunk(None)).await?);
    };
    connection.send((head, BodySize::None).into()).await?;
    let parts = connection.into_parts();
    opening.open(parts.io.into_std()?, parts.read_buf[..].into());
    Ok(())
}

#[test]
fn an_accepted_connection_sends_small_frames_at_once() {
    let listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
    let _client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    assert!(listener.accept().unwrap().0.nodelay().unwrap());
}
