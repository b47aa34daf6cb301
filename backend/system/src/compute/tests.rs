use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicI64, Ordering::SeqCst},
    mpsc,
};

use super::{ComputeKind::*, *};

#[derive(Default)]
struct Counts {
    waiting: AtomicI64,
    finished: Mutex<Vec<(ComputeKind, String)>>,
}

impl ComputeObserver for Counts {
    fn joined_line(&self) {
        self.waiting.fetch_add(1, SeqCst);
    }

    fn left_line(&self, _: Duration) {
        self.waiting.fetch_sub(1, SeqCst);
    }

    fn started(&self) {}

    fn finished(&self, kind: ComputeKind, ruleset: &str, _: Duration) {
        self.finished.lock().unwrap().push((kind, ruleset.into()));
    }
}

fn one_thread() -> (Arc<ComputePool>, Arc<Counts>) {
    let counts = Arc::new(Counts::default());
    (Arc::new(ComputePool::new(NonZeroUsize::MIN, counts.clone())), counts)
}

/// A job that needs this much work, and gives the allowance that was enough.
fn needing(work: u64) -> impl FnMut(u64) -> Option<u64> {
    move |allowance| (allowance >= work).then_some(allowance)
}

/// Keeps the thread for the longest steps busy, until the sender is dropped.
async fn block_long_steps(pool: &Arc<ComputePool>) -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    let (started, mut has_started) = tokio::sync::mpsc::unbounded_channel();
    let work =
        move |allowance| (allowance == u64::MAX).then(|| (started.send(()), released.recv()));
    let pool = Arc::clone(pool);
    tokio::spawn(async move { pool.run(Step, "slow", work).await.map(drop) });
    has_started.recv().await;
    release
}

#[tokio::test]
async fn a_long_job_holds_up_neither_shorter_ones_nor_those_of_another_kind() {
    let (pool, _) = one_thread();
    let _release = block_long_steps(&pool).await;

    for (kind, work, allowance) in [
        (Step, 1, SHORT_JOB_WORK),
        (Step, SHORT_JOB_WORK + 1, MEDIUM_JOB_WORK),
        (Preview, MEDIUM_JOB_WORK + 1, u64::MAX),
    ] {
        assert_eq!(pool.run(kind, "", needing(work)).await.unwrap().value, allowance);
    }
}

#[tokio::test]
async fn a_job_whose_caller_has_left_never_starts() {
    let (pool, counts) = one_thread();
    let release = block_long_steps(&pool).await;
    let ran = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&ran);
    let abandoned = pool.run_whole(Step, "left", move || flag.store(true, SeqCst));
    assert!(tokio::time::timeout(Duration::ZERO, abandoned).await.is_err());
    assert_eq!(counts.waiting.load(SeqCst), 1);

    drop(release);
    pool.run_whole(Step, "later", || ()).await.unwrap();
    assert_eq!((ran.load(SeqCst), counts.waiting.load(SeqCst)), (false, 0));
    assert_eq!(counts.finished.lock().unwrap().last(), Some(&(Step, "later".into())));
}

#[tokio::test]
async fn a_job_is_told_how_long_it_stood_behind_another() {
    let (pool, counts) = one_thread();
    let release = block_long_steps(&pool).await;
    let release_later = async {
        while counts.finished.lock().unwrap().iter().filter(|(_, name)| name == "next").count() < 2
            || counts.waiting.load(SeqCst) == 0
        {
            tokio::task::yield_now().await;
        }
        tokio::time::sleep(Duration::from_millis(30)).await;
        drop(release);
    };
    let (finished, ()) = tokio::join!(pool.run(Step, "next", needing(u64::MAX)), release_later);
    assert!(finished.unwrap().delayed >= Duration::from_millis(30));
}

#[tokio::test]
async fn a_panic_fails_its_own_job_and_no_other() {
    let (pool, _) = one_thread();
    assert_eq!(pool.run_whole(Bot, "", || panic!("planted")).await, Err::<(), _>(JobFailed));
    assert_eq!(pool.run_whole(Bot, "", || 7).await, Ok(7));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_job_runs_at_a_lower_priority_than_its_caller() {
    let niceness = || rustix::process::getpriority_process(None).unwrap();
    let (before, (pool, _)) = (niceness(), one_thread());
    assert_eq!(pool.run_whole(Replay, "", niceness).await, Ok(LONG_NICENESS));
    assert_eq!(niceness(), before);
}
