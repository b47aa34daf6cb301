//! A node's port: HTTP goes to the routes, and a WebSocket that they accept leaves actix for a worker.

use std::{
    error::Error,
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
    time::Duration,
};

use actix_codec::Framed;
use actix_http::{HttpMessage, HttpService, Request, Response, h1};
use actix_server::Server;
use actix_service::{Service, apply_fn_factory, map_config};
use actix_web::{
    App,
    body::{self, BodySize, BoxBody},
    dev::AppConfig,
    middleware,
    web::{Data, ServiceConfig},
};
use carom_auth::Auth;
use carom_lobby::{Lobby, Places, Rulesets};
use carom_log::Keyring;
use carom_store::Store;
use futures_util::SinkExt;
use socket2::{Domain, Socket, Type};
use tokio::net::TcpStream;

use crate::{
    address::TrustedProxies,
    admission::{self, Admission},
    hosting::HostingDriver,
    http,
    limits::LINGER,
    long_requests::LongRequests,
    metrics::Metrics,
    peers::Peers,
    routes,
    sockets::{AcceptedSocket, Detachable},
};

/// What the routes are served by. A handler names the parts that it needs, each as a `Data<T>`.
#[derive(Clone)]
pub(crate) struct Parts {
    pub admission: Arc<Admission>,
    pub auth: Arc<Auth>,
    pub hosting: Arc<HostingDriver>,
    pub keyring: Arc<Keyring>,
    pub lobby: Arc<Lobby>,
    pub long_requests: Arc<LongRequests>,
    pub metrics: Arc<Metrics>,
    pub peers: Arc<Peers>,
    pub places: Arc<Places>,
    pub proxies: Arc<TrustedProxies>,
    pub rulesets: Arc<Rulesets>,
    pub store: Store,
}

impl Parts {
    fn add_to(self, app: &mut ServiceConfig) {
        app.app_data(Data::from(self.admission))
            .app_data(Data::from(self.auth))
            .app_data(Data::from(self.hosting))
            .app_data(Data::from(self.keyring))
            .app_data(Data::from(self.lobby))
            .app_data(Data::from(self.long_requests))
            .app_data(Data::from(self.metrics))
            .app_data(Data::from(self.peers))
            .app_data(Data::from(self.places))
            .app_data(Data::from(self.proxies))
            .app_data(Data::from(self.rulesets))
            .app_data(Data::new(self.store));
    }
}

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    if address.is_ipv6() {
        // `[::]` then takes IPv4 too, whatever the machine's default is.
        socket.set_only_v6(false)?;
    }
    // Accepted connections inherit the next two options. Without this one, an Update would wait 40 ms
    // behind its Ack.
    socket.set_tcp_nodelay(true)?;
    // Without this one, a connection whose peer stops reading could never be closed.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(crate::limits::SEND_TIMEOUT))?;
    socket.bind(&address.into())?;
    // After a takeover, all of a node's players arrive at once.
    socket.listen(8_192)?;
    Ok(socket.into())
}

pub(crate) fn serve(
    parts: Parts,
    listener: TcpListener,
    keep_alive: Duration,
) -> io::Result<Server> {
    let workers = parts.hosting.workers.all().len();
    let server = Server::build()
        .workers(workers)
        .max_concurrent_connections((parts.admission.files.connections as usize / workers).max(1))
        .disable_signals()
        .shutdown_timeout(LINGER.as_secs());
    let service = move || {
        let app = || {
            let app = App::new()
                .configure(|app| parts.clone().add_to(app))
                .wrap(middleware::from_fn(admission::limit_rates))
                .wrap(middleware::from_fn(http::name_level))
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
        let (hosting, connections) =
            (Arc::clone(&parts.hosting), parts.admission.connections.clone());
        HttpService::build()
            .on_connect_ext(move |_, data| drop(data.insert(connections.add_one())))
            .keep_alive(keep_alive)
            // When a caller hangs up, its handler is dropped, and so leaves its line.
            .h1_allow_half_closed(false)
            .client_disconnect_timeout(LINGER)
            // This closes idle connections when the node stops. actix hides the method from its docs,
            // so Cargo.toml pins actix-http, and a test of the node holds it to this behaviour.
            .graceful_shutdown_signal(move || {
                let hosting = Arc::clone(&hosting);
                async move { hosting.stopped().await }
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
    let accepted = response.extensions_mut().remove::<AcceptedSocket>();
    let (mut head, body) = response.into_parts();
    let Some(accepted) = accepted else {
        let body = body::to_bytes(body).await?;
        head.head_mut().set_connection_type(actix_http::ConnectionType::Close);
        connection.feed((head, BodySize::Sized(body.len() as u64)).into()).await?;
        connection.feed(h1::Message::Chunk(Some(body))).await?;
        return Ok(connection.send(h1::Message::Chunk(None)).await?);
    };
    connection.send((head, BodySize::None).into()).await?;
    let detached = connection.into_parts();
    accepted.open(detached.io.into_std()?, detached.read_buf[..].into());
    Ok(())
}

#[test]
fn an_accepted_connection_sends_small_frames_at_once() {
    let listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
    let _client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    assert!(listener.accept().unwrap().0.nodelay().unwrap());
}
