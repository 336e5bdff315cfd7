//! The frame around every view: the header, dropping and pasting, progress and refusals.

use std::time::Duration;

use leptos::{ev, prelude::*, task::spawn_local};
use web_sys::{FileList, HtmlInputElement};

use super::{
    app::{App, Job, View},
    browser::{self, Moment},
    columns::ColumnEditor,
    downloads::Downloads,
    experiment::{self, ExperimentForm},
    learn::{self, Learn},
    parts::controls::{fixed, select},
    results::Results,
    welcome::{Snippets, Welcome},
    workspace::Workspace,
};
use crate::{
    input::{Refusal, Remedy},
    metrics::{Axis, Convention},
    worker::page,
};

pub const FILE_INPUT: &str = "file-input";
/// A file that opens in less needs no progress bar.
const BLINK: Duration = Duration::from_millis(500);

fn open_files(app: App, list: Option<FileList>) -> bool {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    let files: Vec<_> = files.map(|file| (file.name(), file.into())).collect();
    let has_files = !files.is_empty();
    if has_files {
        app.open_job(Job::of(files));
    }
    has_files
}

/// Listens on the whole window, and returns whether a file is being held over it.
fn take_drops(app: App) -> RwSignal<bool> {
    let is_over = RwSignal::new(false);
    let has_files = |event: &web_sys::DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            is_over.maybe_update(|is_over| !std::mem::replace(is_over, true));
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        is_over.set(is_over.get_untracked() && event.related_target().is_some())
    });
    window_event_listener(ev::drop, move |event| {
        if open_files(app, event.data_transfer().and_then(|data| data.files())) {
            event.prevent_default();
        }
        is_over.set(false);
    });
    window_event_listener(ev::paste, move |event| {
        let Some(data) = event.clipboard_data().filter(|_| !browser::is_typing(&event)) else { return };
        // A spreadsheet puts a picture of the cells on the clipboard too, so the text comes first.
        match data.get_data("text/plain") {
            Ok(text) if text.trim().contains('\n') => {
                app.open_job(Job::of(vec![("pasted text".to_owned(), browser::blob(text.as_bytes(), "text/plain"))]))
            }
            _ => _ = open_files(app, data.files()),
        }
    });
    is_over
}

fn on_painted(results: Results, moment: Moment) {
    // Another file may have been handed over meanwhile, and the marks are now that one's.
    if results.app.progress.read_untracked().is_none() {
        browser::mark(moment);
    }
    if moment == Moment::OverviewComplete {
        results.has_shown_overview.set(true);
        spawn_local(page::prepare());
    }
}

#[component]
pub fn Shell() -> impl IntoView {
    let app = App::provide();
    let is_over = take_drops(app);
    let (lessons, experiment) = (learn::State::new(app), experiment::State::new());
    let has_file = Memo::new(move |_| app.loaded.read().is_some());
    Effect::new(move || {
        document().set_title(&format!("{} · Classlens", app.view.get().title()));
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    Effect::watch(
        move || app.view.get(),
        move |view, _, _| {
            if *view == View::Learn {
                app.editing.set(None)
            }
        },
        false,
    );
    view! {
        <Header />
        <main>
            <Progress />
            {move || app.refusal.get().map(|refusal| view! { <Refused refusal /> })}
            {move || app.editing.get().map(|sheet| view! { <ColumnEditor sheet /> })}
            {move || match app.view.get() {
                View::Learn => view! { <Learn state=lessons /> }.into_any(),
                View::Experiment => view! { <ExperimentForm state=experiment /> }.into_any(),
                view => view! { <Show when=move || !has_file.get()><Welcome view /></Show> }.into_any(),
            }}
            {move || app.loaded.get().map(|loaded| view! { <Workspace loaded on_painted /> })}
        </main>
        <Show when=move || is_over.get()>
            <div class="drop-veil">"Drop to open. The file stays on this machine."</div>
        </Show>
    }
}

#[component]
fn Header() -> impl IntoView {
    let app = App::get();
    let link = move |view: View| {
        let current = move || (app.view.get() == view).then_some("page");
        view! { <a href=format!("#{}", view.fragment()) aria-current=current>{view.title()}</a> }
    };
    let on_pick = move |event: ev::Event| {
        let input: HtmlInputElement = event_target(&event);
        open_files(app, input.files());
        // Picking the same file again must count as a change.
        input.set_value("");
    };
    view! {
        <header class="top">
            <span class="brand">"Classlens"</span>
            <nav aria-label="Views">{View::ALL.map(link)}</nav>
            <div class="actions">
                {select("Convention", fixed(Convention::ALL, |convention| convention.to_string()), app.convention.into(), move |convention| app.convention.set(convention))}
                <input type="file" id=FILE_INPUT class="hidden-input" multiple on:change=on_pick />
                <label class="button" for=FILE_INPUT>"Open a file"</label>
                <Downloads />
            </div>
        </header>
    }
}

#[component]
fn Progress() -> impl IntoView {
    let app = App::get();
    let doing = Memo::new(move |_| app.progress.get().map(|(doing, _)| doing));
    let share = move || app.progress.read().as_ref().map_or(0.0, |(_, share)| *share);
    let is_due = RwSignal::new(false);
    Effect::new(move |timer: Option<Option<TimeoutHandle>>| {
        timer.flatten().inspect(|timer| timer.clear());
        is_due.maybe_update(|is_due| std::mem::replace(is_due, false));
        doing.read().as_ref()?;
        set_timeout_with_handle(move || _ = is_due.try_set(true), BLINK).ok()
    });
    move || {
        doing.get().filter(|_| is_due.get()).map(|doing| {
            view! {
                <div class="progress" role="status">
                    <span>{doing}</span>
                    <progress max="1" value=share aria-label="Progress"></progress>
                    <button on:click=move |_| app.cancel()>"Cancel"</button>
                </div>
            }
        })
    }
}

#[component]
fn Refused(refusal: Refusal) -> impl IntoView {
    let app = App::get();
    let axis_button = move |(axis, text): (Axis, &'static str)| {
        view! { <button on:click=move |_| app.retry(|options| options.matrix_rows = Some(axis))>{text}</button> }
    };
    let axes = [(Axis::Truth, "Rows are the truth"), (Axis::Prediction, "Rows are the prediction")];
    let editable = refusal.sheet.filter(|_| refusal.remedy != Remedy::ChooseColumns);
    view! {
        <section class="refusal" aria-label="Not opened">
            <p role="alert">{refusal.message}</p>
            <div class="controls">
                {(refusal.remedy == Remedy::ChooseMatrixAxis).then(|| axes.map(axis_button))}
                {editable.map(|sheet| view! { <button on:click=move |_| app.editing.set(Some((*sheet).clone()))>"Choose other columns"</button> })}
                <button class="quiet" on:click=move |_| { app.refusal.set(None); app.editing.set(None); }>"Dismiss"</button>
            </div>
            {(refusal.remedy == Remedy::SavePredictions).then(|| view! { <Snippets first=1 /> })}
        </section>
    }
}
