//! Carom beside Colyseus and beside a server that does nothing, on the same exchange. `tests/bench/run`
//! builds and runs this; docs/benchmarks.md has the method.

mod colyseus;
mod delta;
mod distant;
mod figures;
mod floor;
mod heavy;
mod neighbours;
mod overload;
mod parked;
mod players;
mod process;
mod ratios;
mod scale;
mod served;
#[expect(dead_code, reason = "only the tests move or silence a link")]
#[path = "../../e2e/harness/switch.rs"]
mod switch;

use anyhow::bail;

/// The floor gets the same allocator as Carom.
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> anyhow::Result<()> {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    let report = match std::env::args().nth(1).as_deref() {
        Some("floor") => return Ok(actix_web::rt::System::new().block_on(floor::serve())?),
        Some("delta") => delta::measure()?,
        Some("distant") => runtime()?.block_on(distant::measure())?,
        Some("neighbours") => runtime()?.block_on(neighbours::measure())?,
        Some("overload") => runtime()?.block_on(overload::measure())?,
        Some("parked") => runtime()?.block_on(parked::measure())?,
        Some("ratios") => runtime()?.block_on(ratios::measure())?,
        Some("scale") => runtime()?.block_on(scale::measure())?,
        _ => bail!("run this through tests/bench/run"),
    };
    println!("{report}");
    Ok(())
}
