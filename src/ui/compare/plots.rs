//! Any figure against any parameter, with the other parameters as lines, as panels, or held fixed.

use itertools::Itertools;
use leptos::prelude::*;

use super::Judging;
use crate::{
    analysis::selection::pick,
    charts::tuning::{Dimension, TuningPlot},
    metrics::Average,
    predictions::ParameterValue,
    ui::{
        parts::{
            chart::Chart,
            controls::{checkbox, fixed, select},
        },
        results::Results,
    },
    worker::protocol::Across,
};

/// A parameter with more values than this, as in a random search, is left to vary from point to point.
const MOST_VALUES: usize = 8;
const MOST_PANELS: usize = 24;

/// What a parameter that is not on the axis does.
#[derive(Clone, PartialEq)]
enum Use {
    Lines,
    Panels,
    Scattered,
    Fixed(ParameterValue),
}

#[component]
pub fn Plots(judging: Judging) -> impl IntoView {
    let results = Results::get();
    let everyone = (0..results.candidate_count()).collect_vec();
    let dimensions = results.outline(|outline| {
        Dimension::all(outline)
            .into_iter()
            .map(|dimension| (dimension.values(outline, &everyone), dimension))
            .collect_vec()
    });
    let dimensions = StoredValue::new(dimensions);
    let usual_uses = move |x: &Dimension| {
        let mut free = [Use::Lines, Use::Panels].into_iter();
        let others = dimensions.get_value().into_iter().filter(|(_, dimension)| dimension != x);
        let usual = |(values, dimension): (Vec<ParameterValue>, Dimension)| {
            let own = results
                .outline(|outline| dimension.value(&outline.candidates[results.candidate.get_untracked()].setting));
            let fixed = || own.map_or(Use::Scattered, Use::Fixed);
            // A parameter that only some models have would give panels of a point or two.
            let is_shared =
                results.outline(|outline| outline.candidates.iter().all(|own| dimension.value(&own.setting).is_some()));
            (
                dimension,
                if values.len() > MOST_VALUES || !is_shared {
                    Use::Scattered
                } else {
                    free.next().unwrap_or_else(fixed)
                },
            )
        };
        others.map(usual).collect_vec()
    };
    let x = RwSignal::new(dimensions.read_value().first().map_or(Dimension::Model, |(_, dimension)| dimension.clone()));
    let (uses, shows_resamples) = (RwSignal::new(usual_uses(&x.get_untracked())), RwSignal::new(false));
    let used_as = move |wanted: Use| {
        // The three averages take the colours, so what had them moves to panels.
        let actual = move |own: Use| if own == Use::Lines && judging.overlays.get() { Use::Panels } else { own };
        uses.get()
            .into_iter()
            .filter(move |(_, own)| actual(own.clone()) == wanted)
            .map(|(dimension, _)| dimension)
            .collect_vec()
    };
    let panels = Memo::new(move |_| {
        results.outline(|outline| {
            let (uses, by, x) = (uses.get(), used_as(Use::Panels), x.get());
            let is_kept = |&candidate: &usize| {
                let setting = &outline.candidates[candidate].setting;
                x.value(setting).is_some() && uses.iter().all(|(dimension, own)| !matches!(own, Use::Fixed(value) if dimension.value(setting).as_ref() != Some(value)))
            };
            let name = |&candidate: &usize| by.iter().map(|dimension| dimension.label(dimension.value(&outline.candidates[candidate].setting).as_ref())).join(", ");
            let mut panels = indexmap::IndexMap::<String, Vec<usize>>::new();
            (0..outline.candidates.len()).filter(is_kept).for_each(|candidate| panels.entry(name(&candidate)).or_default().push(candidate));
            panels.into_iter().collect_vec()
        })
    });
    let series = results.ask(move || {
        let figure = judging.figure.get();
        let figures =
            if judging.overlays.get() { Average::ALL.map(|average| figure.with(average)).into() } else { vec![figure] };
        Some(Across { figures, convention: results.convention(), basis: judging.basis.get(), with_bands: true })
    });

    let panel = move |(name, candidates): (String, Vec<usize>)| {
        let draw = move |width, theme: &_| {
            let answer = series.latest()?;
            Some(results.outline(|outline| {
                let best = |series| {
                    pick(series, outline, &results.simplicity.read(), answer.query.convention).map(|picks| picks.best)
                };
                let mut plot = TuningPlot {
                    outline,
                    series: answer.iter().map(|series| (series, best(series))).collect(),
                    candidates: candidates.clone(),
                    x: x.get(),
                    lines: used_as(Use::Lines),
                    selected: Some(results.candidate.get()),
                    shows_resamples: shows_resamples.get(),
                    frame_height: if panels.read().len() > 1 { 190.0 } else { 280.0 },
                    scale_to: Vec::new(),
                };
                plot.scale_to = panels.read().iter().flat_map(|(_, candidates)| plot.extent(candidates)).collect();
                plot.scene(width, theme)
            }))
        };
        view! { <div>{(!name.is_empty()).then(|| view! { <h3>{name.clone()}</h3> })}<Chart title=format!("Comparison {name}") draw on_choose=results.choose_candidate() /></div> }
    };
    let use_control = move |(values, dimension): (Vec<ParameterValue>, Dimension)| {
        let spread =
            [Use::Lines, Use::Panels].into_iter().filter(|_| values.len() <= MOST_VALUES).chain([Use::Scattered]);
        let choices = fixed(spread.chain(values.iter().take(200).cloned().map(Use::Fixed)), |own| match own {
            Use::Lines => "as colours".to_owned(),
            Use::Panels => "as panels".to_owned(),
            Use::Scattered => "any value".to_owned(),
            Use::Fixed(value) => format!("only {value}"),
        });
        let (title, dimension) = (dimension.title().to_owned(), StoredValue::new(dimension));
        let chosen = Signal::derive(move || {
            uses.get()
                .into_iter()
                .find(|(other, _)| *other == dimension.get_value())
                .map_or(Use::Scattered, |(_, own)| own)
        });
        select(&title, choices, chosen, move |chosen| {
            uses.update(|uses| {
                uses.iter_mut()
                    .filter(|(other, _)| *other == dimension.get_value())
                    .for_each(|(_, own)| *own = chosen.clone())
            })
        })
    };
    let choose_x = move |dimension: Dimension| {
        uses.set(usual_uses(&dimension));
        x.set(dimension);
    };
    let method = move || {
        let answer = series.latest()?;
        let band = answer[0]
            .estimates
            .iter()
            .find_map(|estimate| estimate.interval)
            .map_or(String::new(), |(_, band)| format!(" Bands and bars: {}.", band.describe()));
        let shown: usize = panels.read().iter().take(MOST_PANELS).map(|(_, candidates)| candidates.len()).sum();
        let hidden = if shown < results.candidate_count() {
            format!(" {shown} of {} candidates are shown.", results.candidate_count())
        } else {
            String::new()
        };
        let flags = (0..results.candidate_count()).filter_map(|candidate| {
            Some(format!("{} {}", results.candidate_name(candidate), answer[0].flag(candidate)?))
        });
        let flags = Some(crate::wording::list(flags, 3))
            .filter(|flags| !flags.is_empty())
            .map_or(String::new(), |flags| format!(" Hollow points: {flags}."));
        Some(format!("Points: {}.{band}{hidden}{flags}", answer.query.basis.title()))
    };
    let axes = fixed(dimensions.get_value().into_iter().map(|(_, dimension)| dimension), |dimension| {
        dimension.title().to_owned()
    });
    view! {
        <section class="card" aria-busy=move || series.is_pending().to_string()>
            <div class="card-head">
                <h2>{move || format!("{} against {}", if judging.overlays.get() { judging.figure.get().metric().title.to_owned() } else { judging.figure.get().title() }, x.read().title())}</h2>
                <div class="controls">
                    {(dimensions.read_value().len() > 1).then(|| select("Against", axes, x.into(), choose_x))}
                    {move || dimensions.get_value().into_iter().filter(|(_, dimension)| *dimension != x.get()).map(use_control).collect_view()}
                    <Show when=move || judging.basis.get() == crate::analysis::Basis::Resampled>{checkbox("Each resample", shows_resamples)}</Show>
                </div>
            </div>
            <div class="panels"><For each=move || panels.get().into_iter().take(MOST_PANELS) key=Clone::clone children=panel /></div>
            <p class="note">{method}</p>
        </section>
    }
}
