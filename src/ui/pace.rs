//! Spreads costly work over several tasks, so that thousands of classes or candidates do not freeze the page.

use std::{cell::Cell, time::Duration};

use js_sys::Date;
use leptos::prelude::*;

/// The share of one task that such work may have. An ordinary view needs less, and so is never held back.
const BUDGET_MS: f64 = 15.0;

thread_local! {
    /// `None` until some is done in this task.
    static SPENT_MS: Cell<Option<f64>> = const { Cell::new(None) };
    static IS_BEHIND: Cell<bool> = const { Cell::new(false) };
    static NEXT_TASK: ArcTrigger = ArcTrigger::new();
}

fn start_afresh() {
    SPENT_MS.set(None);
    if IS_BEHIND.take() {
        NEXT_TASK.with(ArcTrigger::notify);
    }
}

/// Whether some work is waiting for a later task.
pub fn is_behind() -> bool {
    IS_BEHIND.get()
}

/// Does the work if this task has time left. Otherwise the effect or memo that called runs again in the next.
pub fn when_free<T>(work: impl FnOnce() -> T) -> Option<T> {
    let started = take_turn()?;
    let done = work();
    SPENT_MS.set(Some(Date::now() - started));
    Some(done)
}

/// When this task's work would have started, had it all been done in one go.
fn take_turn() -> Option<f64> {
    let spent = SPENT_MS.get().unwrap_or_else(|| {
        set_timeout(start_afresh, Duration::ZERO);
        0.0
    });
    SPENT_MS.set(Some(spent));
    if spent < BUDGET_MS {
        return Some(Date::now() - spent);
    }
    IS_BEHIND.set(true);
    NEXT_TASK.with(ArcTrigger::track);
    None
}

pub async fn next_task() {
    let (wake, woken) = futures::channel::oneshot::channel();
    set_timeout(|| _ = wake.send(()), Duration::ZERO);
    _ = woken.await;
}

/// A memo that keeps its last value while it waits for its turn.
pub fn memo<T: Clone + PartialEq + Send + Sync + 'static>(
    work: impl Fn() -> Option<T> + Send + Sync + 'static,
) -> Memo<Option<T>> {
    Memo::new(move |last: Option<&Option<T>>| when_free(&work).unwrap_or_else(|| last.cloned().flatten()))
}
