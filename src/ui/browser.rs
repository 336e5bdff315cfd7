//! The few things that are asked of the browser itself.

use std::{cell::RefCell, time::Duration};

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use super::pace;

/// The moments that scripts time the page by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    FileOpened,
    FirstResults,
    OverviewComplete,
}

const MOMENTS: [&str; 3] = ["file-opened", "first-results", "overview-complete"];

pub fn mark(moment: Moment) {
    let Some(performance) = window().performance() else { return };
    if moment == Moment::FileOpened {
        MOMENTS.iter().for_each(|name| performance.clear_marks_with_mark_name(name));
    }
    let _ = performance.mark(MOMENTS[moment as usize]);
}

/// Runs once the changes made so far are on the screen. A hidden tab paints nothing, so there it does not wait.
pub fn after_paint(then: impl FnOnce() + 'static) {
    thread_local!(static WAITING: RefCell<Vec<Box<dyn FnOnce()>>> = RefCell::default());
    fn on_frame() {
        if pace::is_behind() {
            return request_animation_frame(on_frame);
        }
        let due = WAITING.take();
        set_timeout(|| due.into_iter().for_each(|then| then()), Duration::ZERO);
    }
    if document().hidden() {
        return set_timeout(then, Duration::ZERO);
    }
    if WAITING.with_borrow(Vec::is_empty) {
        request_animation_frame(on_frame);
    }
    WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(then)));
}

pub fn blob(bytes: &[u8], media_type: &str) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)
        .expect("bytes always make a blob")
}

pub fn save(name: &str, blob: &Blob) {
    let (Ok(url), Ok(link)) = (Url::create_object_url_with_blob(blob), document().create_element("a")) else { return };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(60));
}

/// Whether the text reached the clipboard, which a page served over plain HTTP has no access to.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && wasm_bindgen_futures::JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// The address after its `#`.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

pub fn go_to(fragment: &str) {
    let _ = window().location().set_hash(fragment);
}

/// Changes the address without adding to the history.
pub fn replace_fragment(fragment: &str) {
    let _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("#{fragment}"))));
}

/// Follows a media query for as long as the page lives.
pub fn media(query: &str) -> ReadSignal<bool> {
    let list = window().match_media(query).ok().flatten();
    let (matches, set_matches) = signal(list.as_ref().is_some_and(web_sys::MediaQueryList::matches));
    if let Some(list) = list {
        let watched = list.clone();
        let on_change = Closure::<dyn Fn()>::new(move || set_matches.set(watched.matches()));
        list.set_onchange(Some(on_change.into_js_value().unchecked_ref()));
    }
    matches
}

/// Whether a key or a paste is going into something that takes text.
pub fn is_typing(event: &web_sys::Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|element| matches!(element.tag_name().as_str(), "INPUT" | "TEXTAREA"))
}
