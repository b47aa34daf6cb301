//! Many callers' requests in one trip to Postgres.
//!
//! A **batch** is whatever gathered while the last one was out. So a request that comes alone leaves
//! at once, and a crowd of any size uses one connection.

use std::{
    collections::{HashSet, VecDeque},
    panic::AssertUnwindSafe,
    sync::Arc,
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::{runtime::Handle, sync::oneshot, time::timeout};
use uuid::Uuid;

use crate::{StoreError, limits::CALL_TIMEOUT};

/// All who were in a batch that failed share its error.
pub type BatchResult<A> = Result<A, Arc<StoreError>>;

/// Turns requests `R` into answers `A`, with one batch out at a time, in the order that they came.
/// Its line has one place for each caller that waits, and none waits longer than [`CALL_TIMEOUT`].
pub struct Batcher<R, A> {
    line: Arc<Mutex<Line<R, A>>>,
    batch_size: usize,
    key_of: fn(&R) -> Option<Uuid>,
    runtime: Handle,
}

struct Line<R, A> {
    waiting: VecDeque<(R, oneshot::Sender<BatchResult<A>>)>,
    is_served: bool,
}

impl<R: Clone + Send + Sync + 'static, A: Send + 'static> Batcher<R, A> {
    /// Its batches run on the runtime in which this is called.
    pub fn new(batch_size: usize) -> Self {
        Self::keyed(batch_size, |_| None)
    }

    /// Like [`Self::new`], but two requests with one key never share a batch.
    pub fn keyed(batch_size: usize, key_of: fn(&R) -> Option<Uuid>) -> Self {
        let line = Line { waiting: VecDeque::new(), is_served: false };
        Self { line: Arc::new(Mutex::new(line)), batch_size, key_of, runtime: Handle::current() }
    }

    /// Answers `request` from a batch that begins after this call does. If the caller leaves before
    /// then, the request is never sent.
    ///
    /// `run` gives one answer for each request of a batch, in their order. Any caller's `context` and
    /// `run` may serve the others too, so all must pass the same.
    pub async fn call<C, F>(
        &self,
        context: &C,
        request: R,
        run: fn(C, Vec<R>) -> F,
    ) -> BatchResult<A>
    where
        C: Clone + Send + Sync + 'static,
        F: Future<Output = Result<Vec<A>, StoreError>> + Send + 'static,
    {
        let (caller, answer) = oneshot::channel();
        let was_served = {
            let mut line = self.line.lock();
            line.waiting.push_back((request, caller));
            std::mem::replace(&mut line.is_served, true)
        };
        if !was_served {
            let (line, context) = (Arc::clone(&self.line), context.clone());
            let (batch_size, key_of) = (self.batch_size, self.key_of);
            self.runtime.spawn(async move {
                loop {
                    let Some((requests, callers)) = line.lock().take(batch_size, key_of) else {
                        return;
                    };
                    let answers = run_apart(&requests, |part| run(context.clone(), part.to_vec()));
                    let answers =
                        AssertUnwindSafe(answers).catch_unwind().await.unwrap_or_default();
                    if let Some(Err(error)) = answers.last()
                        && matches!(**error, StoreError::PoolBusy)
                    {
                        line.lock().refuse_all(error);
                    }
                    for (caller, answer) in callers.into_iter().zip(answers) {
                        // The caller may have left.
                        let _ = caller.send(answer);
                    }
                }
            });
        }
        match timeout(CALL_TIMEOUT, answer).await {
            Ok(Ok(answer)) => answer,
            // The batch panicked.
            Ok(Err(_)) => Err(Arc::new(StoreError::Query(sqlx::Error::WorkerCrashed))),
            Err(_) => Err(Arc::new(StoreError::TimedOut(CALL_TIMEOUT))),
        }
    }
}

type Batch<R, A> = (Vec<R>, Vec<oneshot::Sender<BatchResult<A>>>);

impl<R, A> Line<R, A> {
    /// Those who wait behind a batch have in effect waited for the pool with it. Another such wait
    /// would end in a timeout, which would not tell them that nothing was sent.
    fn refuse_all(&mut self, busy: &Arc<StoreError>) {
        for (_, caller) in self.waiting.drain(..) {
            let _ = caller.send(Err(Arc::clone(busy)));
        }
    }

    /// The next batch. When there is none, the line is no longer served.
    fn take(&mut self, size: usize, key_of: fn(&R) -> Option<Uuid>) -> Option<Batch<R, A>> {
        let (mut batch, mut keys, mut later) = (Vec::new(), HashSet::new(), Vec::new());
        while batch.len() < size
            && let Some((request, caller)) = self.waiting.pop_front()
        {
            if caller.is_closed() {
                continue;
            }
            let is_first = key_of(&request).is_none_or(|key| keys.insert(key));
            if is_first { &mut batch } else { &mut later }.push((request, caller));
        }
        for waiting in later.into_iter().rev() {
            self.waiting.push_front(waiting);
        }
        self.is_served = !batch.is_empty();
        self.is_served.then(|| batch.into_iter().unzip())
    }
}

/// Runs the requests together. If the fault of a failure lies in the data, it runs each half, and so
/// on, until only the requests at fault have failed.
pub(crate) async fn run_apart<'r, R, A, F>(
    requests: &'r [R],
    run: impl Fn(&'r [R]) -> F,
) -> Vec<BatchResult<A>>
where
    F: Future<Output = Result<Vec<A>, StoreError>>,
{
    let (mut answers, mut parts) = (Vec::with_capacity(requests.len()), vec![requests]);
    while let Some(part) = parts.pop() {
        match run(part).await {
            Ok(more) => {
                assert_eq!(more.len(), part.len(), "each request has one answer");
                answers.extend(more.into_iter().map(Ok));
            }
            Err(error) if error.is_bad_data() || error.is_unreadable_row() => {
                if part.len() > 1 {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([second, first]);
                } else {
                    answers.push(Err(Arc::new(error)));
                }
            }
            Err(error) => {
                let error = Arc::new(error);
                answers.resize_with(requests.len(), || Err(Arc::clone(&error)));
                break;
            }
        }
    }
    answers
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;

    const UNREADABLE: u32 = 666;
    const BUSY: u32 = 777;
    const PANICS: u32 = 999;

    type Seen = Arc<Mutex<Vec<Vec<u32>>>>;

    async fn double(seen: Seen, batch: Vec<u32>) -> Result<Vec<u32>, StoreError> {
        seen.lock().push(batch.clone());
        assert!(!batch.contains(&PANICS));
        if batch.contains(&BUSY) {
            return Err(StoreError::PoolBusy);
        }
        if batch.contains(&UNREADABLE) {
            return Err(
                sqlx::Error::ColumnDecode { index: "0".into(), source: "bad".into() }.into()
            );
        }
        Ok(batch.iter().map(|number| 2 * number).collect())
    }

    /// The answers to requests that are all made at once, and the batches that were run.
    async fn ask(batcher: &Batcher<u32, u32>, all: &[u32]) -> (Vec<Option<u32>>, Vec<Vec<u32>>) {
        let seen = Seen::default();
        let answers = join_all(all.iter().map(|&number| batcher.call(&seen, number, double))).await;
        (answers.into_iter().map(Result::ok).collect(), seen.lock().clone())
    }

    #[tokio::test]
    async fn requests_go_in_order_in_batches_of_a_bounded_size() {
        let (answers, batches) = ask(&Batcher::new(3), &[5, 4, 3, 2, 1]).await;
        assert_eq!(answers, [10, 8, 6, 4, 2].map(Some));
        assert_eq!(batches, [vec![5, 4, 3], vec![2, 1]]);
    }

    #[tokio::test]
    async fn requests_with_one_key_take_turns_and_hold_up_no_other() {
        let by_tens = Batcher::keyed(9, |number: &u32| Some(Uuid::from_u128((number / 10).into())));
        let (_, batches) = ask(&by_tens, &[11, 12, 13, 21, 31, 22]).await;
        assert_eq!(batches, [vec![11, 21, 31], vec![12, 22], vec![13]]);
    }

    #[tokio::test]
    async fn a_caller_who_has_left_is_not_asked_for() {
        let (batcher, seen) = (Batcher::new(9), Seen::default());
        assert!(batcher.call(&seen, 1, double).now_or_never().is_none());
        assert_eq!(batcher.call(&seen, 2, double).await.unwrap(), 4);
        assert_eq!(*seen.lock(), [[2]]);
    }

    #[tokio::test]
    async fn bad_data_fails_only_its_own_request() {
        let (answers, _) = ask(&Batcher::new(9), &[1, 2, UNREADABLE, 4, 5]).await;
        assert_eq!(answers, [Some(2), Some(4), None, Some(8), Some(10)]);
    }

    #[tokio::test]
    async fn a_busy_pool_refuses_the_whole_line_and_nobody_who_comes_later() {
        let batcher = Batcher::new(2);
        assert_eq!(ask(&batcher, &[1, BUSY, 3]).await, (vec![None; 3], vec![vec![1, BUSY]]));
        assert_eq!(ask(&batcher, &[3]).await.0, [Some(6)]);
    }

    #[tokio::test]
    async fn the_batch_after_a_panic_is_served() {
        let (answers, _) = ask(&Batcher::new(2), &[1, PANICS, 3]).await;
        assert_eq!(answers, [None, None, Some(6)]);
    }
}
