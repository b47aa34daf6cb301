//! The one task that carries out hosting's actions, in order, and gives it its replies and wake-ups.
//!
//! The lease is renewed through this task, so it never waits for a match's lock or runs a step. It
//! leaves those to the match's worker, which starts its tasks in the order that they were given.

use std::{future::pending, panic::resume_unwind, sync::Arc};

use carom_hosting::{Action, Hosting, LocateError, Location, Reply, Stage};
use tokio::{task::JoinSet, time::sleep_until};

use super::{
    HostedMatch, HostingDriver, Located, driver::AnswerSender, events, requests::Requests,
};

/// Lets a stopping node go on if this task fails, since nothing will be released then.
struct SkipDrainOnDrop(Arc<HostingDriver>);

impl Drop for SkipDrainOnDrop {
    fn drop(&mut self) {
        self.0.raise_stage(Stage::Releasing);
    }
}

pub(super) async fn run(driver: Arc<HostingDriver>, requests: Arc<Requests>) {
    let _guard = SkipDrainOnDrop(Arc::clone(&driver));
    let mut replies = JoinSet::new();
    loop {
        while let Some(action) = driver.with_hosting(|hosting, _| hosting.poll_action()) {
            carry_out(action, &driver, &requests, &mut replies);
        }
        let wake = async {
            match driver.with_hosting(|hosting, _| hosting.wake_at()) {
                Some(at) => sleep_until(driver.clock.instant(at)).await,
                None => pending().await,
            }
        };
        tokio::select! {
            Some(reply) = replies.join_next() => match reply {
                Ok(reply) => driver.with_hosting(|hosting, now| hosting.handle_reply(reply, now)),
                // Hosting would wait for this reply for ever, so the node fails instead.
                Err(error) if error.is_panic() => resume_unwind(error.into_panic()),
                Err(_) => return,
            },
            () = wake => driver.with_hosting(Hosting::handle_wake),
            () = driver.has_actions.notified() => {}
        }
    }
}

fn carry_out(
    action: Action<AnswerSender>,
    driver: &Arc<HostingDriver>,
    requests: &Arc<Requests>,
    replies: &mut JoinSet<Reply>,
) {
    match action {
        Action::Request(request) => {
            let requests = Arc::clone(requests);
            replies.spawn(async move { requests.run(request).await });
        }
        Action::Start { match_id, referee } => HostedMatch::start(driver, match_id, *referee),
        Action::SetOutage { match_id, outage } => {
            if let Some(hosted) = driver.matches.get(match_id) {
                on_its_worker(driver, hosted, move |driver, hosted| {
                    hosted.drive(driver, |referee, now| referee.handle_outage(outage, now));
                });
            }
        }
        Action::Close { match_id, bye } => {
            if let Some(hosted) = driver.matches.get(match_id) {
                driver.matches.remove(&hosted);
                on_its_worker(driver, hosted, move |driver, hosted| hosted.close(driver, &bye));
            }
        }
        Action::Answer { caller, location } => {
            let located = location.and_then(|location| match location {
                // The match may have closed since hosting answered.
                Location::Here(match_id) => {
                    driver.matches.get(match_id).map(Located::Here).ok_or(LocateError::Moving)
                }
                Location::There(owner) => Ok(Located::There(owner)),
            });
            // The caller may have hung up.
            let _ = caller.send(located);
        }
        Action::ClosePort => driver.raise_stage(Stage::Releasing),
        Action::Report(event) => events::report(event, &driver.metrics),
    }
}

fn on_its_worker(
    driver: &Arc<HostingDriver>,
    hosted: Arc<HostedMatch>,
    work: impl FnOnce(&HostingDriver, &HostedMatch) + Send + 'static,
) {
    let (worker, driver) = (driver.workers.of(hosted.id), Arc::clone(driver));
    worker.spawn(async move { work(&driver, &hosted) });
}
