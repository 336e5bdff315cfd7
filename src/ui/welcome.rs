//! The first screen: a place to drop a file, samples, and snippets that save a suitable one.

use leptos::prelude::*;

use super::{
    app::{App, Job, Provenance, View},
    parts::controls::{copy_button, fixed, segmented},
    shell::FILE_INPUT,
};
use crate::worker::page;

pub const TUNING_SAMPLE: &str = "iris-knn.csv.gz";

/// The file, a title, and what it shows.
const SAMPLES: [(&str, &str, &str); 3] = [
    (
        "tickets.csv",
        "Imbalanced support tickets",
        "Five classes, two of them rare. Macro, weighted and micro tell different stories.",
    ),
    (
        TUNING_SAMPLE,
        "Tuning k-NN on iris",
        "30 values of k over 150 resamples, from caret. The metric changes the winner.",
    ),
    (
        "iris-multinom.csv",
        "A 45-row iris test set",
        "From tidymodels, and small enough to check by hand. Its classes are the same size.",
    ),
];

const SNIPPETS: [(&str, &str); 4] = [
    ("scikit-learn", include_str!("../../snippets/sklearn_test_set.py")),
    ("GridSearchCV", include_str!("../../snippets/sklearn_grid_search.py")),
    ("tidymodels", include_str!("../../snippets/tidymodels.R")),
    ("caret", include_str!("../../snippets/caret.R")),
];

pub fn open_sample(app: App, file: &'static str) {
    let provenance = if file == TUNING_SAMPLE { Provenance::TuningSample } else { Provenance::File };
    app.open(format!("Reading {file}"), async move {
        Ok(Job { provenance, ..Job::of(vec![(file.to_owned(), page::asset(file).await?)]) })
    });
}

#[component]
pub fn Welcome(view: View) -> impl IntoView {
    let app = App::get();
    let heading = match view {
        View::Classes => "Open a file to see which classes fail, and how",
        View::Compare => "Open a file to see which model or setting wins",
        View::Rows => "Open a file to see the rows behind each cell",
        _ => "See how good your classifier really is",
    };
    let card = move |(file, title, text): (&'static str, &'static str, &'static str)| {
        view! { <button class="tile" on:click=move |_| open_sample(app, file)><strong>{title}</strong><span>{text}</span></button> }
    };
    view! {
        <div class="welcome">
            <section class="drop-zone">
                <h1>{heading}</h1>
                <p>"Drop a file of predictions anywhere on this page, or paste cells from a spreadsheet. Nothing leaves your machine."</p>
                <label class="button primary" for=FILE_INPUT>"Choose a file"</label>
                <p class="note">"It needs a column of true classes, and predictions or probabilities. CSV, JSON, xlsx, Parquet or ARFF, plain or gzipped."</p>
            </section>
            <section>
                <h2>"Or start with a sample"</h2>
                <div class="tiles">
                    {SAMPLES.map(card)}
                    <a class="tile lesson-tile" href="#learn">
                        <strong>"Macro or micro?"</strong>
                        <span>"Eight short lessons and a sandbox, with no file needed."</span>
                    </a>
                </div>
            </section>
            <Snippets first=0 />
        </div>
    }
}

#[component]
pub fn Snippets(first: usize) -> impl IntoView {
    let shown = RwSignal::new(first);
    let code = move || SNIPPETS[shown.get()].1;
    view! {
        <section class="snippets">
            <h2>"Save a file from your own model"</h2>
            <div class="controls">
                {segmented("Tool", fixed(0..SNIPPETS.len(), |&index| SNIPPETS[index].0.to_owned()), shown)}
                {copy_button("Copy", move || code().to_owned())}
            </div>
            <pre tabindex="0"><code>{code}</code></pre>
        </section>
    }
}
