//! The page's side: fetching the workers' programs, and the session that stands for one opened file.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::future::{FutureExt, LocalBoxFuture, Shared};
use js_sys::{Array, Promise, WebAssembly};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, Response};

use super::{
    link::{Link, Parcel, Program},
    protocol::{Download, Opened, Query, Request},
};
use crate::{
    analysis::Lens,
    experiment::Experiment,
    input::{Options, Refusal, Remedy},
};

const WORKER: &str = "worker";
/// The same with the `tables` feature, and much larger.
const FULL_WORKER: &str = "full_worker";

/// Follows wasm-bindgen's glue in a worker's script. A failure inside a promise must reach the worker's owner too.
const START: &str = "\nonunhandledrejection = event => { throw event.reason; };\
                     \nonmessage = event => wasm_bindgen.initSync({ module: (self.program = event.data)[1] });";

#[wasm_bindgen]
extern "C" {
    /// From `boot.js`, which knows whether assets sit beside the page or inside it.
    #[wasm_bindgen(js_name = fetchAsset, catch)]
    async fn fetch_asset(name: &str) -> Result<JsValue, JsValue>;
}

fn unavailable(name: &str) -> Refusal {
    Refusal::new(format!(
        "A part of Classlens ({name}) could not be loaded. Check the connection, and reload the page."
    ))
}

/// What `read` makes of the response for one of the files that ship with the page.
async fn fetch<T: JsCast>(name: &str, read: fn(&Response) -> Result<Promise, JsValue>) -> Result<T, Refusal> {
    let fetched = async { JsFuture::from(read(fetch_asset(name).await?.unchecked_ref())?).await };
    fetched.await.map(JsCast::unchecked_into).map_err(|_| unavailable(name))
}

pub async fn asset(name: &str) -> Result<Blob, Refusal> {
    fetch(name, Response::blob).await
}

type Loading = Shared<LocalBoxFuture<'static, Result<Program, Refusal>>>;

async fn compile(name: &'static str) -> Result<Program, Refusal> {
    let names = [format!("{name}.js"), format!("{name}_bg.wasm")];
    let (glue, wasm) = futures::try_join!(asset(&names[0]), fetch(&names[1], Response::array_buffer))?;
    let compiled = async {
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        let script = Blob::new_with_blob_sequence_and_options(&Array::of2(&glue, &START.into()), &options)?;
        let module = JsFuture::from(WebAssembly::compile(&wasm)).await?;
        Ok::<_, JsValue>(Program { script, module })
    };
    compiled.await.map_err(|_| unavailable(name))
}

/// Fetched and compiled once, unless that fails.
async fn program(name: &'static str) -> Result<Program, Refusal> {
    thread_local!(static PROGRAMS: RefCell<foldhash::HashMap<&'static str, Loading>> = RefCell::default());
    let loading = PROGRAMS.with_borrow_mut(|programs| {
        programs.entry(name).or_insert_with(|| compile(name).boxed_local().shared()).clone()
    });
    loading.await.inspect_err(|_| _ = PROGRAMS.with_borrow_mut(|programs| programs.remove(name)))
}

thread_local! {
    static SPARE: RefCell<Option<Link>> = const { RefCell::new(None) };
    static WANTS_WARM_UP: Cell<bool> = const { Cell::new(true) };
}

/// Starts the workers for the next file, so that it does not wait for them.
pub async fn prepare() {
    if let Ok(program) = program(WORKER).await
        && SPARE.with_borrow(Option::is_none)
        && let Ok(link) = Link::start(&program)
    {
        drop(link.call(Parcel::new(&Request::Prepare { warms_up: WANTS_WARM_UP.replace(false) }, Vec::new())));
        SPARE.set(Some(link));
    }
}

/// For when a real file has come first. A warm-up would only take the processor from it.
pub fn forgo_warm_up() {
    WANTS_WARM_UP.set(false);
}

/// Fetches the full worker ahead of an experiment.
pub async fn prepare_to_run() {
    let _ = program(FULL_WORKER).await;
}

/// The predictions file that an experiment writes, and its notices. Dropping the future ends the run.
pub async fn run(experiment: Experiment, on_progress: impl Fn(f64) + 'static) -> Result<(Blob, Vec<String>), Refusal> {
    let link = Link::start(&program(FULL_WORKER).await?)?;
    link.on_progress(on_progress);
    link.call(Parcel::new(&Request::Run(Box::new(experiment)), Vec::new())).await?.into_blob()
}

/// The worker that owns one opened file.
pub struct Session(Link);

impl Session {
    /// Dropping the future ends the reading, and touches no other session.
    pub async fn open(
        files: &[(String, Blob)],
        options: &Options,
        on_progress: impl Fn(f64) + Copy + 'static,
    ) -> Result<(Rc<Self>, Opened), Refusal> {
        let request =
            Request::Open { names: files.iter().map(|(name, _)| name.clone()).collect(), options: options.clone() };
        let open_with = async |link: Link| {
            link.on_progress(on_progress);
            let reply = link.call(Parcel::new(&request, files.iter().map(|(_, blob)| blob.into()).collect())).await?;
            Ok::<_, Refusal>((Rc::new(Self(link)), reply.value::<Result<Opened, Refusal>>()?))
        };
        let worker = program(WORKER).await?;
        let link = SPARE.take().map_or_else(|| Link::start(&worker), Ok)?;
        match open_with(link).await {
            Err(Refusal { remedy: Remedy::UseTables, .. }) => {
                open_with(Link::start(&program(FULL_WORKER).await?)?).await
            }
            outcome => outcome,
        }
    }

    pub fn ask<Q: Query>(&self, lens: Lens, query: Q) -> impl Future<Output = Result<Q::Reply, Refusal>> + use<Q> {
        self.0
            .call(Parcel::new(&Request::Ask { lens, query: query.into() }, Vec::new()))
            .map(|reply| Ok(reply?.value()))
    }

    pub fn download(&self, lens: Lens, what: Download) -> impl Future<Output = Result<Blob, Refusal>> + use<> {
        self.0
            .call(Parcel::new(&Request::Download { lens, what }, Vec::new()))
            .map(|reply| reply?.into_blob().map(|(blob, ())| blob))
    }
}
