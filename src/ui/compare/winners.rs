//! What each metric would have you choose, and what that costs on the others.

use std::sync::Arc;

use itertools::Itertools;
use leptos::prelude::*;

use super::Judging;
use crate::{
    analysis::{
        Basis,
        selection::{Picks, Preference, pick, shortfall},
    },
    metrics::{Average, Better, Figure},
    predictions::Setting,
    ui::{
        parts::{
            controls::{checkbox, fixed, select},
            table::{Cell, DataTable, Grid},
        },
        results::Results,
    },
    worker::protocol::Across,
};

#[component]
pub fn Winners(judging: Judging) -> impl IntoView {
    let results = Results::get();
    let shows_all = RwSignal::new(false);
    let series = results.ask(move || {
        let is_usual = |figure: &Figure| {
            figure.metric().is_common && figure.average().is_none_or(|average| average == Average::Macro)
        };
        let is_listed =
            |figure: &Figure| shows_all.get() || is_usual(figure) || results.plotted.read().contains(figure);
        let figures = Figure::all().filter(|figure| {
            results.can_give(*figure) && figure.metric().better != Better::Neither && is_listed(figure)
        });
        Some(Across {
            figures: figures.collect(),
            convention: results.convention(),
            basis: judging.basis.get(),
            with_bands: false,
        })
    });
    // For each figure that has a winner: its place in the answer, and its picks.
    let picks = Memo::new(move |_| {
        let answer = series.latest()?;
        let picked = |(place, series)| {
            Some((
                place,
                results
                    .outline(|outline| pick(series, outline, &results.simplicity.read(), answer.query.convention))?,
            ))
        };
        Some(answer.iter().enumerate().filter_map(picked).collect_vec())
    });
    let has_parameters = !results.simplicity.read_untracked().0.is_empty();
    let rules = move |picks: Picks| {
        let has_std_err =
            has_parameters && series.latest().is_some_and(|answer| answer.query.basis == Basis::Resampled);
        [Some(Some(picks.best)), has_std_err.then_some(picks.one_std_err), has_parameters.then_some(picks.tolerance)]
            .into_iter()
            .flatten()
            .collect_vec()
    };
    let grid = Signal::derive(move || {
        let (answer, picks) = (series.latest()?, picks.get()?);
        let costs =
            picks.iter().filter(|(place, _)| results.plotted.read().contains(&answer[*place].figure)).collect_vec();
        let rows = picks.iter().map(|&(place, own)| {
            let chosen = rules(own).into_iter().map(|candidate| match candidate {
                Some(candidate) => Cell {
                    flag: answer[place].flag(candidate),
                    ..Cell::new(results.candidate_name(candidate)).clickable()
                },
                None => Cell::new("no answer"),
            });
            let lost = costs.iter().map(|(other, theirs)| Cell::new(shortfall(&answer[*other], theirs.best, own.best)));
            [Cell::new(answer[place].figure.title()), Cell::new(answer[place].estimates[own.best].value)]
                .into_iter()
                .chain(chosen)
                .chain(lost)
                .collect()
        });
        let tolerance = format!("Simplest within {}%", answer.query.convention.rules().tolerance_percent);
        let has_std_err = has_parameters && answer.query.basis == Basis::Resampled;
        let headers = [
            Some("Chosen by".to_owned()),
            Some("Best value".to_owned()),
            Some("Best".to_owned()),
            has_std_err.then(|| "Simplest within 1 SE".to_owned()),
            has_parameters.then_some(tolerance),
        ];
        let headers = headers
            .into_iter()
            .flatten()
            .chain(costs.iter().map(|(place, _)| format!("Cost in {}", answer[*place].figure.in_sentence())));
        Some(Arc::new(Grid { headers: headers.collect(), rows: rows.collect(), footer: Vec::new() }))
    });
    let choose = move |row: usize, column: usize| {
        picks
            .get()
            .and_then(|picks| rules(picks[row].1)[column - 2])
            .into_iter()
            .for_each(|candidate| results.candidate.set(candidate));
    };
    let preference = move |(place, Preference { parameter, larger_is_simpler }): (usize, Preference)| {
        let directions = fixed([true, false], |&is_larger| if is_larger { "larger" } else { "smaller" }.to_owned());
        let name = Setting::short_name(&parameter).to_owned();
        view! {
            {select(&format!("{} {name} is", if place == 0 { "Simpler when" } else { "then when" }), directions, Signal::stored(larger_is_simpler), move |is_larger| results.simplicity.update(|order| order.0[place].larger_is_simpler = is_larger))}
            {(place > 0).then(|| view! { <button class="link" on:click=move |_| results.simplicity.update(|order| order.0[..=place].rotate_right(1))>{format!("Put {name} first")}</button> })}
        }
    };
    view! {
        <section class="card" aria-busy=move || series.is_pending().to_string()>
            <div class="card-head">
                <h2>"Winners"</h2>
                <div class="controls">{move || results.simplicity.get().0.into_iter().enumerate().map(preference).collect_view()}{checkbox("Every metric", shows_all)}</div>
            </div>
            <p class="note">
                {move || format!("Figures: {}. ", judging.basis.get().title())}
                "A cost is how far that row's best candidate falls short of the best by another metric."
                {has_parameters.then_some(" The two simpler picks follow the chosen convention's rules.")}
            </p>
            <DataTable title="Winners" grid on_click=choose />
        </section>
    }
}
