//! An opened file: what it is, how it was read, and the view of it.

use itertools::Itertools;
use leptos::prelude::*;

use super::{
    app::{Loaded, Provenance, View},
    browser::Moment,
    classes::Classes,
    compare::Compare,
    overview::Overview,
    parts::controls::{fixed, select},
    results::Results,
    rows::Rows,
    working::Working,
};
use crate::{
    analysis::{Filter, Threshold},
    input::{Alternative, Notice, Role, Sheet},
    predictions::WeightKind,
    wording::{self, counted, quoted},
};

/// Each role in use, with its columns: ("truth", "obs").
pub fn roles_in_words(sheet: &Sheet) -> Vec<(String, String)> {
    let in_use =
        Role::CHOICES.into_iter().filter(|&role| role != Role::Feature && sheet.with_role(role).next().is_some());
    let described = in_use.map(|role| {
        let headers = sheet.with_role(role).map(|column| wording::shortened(&sheet.headers[column], 30)).collect_vec();
        let columns = match &headers[..] {
            [first, _, _, .., last] | [first, _, last] if role.is_score() => format!("{first} … {last}"),
            _ => wording::list(headers, 4),
        };
        (role.title().to_lowercase(), columns)
    });
    described.collect()
}

impl Results {
    pub fn summary(self) -> String {
        self.outline(|outline| {
            let skipped =
                (outline.skipped_rows > 0).then(|| format!("{} left out", wording::count(outline.skipped_rows as f64)));
            let candidates = (outline.candidates.len() > 1).then(|| counted(outline.candidates.len(), "candidate"));
            let resamples = (outline.resamples > 0)
                .then(|| format!("{} ({})", counted(outline.resamples, "resample"), self.design().describe()));
            [
                Some(
                    counted(outline.rows, "row")
                        + if outline.weights == Some(WeightKind::Count) { " of counts" } else { "" },
                ),
                skipped,
                Some(counted(outline.classes.count(), "class")),
                candidates,
                resamples,
            ]
            .into_iter()
            .flatten()
            .join(" · ")
        })
    }

    pub fn filter_in_words(self, Filter { slice, value }: Filter) -> String {
        self.outline(|outline| {
            let (name, values) = &outline.slices[slice];
            format!("Only rows where {name} is {}", quoted(&values[usize::from(value)]))
        })
    }

    pub fn threshold_in_words(self, Threshold { positive, probability }: Threshold) -> String {
        format!(
            "Predicting {} from a probability of {}",
            quoted(&self.class_name(positive)),
            wording::compact(probability)
        )
    }
}

/// `on_painted` hears how far the file's first Overview has come.
#[component]
pub fn Workspace(loaded: Loaded, on_painted: impl Fn(Results, Moment) + Send + Sync + 'static) -> impl IntoView {
    let results = Results::provide(loaded);
    let app = results.app;
    app.results.set(Some(results));
    let on_painted = Callback::new(move |moment| on_painted(results, moment));
    let shown = Memo::new(move |_| match app.view.get() {
        View::Experiment if results.provenance == Provenance::Experiment => Some(View::Overview),
        View::Learn | View::Experiment => None,
        view => Some(view),
    });
    move || {
        let content = match shown.get()? {
            View::Classes => view! { <Classes /> }.into_any(),
            View::Compare => view! { <Compare /> }.into_any(),
            View::Rows => view! { <Rows /> }.into_any(),
            _ => view! { <Overview on_painted /> }.into_any(),
        };
        Some(view! { <FileBar /> <Lenses /> {content} <Working /> })
    }
}

#[component]
fn FileBar() -> impl IntoView {
    let results = Results::get();
    let (app, opened) = (results.app, results.opened());
    let roles = roles_in_words(&opened.sheet)
        .into_iter()
        .map(|(role, columns)| view! { <span>{role}": "<b>{columns}</b></span> });
    let edit = move |_| {
        app.return_to_loaded();
        app.editing.set(Some(results.opened().sheet.clone()));
    };
    let candidates = fixed(0..results.candidate_count(), move |&candidate| results.candidate_name(candidate));
    view! {
        <section class="file-bar" aria-label="The file">
            <div>
                <div class="file-facts"><h1>{results.name.get_value()}</h1><span>{move || results.summary()}</span></div>
                <div class="file-facts note">{roles.collect_view()}<button class="link" on:click=edit>"Change columns"</button></div>
            </div>
            {(results.candidate_count() > 1).then(|| select("Showing", candidates, results.candidate.into(), move |candidate| results.candidate.set(candidate)))}
        </section>
        {(!opened.notices.is_empty()).then(|| view! { <ul class="notices" aria-label="Notices">{opened.notices.iter().cloned().map(|notice| view! { <NoticeLine notice /> }).collect_view()}</ul> })}
    }
}

#[component]
fn NoticeLine(notice: Notice) -> impl IntoView {
    let results = Results::get();
    let offer = notice.alternative.map(|alternative| {
        let label = match alternative {
            Alternative::MergeCase(true) => "Merge them",
            Alternative::MergeCase(false) => "Keep them apart",
            Alternative::NaIsClass(true) => "Read it as a class",
            Alternative::NaIsClass(false) => "Read it as missing",
            Alternative::WeighBy(_) => "Use it as a case weight",
        };
        let take = move |_| {
            results.app.return_to_loaded();
            results.app.retry(|options| match alternative {
                Alternative::MergeCase(merge) => options.merge_case = Some(merge),
                Alternative::NaIsClass(is_class) => options.na_is_class = Some(is_class),
                Alternative::WeighBy(column) => {
                    let mut sheet = results.opened().sheet.clone();
                    sheet.columns.iter_mut().skip(column).take(1).for_each(|column| *column = Role::Weight.into());
                    options.sheets.push(sheet);
                }
            });
        };
        view! { <button class="link" on:click=take>{label}</button> }
    });
    view! { <li>{notice.text}" "{offer}</li> }
}

/// Whatever changes the figures stays in sight.
#[component]
fn Lenses() -> impl IntoView {
    let results = Results::get();
    let lens = results.lens;
    let filter = move || {
        let mut text = results.filter_in_words(lens.get().filter?);
        if results.counted.latest().is_some_and(|counted| counted.confusion.total() == 0.0) {
            text += ". This candidate has no such rows, so its figures are undefined.";
        }
        Some(
            view! { <p>{text}<button on:click=move |_| lens.update(|lens| lens.filter = None)>"Show all rows"</button></p> },
        )
    };
    let threshold = move || {
        let text = results.threshold_in_words(lens.get().threshold?);
        Some(
            view! { <p>{text}<button on:click=move |_| lens.update(|lens| lens.threshold = None)>"Use the file's predictions"</button></p> },
        )
    };
    view! { <div class="lenses" role="status">{filter}{threshold}</div> }
}
