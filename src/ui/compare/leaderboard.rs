//! Every candidate, with any figures as columns.

use std::sync::Arc;

use itertools::Itertools;
use leptos::prelude::*;

use super::Judging;
use crate::{
    analysis::selection::best,
    metrics::{Better, Figure},
    ui::{
        parts::{
            controls::figure_adder,
            table::{Cell, DataTable, Grid},
        },
        results::Results,
    },
    worker::protocol::Across,
};

#[component]
pub fn Leaderboard(judging: Judging) -> impl IntoView {
    let results = Results::get();
    let added = RwSignal::new(results.plotted.get_untracked());
    let sorted_by = RwSignal::new(None);
    let series = results.ask(move || {
        let figures = [judging.figure.get()].into_iter().chain(added.get()).unique().collect();
        Some(Across { figures, convention: results.convention(), basis: judging.basis.get(), with_bands: false })
    });
    Effect::new(move || sorted_by.set(Some((1, judging.figure.get().metric().better != Better::Lower))));
    let grid = Signal::derive(move || {
        let (answer, selected) = (series.latest()?, results.candidate.get());
        let winners = answer.iter().map(|series| results.outline(|outline| best(series, outline))).collect_vec();
        let rows = (0..results.candidate_count()).map(|candidate| {
            let name =
                Cell { is_marked: candidate == selected, ..Cell::new(results.candidate_name(candidate)).clickable() };
            let values = answer.iter().zip(&winners).map(|(series, winner)| Cell {
                flag: series.flag(candidate),
                is_marked: *winner == Some(candidate),
                ..Cell::of(&series.estimates[candidate])
            });
            [name].into_iter().chain(values).collect()
        });
        let headers = ["Candidate".to_owned()].into_iter().chain(answer.iter().map(|series| series.figure.title()));
        Some(Arc::new(Grid { headers: headers.collect(), rows: rows.collect(), footer: Vec::new() }))
    });
    let chip = move |figure: Figure| {
        view! { <button class="chip" aria-label=format!("Remove {}", figure.in_sentence()) on:click=move |_| added.update(|added| added.retain(|other| *other != figure))>{figure.title()}" ×"</button> }
    };
    view! {
        <section class="card" aria-busy=move || series.is_pending().to_string()>
            <div class="card-head">
                <h2>"Leaderboard"</h2>
                <div class="controls">{move || added.get().into_iter().map(chip).collect_view()}{figure_adder("Add a metric", added)}</div>
            </div>
            <p class="note">{move || format!("Figures: {}. The best in each column is marked. Click a candidate to show it in every view.", judging.basis.get().title())}</p>
            <DataTable title="Leaderboard" grid sorted_by on_click={move |row: usize, _: usize| results.candidate.set(row)} finder={(results.candidate_count() > 30).then_some("Find a candidate")} page_rows=10 />
        </section>
    }
}
