//! Sharing work between the owner's thread and its readers.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use futures::{Stream, StreamExt, channel::mpsc, lock::Mutex};
use wasm_bindgen::JsValue;

use crate::{
    input::{Refusal, scan::Effort},
    worker::link::{Link, Program, scope},
};

/// Past this, more readers only wait for the one process that reads the disk.
const MOST_THREADS: usize = 8;

/// A reader that does one job at a time.
#[derive(Default)]
pub struct Lane {
    reader: OnceCell<Result<Link, Refusal>>,
    /// The arrays of its last answer. Using them again spares the cost of fresh memory.
    pub spare_arrays: RefCell<Vec<JsValue>>,
}

impl Lane {
    /// It starts when it is first wanted.
    pub fn reader(&self) -> Result<&Link, Refusal> {
        self.reader.get_or_init(|| Link::start(&Program::own())).as_ref().map_err(Refusal::clone)
    }
}

/// Dropping the lanes ends the readers.
pub struct Lanes {
    /// `None` stands for the owner's own thread.
    lanes: Vec<Option<Lane>>,
    cores: usize,
}

impl Lanes {
    /// With a reader for each core but one.
    pub fn for_each_core() -> Self {
        Self::for_cores(scope().navigator().hardware_concurrency() as usize)
    }

    pub fn without_readers() -> Self {
        Self::for_cores(1)
    }

    fn for_cores(cores: usize) -> Self {
        let readers = (1..cores.min(MOST_THREADS)).map(|_| Some(Lane::default()));
        Self { lanes: [None].into_iter().chain(readers).collect(), cores }
    }

    /// Starts the readers that most files need.
    pub fn prepare(&self) {
        self.for_effort(Effort::Light).iter().flatten().for_each(|lane| _ = lane.reader());
    }

    /// The browser needs a core of its own to fetch the bytes of light work. A reader there would only hold it up.
    fn for_effort(&self, effort: Effort) -> &[Option<Lane>] {
        let left_free = usize::from(effort == Effort::Light);
        &self.lanes[..self.cores.saturating_sub(left_free).clamp(1, self.lanes.len())]
    }

    pub fn count(&self, effort: Effort) -> usize {
        self.for_effort(effort).len()
    }

    /// Does each job in whichever lane is free first, and yields the results in order.
    pub fn share<'a, J, F: Future>(
        &'a self,
        jobs: &'a [J],
        effort: Effort,
        work: impl Fn(Option<&'a Lane>, &'a J) -> F + Copy,
    ) -> impl Stream<Item = F::Output> {
        let (release, free) = mpsc::unbounded();
        self.for_effort(effort).iter().for_each(|lane| _ = release.unbounded_send(lane.as_ref()));
        let free = Rc::new(Mutex::new(free));
        let do_one = move |job| {
            let (free, release) = (free.clone(), release.clone());
            async move {
                let lane = free.lock().await.next().await.flatten();
                let result = work(lane, job).await;
                let _ = release.unbounded_send(lane);
                result
            }
        };
        futures::stream::iter(jobs).map(do_one).buffered(4 * self.count(effort))
    }
}
