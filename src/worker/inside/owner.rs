//! The worker that owns a file's rows and answers the page. Its readers run this same program.

use std::{cell::RefCell, rc::Rc};

use futures::TryStreamExt;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::{
    blobs,
    rows::Texts,
    source::{self, BlobSource, Helpers},
    warm_up,
};
use crate::{
    analysis::{Analysis, Lens, selection},
    input::{Options, Refusal, load},
    metrics::{Convention, Evidence, Figure, Measurements, intervals},
    worker::{
        link::{Link, Parcel, Program, scope, serve},
        protocol::{AnyQuery, Download, List, ListedRow, Opened, Opening, Query, Request, RowPage},
    },
};

/// Past this, more readers only wait for the one process that reads the disk.
const MOST_THREADS: usize = 8;

#[derive(Default)]
struct Owner {
    readers: RefCell<Option<Rc<Vec<Link>>>>,
    opened: RefCell<Option<(Analysis, Rc<Texts>)>>,
}

pub fn start() {
    let owner = Rc::new(Owner::default());
    serve(move |request| owner.clone().answer(request));
}

/// Packs a reply, which the compiler checks against the query's.
fn reply<Q: Query>(query: Q, answer: impl FnOnce(Q) -> Q::Reply) -> Parcel {
    Parcel::new(&answer(query), Vec::new())
}

impl Owner {
    async fn answer(self: Rc<Self>, request: Parcel) -> Parcel {
        match request.value() {
            Request::Prepare => {
                warm_up::run(Rc::new(Helpers { readers: self.readers(), ..Helpers::default() })).await;
                Parcel::new(&(), Vec::new())
            }
            Request::Open { names, options } => {
                Parcel::new(&self.open(names, &options, &request.attachments).await, Vec::new())
            }
            Request::Scan { plan, extent } => {
                source::scan_for_owner(request.attachments[0].unchecked_ref(), &plan, &extent).await
            }
            Request::Ask { lens, query } => self.ask(lens, query).await,
            Request::Download { lens, what } => {
                let blob = self.download(lens, what).await;
                let attachments = blob.iter().map(JsValue::from).collect();
                Parcel::new(&blob.map(drop), attachments)
            }
        }
    }

    fn readers(&self) -> Rc<Vec<Link>> {
        let start = || {
            let program = Program::own();
            let threads = (scope().navigator().hardware_concurrency() as usize).min(MOST_THREADS);
            Rc::new((1..threads).filter_map(|_| Link::start(&program).ok()).collect())
        };
        self.readers.borrow_mut().get_or_insert_with(start).clone()
    }

    async fn open(&self, names: Vec<String>, options: &Options, attachments: &[JsValue]) -> Opening {
        let (blobs, converter) = attachments.split_at(names.len());
        let converter = converter.first().map(Program::from_js);
        let helpers = Rc::new(Helpers { readers: self.readers(), converter, ..Helpers::default() });
        let sources =
            blobs.iter().map(|blob| BlobSource { blob: blob.clone().unchecked_into(), helpers: helpers.clone() });
        let reading = match load(&names.into_iter().zip(sources).collect::<Vec<_>>(), options).await {
            Ok(reading) => reading,
            Err(_) if helpers.missed_converter.get() => return Opening::NeedsConverter,
            Err(refusal) => return Opening::Refused(refusal),
        };
        self.readers.take();
        let mut analysis = Analysis::new(reading.predictions);
        let outline = analysis.outline();
        let accuracy = analysis.series(Figure::named("accuracy"), Convention::default(), outline.basis(), false);
        let best = selection::best(&accuracy, &outline).unwrap_or(0);
        let texts = Texts(reading.texts.into_iter().map(|(source, origin)| (source.blob, origin)).collect());
        self.opened.replace(Some((analysis, Rc::new(texts))));
        Opening::Opened(Box::new(Opened { outline, notices: reading.notices, sheet: reading.sheet, best }))
    }

    fn with_analysis<T>(&self, lens: Lens, work: impl FnOnce(&mut Analysis, &Rc<Texts>) -> T) -> T {
        let mut opened = self.opened.borrow_mut();
        let (analysis, texts) = opened.as_mut().expect("the page asks only about a file that opened");
        analysis.set_lens(lens);
        work(analysis, texts)
    }

    async fn ask(&self, lens: Lens, query: AnyQuery) -> Parcel {
        if let AnyQuery::List(query) = query {
            let page = self.list(lens, &query).await;
            return reply(query, |_| page);
        }
        self.with_analysis(lens, |analysis, _| match query {
            AnyQuery::Count(query) => reply(query, |query| Evidence {
                measured: Measurements::default(),
                ..analysis.pooled(query.candidate, []).clone()
            }),
            AnyQuery::Measure(query) => {
                reply(query, |query| analysis.pooled(query.candidate, query.needs).measured.clone())
            }
            AnyQuery::Estimates(query) => reply(query, |query| {
                analysis.estimates(query.candidate, &query.figures, query.convention, query.basis, 1)
            }),
            AnyQuery::ClassIntervals(query) => reply(query, |query| {
                intervals::of_classes(&analysis.pooled_scorer(query.candidate, [], query.convention), &query.figures)
            }),
            AnyQuery::Across(query) => reply(query, |query| {
                query
                    .figures
                    .iter()
                    .map(|&figure| analysis.series(figure, query.convention, query.basis, query.with_bands))
                    .collect()
            }),
            AnyQuery::Compare(query) => {
                reply(query, |query| analysis.compare(query.first, query.second, query.figure, query.convention))
            }
            AnyQuery::Trace(query) => reply(query, |query| analysis.curves(query.candidate, &query.classes)),
            AnyQuery::TraceMicro(query) => reply(query, |query| analysis.micro_curve(query.candidate)),
            AnyQuery::Reliability(query) => reply(query, |query| analysis.reliability(query.candidate, query.class)),
            AnyQuery::BySlice(query) => {
                reply(query, |query| analysis.by_slice(query.candidate, query.slice, &query.figures, query.convention))
            }
            AnyQuery::List(_) => unreachable!("it is answered above"),
        })
    }

    async fn list(&self, lens: Lens, query: &List) -> Result<RowPage, Refusal> {
        let (total, rows, judged, texts) = self.with_analysis(lens, |analysis, texts| {
            let listing = analysis.listing(query.rows);
            let (total, rows): (usize, Vec<u32>) =
                (listing.len(), listing.iter().copied().skip(query.start).take(query.length).collect());
            let judged: Vec<_> = rows.iter().map(|&row| analysis.judge(query.rows.candidate, row as usize)).collect();
            (total, rows, judged, texts.clone())
        });
        let origin = texts.origin_of(rows.first().map_or(0, |&row| row as usize));
        let read: Vec<_> = texts.read(&rows).try_concat().await?;
        let rows =
            read.into_iter().zip(judged).map(|((number, cells), judged)| ListedRow { number, judged, cells }).collect();
        Ok(RowPage { total, noun: origin.numbering.noun().to_owned(), headers: origin.headers.clone(), rows })
    }

    async fn download(&self, lens: Lens, what: Download) -> Result<Blob, Refusal> {
        match what {
            Download::Report { convention, simplicity, notices } => {
                let report =
                    self.with_analysis(lens, |analysis, _| analysis.report(convention, &notices, Some(&simplicity)));
                let mut writer = blobs::Writer::default();
                serde_json::to_writer_pretty(&mut writer, &report).map_err(|error| Refusal::new(error.to_string()))?;
                Ok(writer.finish())
            }
            Download::Rows(query) => {
                let (rows, texts) = self.with_analysis(lens, |analysis, texts| {
                    (analysis.matching(query).map(|row| row as u32).collect::<Vec<_>>(), texts.clone())
                });
                texts.to_csv(&rows).await
            }
        }
    }
}
