//! Making and reading blobs.

use std::{cell::RefCell, ops::Range};

use futures::future::{FutureExt, LocalBoxFuture, Shared};
use js_sys::{Array, ArrayBuffer, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync, MessageChannel, ReadableStreamByobReader, ReadableStreamReadResult};

use crate::{input::Refusal, worker::link::awaits_an_answer};

/// Each read costs tens of microseconds, however little it brings.
const READ_BYTES: u64 = 1 << 20;
/// The browser fetches only a little ahead, so a read that waited to be full would leave the two taking turns.
const LEAST_READ_BYTES: u64 = 1 << 18;

#[wasm_bindgen]
extern "C" {
    /// web-sys has no way to make a read wait for a number of bytes.
    type StreamReader;
    #[wasm_bindgen(method)]
    fn read(this: &StreamReader, into: &Uint8Array, options: &Object) -> Promise;
}

fn unreadable(_: JsValue) -> Refusal {
    Refusal::new(
        "The browser could not read the file. It may be a folder, or have been changed or moved: open it again.",
    )
}

pub fn slice(blob: &Blob, bytes: Range<u64>) -> Result<Blob, Refusal> {
    blob.slice_with_f64_and_f64(bytes.start as f64, bytes.end as f64).map_err(unreadable)
}

/// Waits for the messages that have come. All who wait share one turn: a port with a backlog would keep the others out.
pub async fn let_messages_in() {
    thread_local! {
        static CHANNEL: MessageChannel = MessageChannel::new().expect("workers have channels");
        static TURN: RefCell<Option<Shared<LocalBoxFuture<'static, ()>>>> = const { RefCell::new(None) };
    }
    let next_turn = |channel: &MessageChannel| {
        _ = channel.port2().post_message(&JsValue::NULL);
        let arrival = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
        JsFuture::from(arrival).map(|_| TURN.set(None)).boxed_local().shared()
    };
    TURN.with_borrow_mut(|turn| turn.get_or_insert_with(|| CHANNEL.with(next_turn)).clone()).await;
}

/// Calls `take` with each chunk of the blob in turn.
///
/// The chunks share one buffer, which takes half the time of a new one for each. Chromium leaves such a read waiting
/// for ever if nothing holds its reader, or if it starts after the last byte; here neither can happen.
pub async fn stream(blob: &Blob, mut take: impl FnMut(&Uint8Array)) -> Result<(), Refusal> {
    let (mut left, stream) = (blob.size() as u64, blob.stream());
    // Safari has only the usual reader, which ignores the buffer that it is offered.
    let reader: StreamReader = ReadableStreamByobReader::new(&stream)
        .map_or_else(|_| stream.get_reader().unchecked_into(), JsCast::unchecked_into);
    let (mut buffer, options) = (ArrayBuffer::new(left.min(READ_BYTES) as u32), Object::new());
    while left > 0 {
        let least = left.min(LEAST_READ_BYTES) as u32;
        Reflect::set(&options, &"min".into(), &least.into()).map_err(unreadable)?;
        let read = JsFuture::from(reader.read(&Uint8Array::new(&buffer), &options));
        // A read whose bytes are ready lets no message in, and meanwhile a reader that has answered would stand idle.
        if awaits_an_answer() {
            let_messages_in().await;
        }
        let read: ReadableStreamReadResult = read.await.map_err(unreadable)?.unchecked_into();
        if read.get_done() == Some(true) {
            return Err(unreadable(JsValue::NULL));
        }
        let chunk: Uint8Array = read.get_value().unchecked_into();
        take(&chunk);
        (left, buffer) = (left.saturating_sub(chunk.length().into()), chunk.buffer());
    }
    Ok(())
}

pub fn read_at_once(blob: &Blob) -> Result<Uint8Array, Refusal> {
    let bytes = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(blob));
    Ok(Uint8Array::new(&bytes.map_err(unreadable)?.into()))
}

/// Of blobs and arrays.
pub fn join(parts: &Array) -> Blob {
    Blob::new_with_blob_sequence(parts).expect("they always join")
}

pub fn of_bytes(bytes: &[u8]) -> Blob {
    join(&Array::of1(&Uint8Array::from(bytes)))
}
