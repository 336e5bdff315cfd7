//! Calls from one thread to a worker. A message is `[id, postcard bytes, ...attachments]`; id 0 reports progress.

use std::{cell::RefCell, rc::Rc};

use foldhash::HashMap;
use futures::channel::oneshot;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, Event, MessageEvent, Url, Worker};

use crate::input::Refusal;

/// A value, with the blobs and typed arrays that travel beside it. Arrays are moved, not copied.
pub struct Parcel {
    bytes: Vec<u8>,
    pub attachments: Vec<JsValue>,
}

impl Parcel {
    pub fn new(value: &impl Serialize, attachments: Vec<JsValue>) -> Self {
        Self { bytes: postcard::to_allocvec(value).expect("postcard writes every type in the protocol"), attachments }
    }

    pub fn value<T: DeserializeOwned>(&self) -> T {
        postcard::from_bytes(&self.bytes).expect("both ends come from one build")
    }

    /// A blob and what there is to say about it, or why there is none.
    pub fn of_blob<T: Serialize>(made: Result<(Blob, T), Refusal>) -> Self {
        let attachments = made.iter().map(|(blob, _)| blob.into()).collect();
        Self::new(&made.map(|(_, value)| value), attachments)
    }

    #[cfg(feature = "page")]
    pub fn into_blob<T: DeserializeOwned>(mut self) -> Result<(Blob, T), Refusal> {
        let value = self.value::<Result<T, Refusal>>()?;
        Ok((self.attachments.pop().ok_or_else(stopped)?.unchecked_into(), value))
    }

    /// The message, and the list of what to move with it.
    fn pack(self, id: u32) -> (Array, Array) {
        let parts = [JsValue::from(id), Uint8Array::from(&self.bytes[..]).into()].into_iter().chain(self.attachments);
        let message: Array = parts.collect();
        let moved = message
            .iter()
            .filter(ArrayBuffer::is_view)
            .map(|array| array.unchecked_into::<Uint8Array>().buffer())
            .collect();
        (message, moved)
    }

    fn unpack(event: &MessageEvent) -> (u32, Self) {
        let message: Array = event.data().unchecked_into();
        let parcel = Self {
            bytes: message.get(1).unchecked_into::<Uint8Array>().to_vec(),
            attachments: message.iter().skip(2).collect(),
        };
        (message.get(0).as_f64().unwrap_or_default() as u32, parcel)
    }
}

/// A worker's script, as a blob, and its compiled module.
#[derive(Clone)]
pub struct Program {
    pub script: Blob,
    pub module: JsValue,
}

impl Program {
    fn to_js(&self) -> JsValue {
        Array::of2(&self.script, &self.module).into()
    }

    /// The program that this worker runs, which its script keeps from its first message.
    pub fn own() -> Self {
        let pair: Array = js_sys::Reflect::get(&js_sys::global(), &"program".into()).unwrap_throw().unchecked_into();
        Self { script: pair.get(0).unchecked_into(), module: pair.get(1) }
    }
}

#[derive(Default)]
struct Calls {
    last_id: u32,
    waiting: HashMap<u32, oneshot::Sender<Parcel>>,
    has_stopped: bool,
    on_progress: Option<Rc<dyn Fn(f64)>>,
}

impl Calls {
    fn stop(&mut self) {
        self.has_stopped = true;
        self.waiting.clear();
    }
}

/// Dropping it ends the worker, and the workers that it started.
pub struct Link {
    worker: Worker,
    script_url: String,
    calls: Rc<RefCell<Calls>>,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn(Event)>,
}

/// A worker dies only when it runs out of memory, or on a bug.
pub fn stopped() -> Refusal {
    Refusal::new(
        "The work stopped, most likely because the browser ran out of memory or the file is damaged. Close other \
         tabs, ignore the probability columns, or open fewer rows.",
    )
}

thread_local! {
    /// Each call whose reply is still wanted holds a copy.
    static AWAITED: Rc<()> = Rc::default();
}

pub fn awaits_an_answer() -> bool {
    AWAITED.with(Rc::strong_count) > 1
}

impl Link {
    pub fn start(program: &Program) -> Result<Self, Refusal> {
        let cannot_start =
            |_| Refusal::new("This browser would not start a worker. Use a current Firefox, Chrome, Edge or Safari.");
        // On a page opened from disk every thread is an origin of its own, so each makes its own address for the script.
        let script_url = Url::create_object_url_with_blob(&program.script).map_err(cannot_start)?;
        let worker = Worker::new(&script_url).map_err(cannot_start)?;
        let calls = Rc::new(RefCell::new(Calls::default()));
        let (for_message, for_error) = (calls.clone(), calls.clone());
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event| match Parcel::unpack(&event) {
            (0, parcel) => {
                let listener = for_message.borrow().on_progress.clone();
                listener.inspect(|listener| listener(parcel.value()));
            }
            (id, parcel) => _ = for_message.borrow_mut().waiting.remove(&id).map(|caller| caller.send(parcel)),
        });
        let on_error = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            event.prevent_default();
            for_error.borrow_mut().stop();
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        // The script starts the module within this first message, so no later one can arrive too early.
        worker.post_message(&program.to_js()).map_err(cannot_start)?;
        Ok(Self { worker, script_url, calls, _on_message: on_message, _on_error: on_error })
    }

    #[cfg(feature = "page")]
    pub fn on_progress(&self, listener: impl Fn(f64) + 'static) {
        self.calls.borrow_mut().on_progress = Some(Rc::new(listener));
    }

    /// The request is sent at once, whether or not the reply is awaited.
    pub fn call(&self, request: Parcel) -> impl Future<Output = Result<Parcel, Refusal>> + use<> {
        let (sender, reply) = oneshot::channel();
        let mut calls = self.calls.borrow_mut();
        calls.last_id += 1;
        let id = calls.last_id;
        let (message, moved) = request.pack(id);
        if !calls.has_stopped && self.worker.post_message_with_transfer(&message, &moved).is_ok() {
            calls.waiting.insert(id, sender);
        }
        let awaited = AWAITED.with(Rc::clone);
        async move {
            let _awaited = awaited;
            reply.await.map_err(|_| stopped())
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
        self.calls.borrow_mut().stop();
        let _ = Url::revoke_object_url(&self.script_url);
    }
}

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(id: u32, parcel: Parcel) {
    let (message, moved) = parcel.pack(id);
    scope().post_message_with_transfer(&message, &moved).unwrap_throw();
}

/// Tells the caller what share of the work is done, no more often than it can be shown.
pub fn report_progress(share: f64) {
    thread_local!(static LAST_MS: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
    let now = js_sys::Date::now();
    if now - LAST_MS.get() >= 150.0 {
        LAST_MS.set(now);
        post(0, Parcel::new(&share, Vec::new()));
    }
}

/// The worker's end: answers every call with `answer`.
pub fn serve<F: Future<Output = Parcel> + 'static>(answer: impl Fn(Parcel) -> F + 'static) {
    console_error_panic_hook::set_once();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event| {
        let (id, request) = Parcel::unpack(&event);
        let reply = answer(request);
        wasm_bindgen_futures::spawn_local(async move { post(id, reply.await) });
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
}
