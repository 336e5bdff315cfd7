//! The Classes view: which classes fail, and how?

mod curves;
mod slices;
mod table;

use std::sync::Arc;

use leptos::prelude::*;

use super::{
    pace,
    parts::{
        chart::Chart,
        table::{Cell, DataTable, Grid},
    },
    results::{Results, Selection},
};
use crate::{
    charts::{Target, classes::long_tail},
    wording::count,
};

const MOST_CONFUSIONS: usize = 1000;

#[component]
pub fn Classes() -> impl IntoView {
    let results = Results::get();
    let show_class = move |target| {
        if let Target::Class(class) = target {
            results.show_rows(Selection { truth: Some(class), prediction: None });
        }
    };
    view! {
        <table::ClassTable />
        <div class="pair">
            <section class="card">
                <h2>"Recall against class size"</h2>
                <p class="note">"Points low on the left are small classes that the model misses. They pull macro below weighted."</p>
                <Chart title="Recall against class size" draw=move |width, theme| results.score(|scorer| long_tail(scorer, width, theme)) on_choose=show_class />
            </section>
            <Confusions />
        </div>
        <curves::Curves />
        <slices::Slices />
    }
}

#[component]
fn Confusions() -> impl IntoView {
    let results = Results::get();
    let ranked =
        pace::memo(move || Some(Arc::new(results.counted.latest()?.confusion.worst_confusions(MOST_CONFUSIONS))));
    let extent = move || {
        let all = Some(results.counted.latest()?.confusion.kinds_of_mistake()).filter(|&all| all > MOST_CONFUSIONS)?;
        Some(format!("These are the first {} of {}. ", count(MOST_CONFUSIONS as f64), count(all as f64)))
    };
    let grid = Signal::derive(move || {
        let (counted, ranked) = (results.counted.latest()?, ranked.get()?);
        let mistakes = counted.confusion.total() - counted.confusion.correct();
        let rows = ranked.iter().take(MOST_CONFUSIONS).map(|cell| {
            let share = |of: f64| Cell::new(cell.count / of);
            vec![
                Cell::new(results.class_name(cell.truth)),
                Cell::new(results.class_name(cell.prediction)),
                Cell { bar: Some(cell.count / ranked[0].count), ..Cell::count(cell.count).clickable() },
                share(counted.confusion.class(cell.truth).support()),
                share(mistakes),
            ]
        });
        Some(Arc::new(Grid {
            headers: ["Truth", "Predicted as", "Rows", "Share of the class", "Share of mistakes"]
                .map(String::from)
                .into(),
            rows: rows.collect(),
            footer: Vec::new(),
        }))
    });
    let show = move |row: usize, _: usize| {
        let cell = ranked.get_untracked().unwrap_or_default()[row];
        results.show_rows(Selection { truth: Some(cell.truth), prediction: Some(cell.prediction) });
    };
    view! {
        <section class="card">
            <h2>"Most frequent confusions"</h2>
            <Show when=move || ranked.read().as_ref().is_none_or(|ranked| !ranked.is_empty()) fallback=|| view! { <p class="empty">"There are no mistakes."</p> }>
                <p class="note">{extent}"Click a count to see its rows."</p>
                <DataTable title="Most frequent confusions" grid on_click=show page_rows=7 />
            </Show>
        </section>
    }
}
