//! `carom chaos`: a bad network between any client and a server.

use std::net::SocketAddr;

use carom_devtools::chaos::{Faults, Proxy};

use crate::{
    interrupt::Interrupt,
    output::{Output, Verdict},
};

/// Put a bad network between any client and a server
///
/// It acts on whole WebSocket frames, in both directions, and passes plain HTTP unharmed. Each P is
/// a chance from 0 to 1. It runs until interrupted, and then says what it did.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom chaos --listen 127.0.0.1:7701 \
    --upstream http://127.0.0.1:7700 --drop 0.1 --delay-ms 80")]
pub struct Args {
    /// Where clients connect
    #[arg(long, value_name = "ADDR")]
    listen: SocketAddr,
    /// The server, as http://HOST:PORT
    #[arg(long, value_name = "URL")]
    upstream: String,
    /// Lose a frame
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = chance)]
    drop: f64,
    /// Send a frame twice
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = chance)]
    duplicate: f64,
    /// Let the next frame overtake a frame
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = chance)]
    reorder: f64,
    /// Shift a command's stamp, or move its sequence_id far ahead
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = chance)]
    tamper: f64,
    /// Delay every frame, so that a round trip grows by twice this
    #[arg(long, value_name = "N", default_value_t = 0)]
    delay_ms: u32,
    /// Delay each frame by up to this much more
    #[arg(long, value_name = "N", default_value_t = 0)]
    jitter_ms: u32,
    /// Cut each socket after about this long; 0 for never
    #[arg(long, value_name = "N", default_value_t = 0)]
    cut_every_ms: u32,
    /// Decides the fate of the nth frame of the nth socket
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn chance(text: &str) -> Result<f64, &'static str> {
    let chance = text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
    chance.ok_or("a chance is a number from 0 to 1, such as 0.05")
}

#[tokio::main]
pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let Args { drop, duplicate, reorder, tamper, delay_ms, jitter_ms, cut_every_ms, seed, .. } =
        args;
    let faults =
        Faults { drop, duplicate, reorder, tamper, delay_ms, jitter_ms, cut_every_ms, seed };
    let mut interrupt = Interrupt::listen()?;
    let proxy = Proxy::start(args.listen, &args.upstream, faults).await?;
    output.say(format_args!("Point clients at {} to reach {}.", proxy.url(), args.upstream));
    interrupt.received().await;

    let counts = proxy.counts();
    output.say(format_args!(
        "Of {:?} frames on {:?} sockets: {:?} dropped, {:?} duplicated, {:?} reordered and {:?} \
         tampered with. {:?} sockets were cut.",
        counts.frames,
        counts.sockets,
        counts.dropped,
        counts.duplicated,
        counts.reordered,
        counts.tampered,
        counts.cuts,
    ));
    output.object(counts);
    Ok(Verdict::Passed)
}
