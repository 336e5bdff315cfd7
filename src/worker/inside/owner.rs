//! The worker that owns a file's rows and answers the page. Its readers run this same program.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::{future::LocalBoxFuture, lock::Mutex};
use itertools::Itertools;
use js_sys::Date;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::Blob;

use super::{blobs, contents::Contents, io, lanes::Lanes, rows::Files, source::BlobSource, warm_up};
use crate::{
    analysis::{Analysis, Estimate, Lens, selection},
    input::{Options, Refusal, load},
    metrics::{Convention, Evidence, Figure, Measurements},
    predictions::{Predictions, Scores},
    worker::{
        link::{Parcel, scope, serve},
        protocol::{AnyQuery, Download, Estimates, FIRST_PASSES, List, ListedRow, Opened, Query, Request, RowPage},
    },
};

/// Ending a worker takes some time from both threads, so readers stay until the first results are out of the way.
const READERS_LINGER_MS: i32 = 500;
/// The first passes over so many take a few milliseconds.
const MOST_SCORES_AT_ONCE: usize = 200_000;
/// How long draws may keep other questions waiting.
const DRAWING_MS: f64 = 15.0;

#[derive(Default)]
struct Owner {
    lanes: RefCell<Option<Rc<Lanes>>>,
    has_file: Cell<bool>,
    opened: RefCell<Option<(Analysis, Rc<Files>)>>,
    /// Held while rows are read again. That takes many turns, and a draw between each would add up to seconds.
    listing: Mutex<()>,
}

pub fn start() {
    let owner = Rc::new(Owner::default());
    serve(move |request| owner.clone().answer(request));
}

/// Packs a reply, which the compiler checks against the query's.
#[inline(never)]
fn reply<Q: Query>(query: Q, answer: impl FnOnce(Q) -> Q::Reply) -> Parcel {
    Parcel::new(&answer(query), Vec::new())
}

impl Owner {
    /// Each kind of request has a future of its own, so that the few that are polled often stay small.
    fn answer(self: Rc<Self>, request: Parcel) -> LocalBoxFuture<'static, Parcel> {
        let (request, attachments) = (request.value(), request.attachments);
        let contents = |attachments: &[JsValue]| Contents::of([attachments[0].clone()]);
        match request {
            Request::Prepare { warms_up } => Box::pin(async move {
                let lanes = self.lanes();
                lanes.prepare();
                if warms_up {
                    warm_up::run(lanes, &self.has_file).await;
                }
                Parcel::new(&(), Vec::new())
            }),
            Request::Open { names, options } => {
                Box::pin(async move { Parcel::new(&self.open(names, &options, &attachments).await, Vec::new()) })
            }
            Request::Unpack(container) => Box::pin(async move {
                let unpacked = io::unpack_part(&contents(&attachments), container).await;
                let parts = unpacked.iter().flat_map(Contents::to_js).collect();
                Parcel::new(&unpacked.map(drop), parts)
            }),
            Request::Scan { plan, extent } => Box::pin(async move {
                BlobSource::without_readers(contents(&attachments))
                    .scan_for_owner(&plan, &extent, &attachments[1..])
                    .await
            }),
            Request::Ask { lens, query } => Box::pin(async move { self.ask(lens, query).await }),
            Request::Download { lens, what } => {
                Box::pin(async move { Parcel::of_blob(self.download(lens, what).await.map(|blob| (blob, ()))) })
            }
            #[cfg(feature = "tables")]
            Request::Run(experiment) => Box::pin(async move {
                let outcome = experiment.run(crate::worker::link::report_progress).map_err(Refusal::new);
                Parcel::of_blob(outcome.map(|outcome| (blobs::of_bytes(&outcome.csv), outcome.notices)))
            }),
            #[cfg(not(feature = "tables"))]
            Request::Run(_) => unreachable!("the page sends experiments to the full worker"),
        }
    }

    fn lanes(&self) -> Rc<Lanes> {
        self.lanes.borrow_mut().get_or_insert_with(|| Rc::new(Lanes::for_each_core())).clone()
    }

    async fn open(&self, names: Vec<String>, options: &Options, blobs: &[JsValue]) -> Result<Opened, Refusal> {
        self.has_file.set(true);
        let sources = blobs.iter().map(|blob| BlobSource::new(blob.clone(), self.lanes()));
        let reading = load(&names.into_iter().zip(sources).collect_vec(), options).await?;
        let lanes = self.lanes.take();
        let end_readers = Closure::once_into_js(move || drop(lanes));
        let _ = scope()
            .set_timeout_with_callback_and_timeout_and_arguments_0(end_readers.unchecked_ref(), READERS_LINGER_MS);
        let mut analysis = Analysis::new(reading.predictions);
        let outline = analysis.outline();
        let accuracy = analysis.series(Figure::named("accuracy"), Convention::default(), outline.basis(), false);
        let best = selection::best(&accuracy, &outline).unwrap_or(0);
        let counted = analysis.pooled(best).clone();
        let Predictions { candidates, scores, .. } = analysis.predictions();
        let is_quick = candidates[best].rows.len() * scores.as_ref().map_or(0, Scores::width) <= MOST_SCORES_AT_ONCE;
        let first_passes = is_quick.then(|| analysis.measure_closely(best, &FIRST_PASSES));
        let files =
            reading.origins.into_iter().map(|(source, origin)| (BlobSource::without_readers(source.contents), origin));
        self.opened.replace(Some((analysis, Rc::new(Files(files.collect())))));
        Ok(Opened { outline, notices: reading.notices, sheet: reading.sheet, best, counted, first_passes })
    }

    fn with_analysis<T>(&self, lens: Lens, work: impl FnOnce(&mut Analysis, &Rc<Files>) -> T) -> T {
        let mut opened = self.opened.borrow_mut();
        let (analysis, files) = opened.as_mut().expect("the page asks only about a file that opened");
        analysis.set_lens(lens);
        work(analysis, files)
    }

    async fn ask(&self, lens: Lens, query: AnyQuery) -> Parcel {
        let query = match query {
            AnyQuery::List(query) => {
                let page = self.list(lens, &query).await;
                return reply(query, |_| page);
            }
            AnyQuery::Estimates(query) => {
                let estimates = self.estimates(lens, &query).await;
                return reply(query, |_| estimates);
            }
            query => query,
        };
        self.with_analysis(lens, |analysis, _| match query {
            AnyQuery::Count(query) => reply(query, |query| Evidence {
                measured: Measurements::default(),
                ..analysis.pooled(query.candidate).clone()
            }),
            AnyQuery::Measure(query) => reply(query, |query| analysis.measure_closely(query.candidate, &query.needs)),
            AnyQuery::ClassIntervals(query) => {
                reply(query, |query| analysis.class_intervals(query.candidate, &query.figures, query.convention))
            }
            AnyQuery::Across(query) => {
                reply(query, |query| analysis.across(&query.figures, query.convention, query.basis, query.with_bands))
            }
            AnyQuery::Compare(query) => {
                reply(query, |query| analysis.compare(query.first, query.second, query.figure, query.convention))
            }
            AnyQuery::Trace(query) => {
                reply(query, |query| analysis.curves(query.candidate, &query.classes, query.convention))
            }
            AnyQuery::Reliability(query) => reply(query, |query| analysis.reliability(query.candidate, query.class)),
            AnyQuery::BySlice(query) => {
                reply(query, |query| analysis.by_slice(query.candidate, query.slice, &query.figures, query.convention))
            }
            AnyQuery::List(_) | AnyQuery::Estimates(_) => unreachable!("they are answered above"),
        })
    }

    /// Other questions are answered between the draws.
    async fn estimates(&self, lens: Lens, query: &Estimates) -> Vec<Estimate> {
        let (mut estimating, classes) = self.with_analysis(lens, |analysis, _| {
            let begun = analysis.begin_estimates(query.candidate, &query.figures, query.convention, query.basis, 1);
            (begun, analysis.predictions().classes.clone())
        });
        let mut last_pause = Date::now();
        while estimating.advance(&classes).is_some() {
            if Date::now() - last_pause > DRAWING_MS {
                blobs::let_messages_in().await;
                drop(self.listing.lock().await);
                last_pause = Date::now();
            }
        }
        estimating.finish(&classes)
    }

    async fn list(&self, lens: Lens, query: &List) -> Result<RowPage, Refusal> {
        let _listing = self.listing.lock().await;
        let (total, rows, judged, files) = self.with_analysis(lens, |analysis, files| {
            let listing = analysis.listing(query.rows);
            let (total, rows): (usize, Vec<u32>) =
                (listing.len(), listing.iter().copied().skip(query.start).take(query.length).collect());
            let judged: Vec<_> = rows.iter().map(|&row| analysis.judge(query.rows.candidate, row as usize)).collect();
            (total, rows, judged, files.clone())
        });
        let (origin, mut read) = (files.origin_of(&rows), foldhash::HashMap::default());
        let ascending = rows.iter().copied().sorted_unstable().collect_vec();
        files.for_each(&ascending, |row, number, cells| _ = read.insert(row, (number, cells))).await?;
        let listed = |(row, judged)| read.remove(row).map(|(number, cells)| ListedRow { number, judged, cells });
        let rows = rows.iter().zip(judged).filter_map(listed).collect();
        Ok(RowPage { total, noun: origin.numbering.noun().to_owned(), headers: origin.headers.clone(), rows })
    }

    async fn download(&self, lens: Lens, what: Download) -> Result<Blob, Refusal> {
        match what {
            Download::Report { convention, simplicity, notices } => {
                let report =
                    self.with_analysis(lens, |analysis, _| analysis.report(convention, &notices, Some(&simplicity)));
                let mut writer = io::Writer::default();
                serde_json::to_writer_pretty(&mut writer, &report).map_err(|error| Refusal::new(error.to_string()))?;
                Ok(writer.finish().to_blob())
            }
            Download::Rows(query) => {
                let (rows, files) = self.with_analysis(lens, |analysis, files| {
                    (analysis.matching(query).map(|row| row as u32).collect::<Vec<_>>(), files.clone())
                });
                files.to_csv(&rows).await
            }
        }
    }
}
