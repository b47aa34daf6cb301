//! The clients of Carom and of the floor: as little work as the wire allows, to leave the cores to the servers.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use anyhow::{Context, bail};
use carom_bots::{RandomBot, SeatKnowledge};
use carom_protocol::{server_frame::Kind, *};
use futures_util::{SinkExt, StreamExt, future::try_join_all};
use prost::Message as _;
use tokio::{
    net::TcpStream,
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig},
};

/// A stretch of play. The matches' turns are spread evenly over each `pace_ms`; 0 is flat out.
#[derive(Clone, Copy)]
pub struct Window {
    pub matches: usize,
    pub turns: u32,
    pub pace_ms: u32,
}

#[derive(Default)]
pub struct Samples {
    pub turns: usize,
    pub ack_ms: Vec<f64>,
    /// From the turn's last command to each seat's result.
    pub result_ms: Vec<f64>,
    pub result_bytes: Vec<f64>,
    /// In a race, the results in which the seat that pressed first did not go first.
    pub order_changes: usize,
}

/// When to begin, what to play, by how much one seat leads the other, and where to report.
type Order = (Instant, Window, Duration, oneshot::Sender<anyhow::Result<Samples>>);

/// Seated matches, which answer pings until they are told to play.
pub struct Players(pub Vec<mpsc::Sender<Order>>);

impl Players {
    pub async fn play(&self, window: Window) -> anyhow::Result<Samples> {
        self.race(window, Duration::ZERO).await
    }

    /// As [`Self::play`], but in each turn the seat that would lose a tie presses first, by `lead`.
    pub async fn race(&self, window: Window, lead: Duration) -> anyhow::Result<Samples> {
        let (started, pace) = (Instant::now(), Duration::from_millis(window.pace_ms.into()));
        let play = async |(index, table): (usize, &mpsc::Sender<Order>)| {
            let (done, samples) = oneshot::channel();
            let first_turn = started + pace.mul_f64(index as f64 / window.matches as f64);
            table
                .send((first_turn, window, lead, done))
                .await
                .ok()
                .context("a match lost its socket")?;
            samples.await.context("a match lost its socket")?
        };
        let mut all = Samples::default();
        for samples in try_join_all(self.0[..window.matches].iter().enumerate().map(play)).await? {
            all.turns += samples.turns;
            all.order_changes += samples.order_changes;
            all.ack_ms.extend(samples.ack_ms);
            all.result_ms.extend(samples.result_ms);
            all.result_bytes.extend(samples.result_bytes);
        }
        Ok(all)
    }
}

struct SeatClient {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    view: View,
    options: Options,
    sequence_id: u32,
    /// When the command that has had no Ack yet was sent.
    sent_at: Option<Instant>,
    in_flight: bool,
    /// The last one sent, in case it has to be sent again.
    command: Command,
}

pub struct Table {
    seats: [SeatClient; 2],
    turn: u32,
    over: bool,
    /// With none, each seat uses its last option and ends its turn in one command.
    bot: Option<(RandomBot, Arc<Catalogue>)>,
    lead: Duration,
    last_sent_at: Instant,
    samples: Samples,
}

impl Table {
    pub async fn seat(
        url: &str,
        id: &str,
        level: Level,
        tokens: [String; 2],
        catalogue: Option<Arc<Catalogue>>,
        seed: usize,
    ) -> anyhow::Result<mpsc::Sender<Order>> {
        let url = format!("{}/v1/matches/{id}/socket", url.replacen("http", "ws", 1));
        let [north, south] = tokens;
        let mut table = Self {
            seats: [
                SeatClient::join(&url, level, north).await?,
                SeatClient::join(&url, level, south).await?,
            ],
            turn: 1,
            over: false,
            bot: catalogue.map(|catalogue| (RandomBot::new(seed as u64), catalogue)),
            lead: Duration::ZERO,
            last_sent_at: Instant::now(),
            samples: Samples::default(),
        };
        let (orders, mut inbox) = mpsc::channel::<Order>(1);
        tokio::spawn(async move {
            while let Ok(Some((first_turn, window, lead, done))) = table.idle(inbox.recv()).await {
                table.lead = lead;
                let _ = done.send(table.play(first_turn, window).await);
            }
        });
        Ok(orders)
    }

    async fn idle<T>(&mut self, until: impl Future<Output = T>) -> anyhow::Result<T> {
        tokio::pin!(until);
        loop {
            tokio::select! {
                done = &mut until => return Ok(done),
                heard = next(&mut self.seats) => self.take(heard?).await?,
            };
        }
    }

    async fn play(&mut self, first_turn: Instant, window: Window) -> anyhow::Result<Samples> {
        for turn in 0..window.turns {
            if window.pace_ms > 0 {
                self.idle(sleep_until(
                    first_turn + Duration::from_millis((turn * window.pace_ms).into()),
                ))
                .await?;
            }
            if !self.over {
                self.play_turn().await?;
            }
        }
        Ok(std::mem::take(&mut self.samples))
    }

    async fn play_turn(&mut self) -> anyhow::Result<()> {
        if !self.lead.is_zero() {
            self.act(self.turn as usize % 2).await?;
            self.idle(tokio::time::sleep(self.lead)).await?;
        }
        let mut finished = [false; 2];
        while finished != [true; 2] {
            for seat in (0..2).filter(|&seat| !finished[seat]) {
                self.act(seat).await?;
            }
            let heard = next(&mut self.seats).await?;
            if let Some(seat) = self.take(heard).await? {
                finished[seat] =
                    self.bot.is_none() || self.over || self.seats[seat].view.turn > self.turn;
            }
        }
        (self.turn, self.samples.turns) = (self.turn + 1, self.samples.turns + 1);
        Ok(())
    }

    async fn act(&mut self, seat: usize) -> anyhow::Result<()> {
        let SeatClient { view, options, in_flight, .. } = &self.seats[seat];
        let action = match &mut self.bot {
            _ if *in_flight => None,
            Some((bot, catalogue)) => {
                bot.act(catalogue, &SeatKnowledge { seat: seat as u32, view, options })
            }
            None => options.plays.iter().find(|play| play.ability > 0).map(|play| {
                Play {
                    entity: play.entity,
                    ability: play.ability,
                    end_turn: true,
                    ..Play::default()
                }
                .into()
            }),
        };
        if action.is_some() {
            let client = &mut self.seats[seat];
            self.last_sent_at = Instant::now();
            (client.sequence_id, client.in_flight, client.sent_at) =
                (client.sequence_id + 1, true, Some(self.last_sent_at));
            let client_timestamp = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64;
            client.command = Command {
                sequence_id: client.sequence_id,
                client_timestamp,
                turn: self.turn,
                window: 0,
                action,
            };
            client.send(client.command.clone()).await?;
        }
        Ok(())
    }

    /// Gives the seat, if the frame was a result.
    async fn take(
        &mut self,
        (seat, bytes, kind): (usize, usize, Kind),
    ) -> anyhow::Result<Option<usize>> {
        let client = &mut self.seats[seat];
        let ms = |since: Instant| since.elapsed().as_secs_f64() * 1e3;
        match kind {
            Kind::Ping(ping) => client.send(Pong { nonce: ping.nonce }).await?,
            Kind::Ack(_) => self.samples.ack_ms.extend(client.sent_at.take().map(ms)),
            Kind::Planned(Planned { options: Some(options), .. }) if self.bot.is_some() => {
                (client.options, client.in_flight) = (options, false);
            }
            Kind::Update(Update { result: Some(result), options, .. }) => {
                self.samples.result_ms.push(ms(self.last_sent_at));
                self.samples.result_bytes.push(bytes as f64);
                let first = result.events.iter().find(|event| event.kind() == EventKind::Activated);
                if !self.lead.is_zero() && first.map(|event| event.seat) != Some(self.turn % 2) {
                    self.samples.order_changes += 1;
                }
                if let (Some(options), Some(delta), Some(_)) = (options, result.delta, &self.bot) {
                    client.view.apply(&delta)?;
                    client.options = options;
                }
                (client.in_flight, self.over) = (false, result.outcome.is_some());
                return Ok(Some(seat));
            }
            // The machine stood still with the command on its way. The wait counts against us.
            Kind::Refused(refused) if refused.code() == RefusalCode::ClockSkew => {
                client.send(client.command.clone()).await?;
            }
            Kind::Rejected(_) | Kind::Refused(_) => bail!("the server answered {kind:?}"),
            _ => {}
        }
        Ok(None)
    }
}

impl SeatClient {
    async fn join(url: &str, level: Level, token: String) -> anyhow::Result<Self> {
        let request = ClientRequestBuilder::new(url.parse()?)
            .with_sub_protocol(level.offer(Encoding::Protobuf));
        let config = WebSocketConfig::default().read_buffer_size(4 * 1024);
        let (socket, _) =
            tokio_tungstenite::connect_async_with_config(request, Some(config), true).await?;
        let mut client = Self {
            socket,
            view: View::default(),
            options: Options::default(),
            sequence_id: 0,
            sent_at: None,
            in_flight: false,
            command: Command::default(),
        };
        client.send(Hello { token, ..Hello::default() }).await?;
        loop {
            match client.receive().await?.1 {
                Kind::Snapshot(snapshot) => {
                    (client.view, client.options) =
                        (snapshot.view.unwrap_or_default(), snapshot.options.unwrap_or_default());
                    client.send(Ready {}).await?;
                    return Ok(client);
                }
                Kind::Bye(bye) => bail!("cannot join: {bye:?}"),
                _ => {}
            }
        }
    }

    async fn send(&mut self, frame: impl Into<ClientFrame>) -> anyhow::Result<()> {
        Ok(self.socket.send(Message::binary(frame.into().encode_to_vec())).await?)
    }

    async fn receive(&mut self) -> anyhow::Result<(usize, Kind)> {
        let bytes = self.socket.next().await.context("the socket closed")??.into_data();
        Ok((bytes.len(), ServerFrame::decode(bytes)?.kind.context("the socket closed")?))
    }
}

async fn next([north, south]: &mut [SeatClient; 2]) -> anyhow::Result<(usize, usize, Kind)> {
    tokio::select! {
        heard = north.receive() => heard.map(|(bytes, kind)| (0, bytes, kind)),
        heard = south.receive() => heard.map(|(bytes, kind)| (1, bytes, kind)),
    }
}

/// The value that this share of the samples is at or below.
pub fn quantile(mut samples: Vec<f64>, share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() as f64 * share).ceil() as usize).saturating_sub(1)]
}
