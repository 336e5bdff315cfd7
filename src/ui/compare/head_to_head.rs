//! Two candidates: the verdict, and where they differ.

use std::sync::Arc;

use itertools::Itertools;
use leptos::prelude::*;

use super::Judging;
use crate::{
    analysis::arrange::{Arranged, Order},
    charts::heatmap::Heatmap,
    metrics::{Better, Figure, Need, Scorer},
    ui::{
        parts::{
            controls::{fixed, select, select_into},
            heatmap::{HeatmapChart, Viewport},
            table::{Cell, DataTable, Grid},
        },
        results::Results,
    },
    worker::protocol::{Across, Compare, Count},
};

#[component]
pub fn HeadToHead(judging: Judging) -> impl IntoView {
    let results = Results::get();
    let (first, chosen) = (results.candidate, RwSignal::new(None::<usize>));
    let standings = results.ask(move || {
        Some(Across {
            figures: vec![judging.figure.get()],
            convention: results.convention(),
            basis: judging.basis.get(),
            with_bands: false,
        })
    });
    // Until the user chooses, the strongest rival.
    let second = Memo::new(move |_| {
        chosen.get().filter(|&second| second != first.get()).or_else(|| {
            let series = &standings.latest()?[0];
            let sign = if series.figure.metric().better == Better::Lower { 1.0 } else { -1.0 };
            let loss =
                |candidate: &usize| series.estimates[*candidate].value.map_or(f64::INFINITY, |value| sign * value);
            (0..results.candidate_count())
                .filter(|&other| other != first.get())
                .min_by(|a, b| loss(a).total_cmp(&loss(b)))
        })
    });
    let comparison = results.ask(move || {
        Some(Compare {
            first: first.get(),
            second: second.get()?,
            figure: judging.figure.get(),
            convention: results.convention(),
        })
    });
    let rival = results.ask(move || Some(Count { candidate: second.get()? }));
    let verdict = move || {
        let answer = comparison.latest()?;
        let verdict =
            answer.verdict(&results.candidate_name(answer.query.first), &results.candidate_name(answer.query.second));
        Some(view! { <p class="finding">{verdict}</p><p class="note">{answer.method()}</p> })
    };
    let heatmap = Memo::new(move |_| {
        let arranged = |counted: Arc<crate::ui::ask::Answer<Count>>| {
            Arc::new(results.outline(|outline| Arranged::new(&outline.classes, &counted.confusion, Order::File, None)))
        };
        Some(Heatmap {
            less: Some(arranged(rival.latest()?)),
            ..Heatmap::new(arranged(results.counted.latest()?), results.convention().rules().matrix_rows)
        })
    });
    let per_class = Memo::new(move |_| {
        Some(judging.figure.get())
            .filter(|figure| figure.average().is_some() && figure.metric().need() == Need::Labels)
            .unwrap_or(Figure::named("recall_macro"))
    });
    let grid = Signal::derive(move || {
        let rival = rival.latest()?;
        results.score(|scorer| {
            let values = |scorer: &Scorer| {
                scorer
                    .class_scores(per_class.get())
                    .into_iter()
                    .flat_map(|scores| scores.values)
                    .map(crate::metrics::Value::number)
                    .collect_vec()
            };
            let pairs = values(scorer).into_iter().zip(values(&Scorer { evidence: &rival, ..*scorer }));
            let rows = scorer.classes.ids().zip(pairs).map(|(class, (a, b))| {
                vec![
                    Cell::new(scorer.classes.name(class)),
                    Cell::count(scorer.evidence.confusion.class(class).support()),
                    Cell::new(a),
                    Cell::new(b),
                    Cell::new(a.zip(b).map(|(a, b)| ((a - b) * 1e12).round() / 1e12)),
                ]
            });
            Arc::new(Grid {
                headers: ["Class", "Support", "First", "Second", "Difference"].map(String::from).into(),
                rows: rows.collect(),
                footer: Vec::new(),
            })
        })
    });
    let candidates = fixed(0..results.candidate_count(), move |&candidate| results.candidate_name(candidate));
    view! {
        <section class="card" aria-busy=move || comparison.is_pending().to_string()>
            <div class="card-head">
                <h2>"Head to head"</h2>
                <div class="controls">
                    {select_into("First", candidates, first)}
                    {select("Second", candidates, Signal::derive(move || second.get().unwrap_or(0)), move |second| chosen.set(Some(second)))}
                </div>
            </div>
            {verdict}
            <div class="halves">
                <div><h3>"The first's matrix minus the second's"</h3><HeatmapChart title="Matrix of differences" heatmap viewport=Viewport::default() /></div>
                <div><h3>{move || format!("{} by class, all rows pooled", per_class.get().metric().title)}</h3><DataTable title="Changes by class" grid page_rows=10 /></div>
            </div>
        </section>
    }
}
