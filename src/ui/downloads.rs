//! Saving the whole report, as JSON or as a page.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};
use web_sys::Blob;

use super::{
    app::{App, Provenance, View},
    browser,
    overview::tuning_plot,
    parts::export::Menu,
    results::Results,
    workspace::roles_in_words,
};
use crate::{
    analysis::arrange::{Arranged, Order},
    charts::{
        Theme,
        heatmap::{Heatmap, Layout},
    },
    document::{Document, winners_sentence},
    input::Refusal,
    metrics::{Evidence, Figure, Scorer},
    wording::capitalised,
    worker::protocol::{Across, Count, Download, Measure},
};

impl Results {
    /// A file name that says what the download is, and of which file.
    pub fn file_name(self, what: &str) -> String {
        format!("{}-{what}", self.name.read_value().split('.').next().unwrap_or_default())
    }

    pub fn download(self, what: Download) -> impl Future<Output = Result<Blob, Refusal>> {
        self.session.with_value(|session| session.download(self.lens.get_untracked(), what))
    }

    fn json(self) -> impl Future<Output = Result<Blob, Refusal>> {
        self.download(Download::Report {
            convention: self.convention(),
            simplicity: self.simplicity.get(),
            notices: self.opened().notices.clone(),
        })
    }

    fn html(self) -> impl Future<Output = Result<Blob, Refusal>> {
        let (opened, session, title) = (self.opened(), self.session.get_value(), self.name.get_value());
        let (lens, candidate, convention) = (self.lens.get(), self.candidate.get(), self.convention());
        let roles = roles_in_words(&opened.sheet).into_iter().map(|(role, columns)| (capitalised(&role), columns));
        let facts = [
            ("File", Some(format!("{title}: {}", self.summary()))),
            ("Convention", Some(convention.to_string())),
            (
                "Candidate",
                (self.candidate_count() > 1).then(|| format!("{}, all rows pooled", self.candidate_name(candidate))),
            ),
            ("Filter", Some(lens.filter.map_or("None".to_owned(), |filter| self.filter_in_words(filter)))),
            ("Threshold", lens.threshold.map(|threshold| self.threshold_in_words(threshold))),
        ];
        let facts = facts.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?))).chain(roles).collect();
        let figures = if self.candidate_count() > 1 { self.plotted.get() } else { Vec::new() };
        async move {
            let outline = &opened.outline;
            let measured =
                session.ask(lens, Measure { candidate, needs: Figure::all().map(Figure::need).collect() }).await?;
            let evidence = Evidence { measured, ..session.ask(lens, Count { candidate }).await? };
            let series =
                session.ask(lens, Across { figures, convention, basis: outline.basis(), with_bands: true }).await?;
            let heatmap = Heatmap::new(
                Arc::new(Arranged::new(&outline.classes, &evidence.confusion, Order::File, None)),
                convention.rules().matrix_rows,
            );
            let bands = series.iter().flat_map(|series| &series.estimates).find_map(|estimate| estimate.interval);
            let document = Document {
                title: &title,
                facts,
                notices: opened.notices.iter().map(|notice| notice.text.clone()).collect(),
                scorer: Scorer::new(&outline.classes, &evidence, convention),
                heatmap: heatmap.scene(&Layout::new(&heatmap, 640.0), &Theme::LIGHT),
                winners: winners_sentence(outline, &series)
                    + &bands.map_or(String::new(), |(_, band)| format!(" Bands: {}.", band.describe())),
                plots: series
                    .iter()
                    .map(|series| tuning_plot(outline, series, convention, None).scene(330.0, &Theme::LIGHT))
                    .collect(),
            };
            Ok(browser::blob(document.html().map_err(Refusal::new)?.as_bytes(), "text/html"))
        }
    }
}

/// Saves a blob once it is made. `is_busy` holds meanwhile.
pub fn save_later(
    app: App,
    is_busy: RwSignal<bool>,
    name: String,
    blob: impl Future<Output = Result<Blob, Refusal>> + 'static,
) {
    is_busy.set(true);
    spawn_local(async move {
        match blob.await {
            Ok(blob) => browser::save(&name, &blob),
            Err(refusal) => app.refusal.set(Some(refusal)),
        }
        is_busy.try_set(false);
    });
}

#[component]
pub fn Downloads() -> impl IntoView {
    let app = App::get();
    let is_busy = RwSignal::new(false);
    move || {
        let results = app.results.get().filter(|_| app.view.get() != View::Learn)?;
        let json = move |_| save_later(app, is_busy, results.file_name("report.json"), results.json());
        let html = move |_| save_later(app, is_busy, results.file_name("report.html"), results.html());
        let predictions = move |_| {
            app.loaded.with_untracked(|loaded| {
                loaded.iter().flat_map(|loaded| &loaded.job.files).for_each(|(name, blob)| browser::save(name, blob))
            })
        };
        Some(view! {
            <button class="primary" aria-busy=move || is_busy.get().to_string() on:click=json>"Download JSON"</button>
            <Menu label="More" about="downloads".to_owned()>
                <button on:click=html>"Report as one HTML page"</button>
                {(results.provenance == Provenance::Experiment).then(|| view! { <button on:click=predictions>"Predictions as CSV"</button> })}
            </Menu>
        })
    }
}
