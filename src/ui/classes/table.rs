//! Every per-class metric, with the three averages beneath.

use std::sync::Arc;

use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    analysis::Basis,
    metrics::{Average, Better, ClassId, Figure, Need, Outcome, intervals::caution},
    ui::{
        parts::{
            controls::checkbox,
            table::{Cell, DataTable, Grid},
        },
        results::{Focus, Results, Selection},
    },
    worker::protocol::{ClassIntervals, Estimates},
};

#[component]
pub fn ClassTable() -> impl IntoView {
    let results = Results::get();
    let (shows_all, shows_counts) = (RwSignal::new(false), RwSignal::new(false));
    let figures = Memo::new(move |_| {
        Figure::one_per_metric()
            .filter(|figure| {
                figure.average().is_some()
                    && results.can_give(*figure)
                    && (shows_all.get() || figure.metric().is_common)
            })
            .collect_vec()
    });
    let averages =
        move || figures.get().into_iter().flat_map(|figure| Average::ALL.map(|average| figure.with(average)));
    Effect::new(move || averages().for_each(|figure| results.want(figure)));
    // Ranking a slice's batches, or every cell for a micro AUC, would keep the view waiting.
    let gets_interval = move |figure: &Figure| match figure.need() {
        Need::Labels => true,
        Need::PooledRanking => false,
        _ => results.lens.read().filter.is_none(),
    };
    let by_class = results.ask(move || {
        Some(ClassIntervals {
            candidate: results.candidate.get(),
            figures: figures.get().into_iter().filter(gets_interval).collect(),
            convention: results.convention(),
        })
    });
    let of_averages = results.ask(move || {
        let figures = averages().filter(gets_interval).collect();
        by_class.current().map(|_| Estimates {
            candidate: results.candidate.get(),
            figures,
            convention: results.convention(),
            basis: Basis::Pooled,
        })
    });
    let outcomes = move || Outcome::ALL.into_iter().filter(move |_| shows_counts.get());

    let grid = Signal::derive(move || {
        results.score(|scorer| {
            let (figures, confusion, intervals, estimates) =
                (figures.get(), &scorer.evidence.confusion, by_class.current(), of_averages.current());
            let (outcomes, values) =
                (outcomes().collect_vec(), figures.iter().map(|&figure| scorer.class_scores(figure)).collect_vec());
            let missing = |figure| Cell::new(if results.awaits(figure) { "…" } else { "–" });
            let largest = confusion.class(confusion.largest_class()).support();
            let rows = scorer.classes.ids().map(|class| {
                let (index, counts) = (usize::from(class), confusion.class(class));
                let name = Cell {
                    flag: caution(&counts).filter(|_| scorer.evidence.counts_are_trials).map(str::to_owned),
                    ..Cell::new(scorer.classes.name(class)).clickable()
                };
                let scores = figures.iter().enumerate().map(|(column, &figure)| {
                    let Some(scores) = &values[column] else { return missing(figure) };
                    let cell = Cell {
                        interval: intervals
                            .as_ref()
                            .and_then(|all| all[all.query.figures.iter().position(|other| *other == figure)?][index]),
                        ..Cell::new(scores.values[index].number()).clickable()
                    };
                    if figure.metric().better == Better::Lower { cell } else { cell.with_bar() }
                });
                let support = Cell { bar: Some(counts.support() / largest), ..Cell::count(counts.support()) };
                [name, support]
                    .into_iter()
                    .chain(outcomes.iter().map(|&outcome| Cell::count(counts.get(outcome))))
                    .chain(scores)
                    .collect()
            });
            let footer = Average::ALL.map(|average| {
                let scores = figures.iter().map(|figure| figure.with(average)).map(|figure| {
                    let interval = estimates
                        .as_ref()
                        .and_then(|all| all[all.query.figures.iter().position(|other| *other == figure)?].interval);
                    scorer.value(figure).map_or_else(
                        || missing(figure),
                        |value| Cell {
                            interval: interval.map(|(interval, _)| interval),
                            ..Cell::new(value.number()).clickable()
                        },
                    )
                });
                let summed = outcomes.iter().map(|&outcome| {
                    if average == Average::Micro {
                        Cell::count(scorer.summed_counts().get(outcome))
                    } else {
                        Cell::new("")
                    }
                });
                [Cell::new(average.title()), Cell::count(confusion.total())]
                    .into_iter()
                    .chain(summed)
                    .chain(scores)
                    .collect()
            });
            let headers = ["Class", "Support"]
                .into_iter()
                .chain(outcomes.iter().map(|outcome| outcome.symbol()))
                .chain(figures.iter().map(|figure| figure.metric().title));
            Arc::new(Grid { headers: headers.map(String::from).collect(), rows: rows.collect(), footer: footer.into() })
        })
    });
    let on_click = move |row: usize, column: usize| {
        let Some(place) = column.checked_sub(2 + outcomes().count()) else {
            return results.show_rows(Selection { truth: Some(row as ClassId), prediction: None });
        };
        let figure = figures.get()[place];
        results.focus.set(Some(match row.checked_sub(results.class_count()) {
            Some(average) => Focus { figure: figure.with(Average::ALL[average]), class: None },
            None => Focus { figure, class: Some(row as ClassId) },
        }));
    };
    let method = move || match results.score(|scorer| scorer.evidence.counts_are_trials) {
        Some(false) => {
            "These rows are not independent trials (they have case weights, or were scored more than once), so they give no intervals."
        }
        _ => "The small ranges are 95% intervals from the rows.",
    };
    view! {
        <section class="card">
            <div class="card-head">
                <h2>"Each class"</h2>
                <div class="controls">{checkbox("One-vs-all counts", shows_counts)}{checkbox("All metrics", shows_all)}</div>
            </div>
            <p class="note">"Click a class for its rows, or a figure for its working. "{method}</p>
            <DataTable title="Each class" grid on_click finder={(results.class_count() > 8).then_some("Find a class")} page_rows=12 />
        </section>
    }
}
