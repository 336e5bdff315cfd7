//! The figures for each value of a spare column, and filtering by one.

use std::sync::Arc;

use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    analysis::Filter,
    metrics::Figure,
    ui::{
        parts::{
            controls::{figure_adder, fixed, select_into},
            table::{Cell, DataTable, Grid},
        },
        results::Results,
    },
    worker::protocol::BySlice,
};

#[component]
pub fn Slices() -> impl IntoView {
    let results = Results::get();
    let names = results.outline(|outline| outline.slices.iter().map(|(name, _)| name.clone()).collect_vec());
    if names.is_empty() {
        let text = "A spare column with few values, such as site, language or device, would show the figures for each value here.";
        return view! { <section class="card"><h2>"Slices"</h2><p class="empty">{text}</p></section> }.into_any();
    }
    let slice = RwSignal::new(results.lens.get_untracked().filter.map_or(0, |filter| filter.slice));
    let figures = RwSignal::new(["accuracy", "f1_macro", "recall_macro", "kappa"].map(Figure::named).to_vec());
    let scored = results.ask(move || {
        Some(BySlice {
            candidate: results.candidate.get(),
            slice: slice.get(),
            figures: figures.get(),
            convention: results.convention(),
        })
    });
    let grid = Signal::derive(move || {
        let answer = scored.latest()?;
        let (name, values) = results.outline(|outline| outline.slices[answer.query.slice].clone());
        let rows = answer.iter().map(|row| {
            let is_marked = results.lens.get().filter == Some(Filter { slice: answer.query.slice, value: row.value });
            let value =
                Some(values[usize::from(row.value)].as_str()).filter(|value| !value.is_empty()).unwrap_or("(empty)");
            let scores = row.estimates.iter().map(|estimate| Cell::of(estimate).with_bar());
            [Cell { is_marked, ..Cell::new(value).clickable() }, Cell::count(row.support)]
                .into_iter()
                .chain(scores)
                .collect()
        });
        let headers =
            [name, "Support".to_owned()].into_iter().chain(answer.query.figures.iter().map(|figure| figure.title()));
        Some(Arc::new(Grid { headers: headers.collect(), rows: rows.collect(), footer: Vec::new() }))
    });
    let filter = move |row: usize, _: usize| {
        let Some(answer) = scored.latest() else { return };
        let filter = Filter { slice: answer.query.slice, value: answer[row].value };
        results.lens.update(|lens| lens.filter = (lens.filter != Some(filter)).then_some(filter));
    };
    view! {
        <section class="card" aria-busy=move || scored.is_pending().to_string()>
            <div class="card-head">
                <h2>"Slices"</h2>
                <div class="controls">{select_into("Slice by", fixed(0..names.len(), |&slice| names[slice].clone()), slice)}{figure_adder("Add a metric", figures)}</div>
            </div>
            <p class="note">"Each value's rows, pooled. Click a value to filter every view by it."</p>
            <DataTable title="Slices" grid on_click=filter />
        </section>
    }
    .into_any()
}
