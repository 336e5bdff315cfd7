//! The Experiment view's form. Its results are shown by the Overview, below it.

use std::str::FromStr;

use itertools::Itertools;
use leptos::{prelude::*, task::spawn_local};

use super::{
    app::{App, Job, Provenance},
    parts::{
        chart::Chart,
        controls::{fixed, select},
    },
};
use crate::{
    charts::classes::scatter,
    experiment::{Data, Experiment, Model, Resampling},
    worker::page,
};

const CLOUDS: Data = Data::Clouds { classes: 4, rows: 400, imbalance: 8.0, overlap: 0.4 };

/// Outlives the view, so that the form is as it was left.
#[derive(Clone, Copy)]
pub struct State(RwSignal<Experiment>);

impl State {
    pub fn new() -> Self {
        Self(RwSignal::new(Experiment::knn_preset()))
    }

    /// A box for one number of the experiment, shown only while the experiment has that number.
    fn number<T>(
        self,
        label: &'static str,
        step: &'static str,
        part: fn(&mut Experiment) -> Option<&mut T>,
    ) -> impl IntoView
    where
        T: FromStr + ToString + Default + Copy + PartialEq + Send + Sync + 'static,
    {
        let value = Memo::new(move |_| part(&mut self.0.get()).copied());
        let is_shown = Memo::new(move |_| value.get().is_some());
        let set = move |event| match event_target_value(&event).parse() {
            Ok(typed) => self.0.update(|experiment| part(experiment).into_iter().for_each(|number| *number = typed)),
            // The box goes back to the number that is still in force.
            Err(_) => event_target::<web_sys::HtmlInputElement>(&event)
                .set_value(&value.get_untracked().unwrap_or_default().to_string()),
        };
        move || {
            is_shown.get().then(|| view! {
                <label class="field"><span>{label}</span><input type="number" min="0" step=step prop:value=move || value.get().map(|value| value.to_string()) on:change=set /></label>
            })
        }
    }

    /// Chooses among kinds of a part, each with its usual settings.
    fn kind<T: Clone + Send + Sync + 'static>(
        self,
        label: &'static str,
        kinds: Vec<(&'static str, T)>,
        part: fn(&mut Experiment) -> &mut T,
    ) -> impl IntoView {
        let options = fixed(0..kinds.len(), |&index| kinds[index].0.to_owned());
        let kinds = StoredValue::new(kinds);
        let chosen = Signal::derive(move || {
            let own = std::mem::discriminant(&*part(&mut self.0.get()));
            kinds.read_value().iter().position(|(_, kind)| std::mem::discriminant(kind) == own).unwrap_or(0)
        });
        select(label, options, chosen, move |index| {
            self.0.update(|experiment| *part(experiment) = kinds.read_value()[index].1.clone())
        })
    }
}

/// The field of one variant, if the experiment's part is that variant.
macro_rules! field {
    ($part:ident: $($variant:ident)::+ { $field:ident }) => {
        |experiment| if let $($variant)::+ { $field, .. } = &mut experiment.$part { Some($field) } else { None }
    };
}

#[component]
pub fn ExperimentForm(state: State) -> impl IntoView {
    let (app, experiment) = (App::get(), state.0);
    spawn_local(page::prepare_to_run());
    let dataset = Memo::new(move |_| experiment.read().dataset().ok());
    let problem = Memo::new(move |_| experiment.read().prepare().err());
    let run = move |_| {
        if problem.read_untracked().is_some() {
            return;
        }
        let experiment = experiment.get_untracked();
        app.open("Training and scoring".to_owned(), async move {
            let (csv, notices) = page::run(experiment, move |share| app.report_progress(share)).await?;
            Ok(Job { provenance: Provenance::Experiment, notices, ..Job::of(vec![("experiment.csv".to_owned(), csv)]) })
        });
    };
    let classes =
        Signal::derive(move || dataset.read().iter().flat_map(|dataset| dataset.classes.clone()).enumerate().collect());
    let has_decays = Memo::new(move |_| matches!(experiment.read().model, Model::Multinomial { .. }));
    let decays = move || {
        if let Model::Multinomial { decays } = &experiment.read().model {
            decays.iter().join(", ")
        } else {
            String::new()
        }
    };
    let set_decays =
        move |event| experiment.update(|experiment| experiment.model = Model::with_decays(&event_target_value(&event)));
    let resamplings = vec![
        ("Stratified split", Resampling::Split { training_percent: 70 }),
        ("Repeated cross-validation", Resampling::CrossValidation { folds: 10, repeats: 15 }),
        ("Bootstrap, out of bag", Resampling::Bootstrap { samples: 25 }),
    ];
    let models = vec![
        ("k-nearest neighbours", Experiment::knn_preset().model),
        ("Multinomial regression", Model::Multinomial { decays: vec![0.0, 0.01, 0.1, 1.0, 10.0] }),
    ];
    view! {
        <section class="card experiment">
            <div>
                <div class="card-head">
                    <h1>"Train and resample it yourself"</h1>
                    <div class="controls">
                        <span class="note">"Presets"</span>
                        <button on:click=move |_| experiment.set(Experiment::knn_preset())>"k-NN, 10 × 15"</button>
                        <button on:click=move |_| experiment.set(Experiment::multinomial_preset())>"Regression, 70/30"</button>
                    </div>
                </div>
                <div class="controls step">
                    {state.kind("Data", vec![("Iris", Data::Iris), ("Generated", CLOUDS)], |experiment| &mut experiment.data)}
                    {state.number("Classes", "1", field!(data: Data::Clouds { classes }))}
                    {state.number("Rows", "20", field!(data: Data::Clouds { rows }))}
                    {state.number("Imbalance", "1", field!(data: Data::Clouds { imbalance }))}
                    {state.number("Overlap", "0.05", field!(data: Data::Clouds { overlap }))}
                    {select("Thin the class", classes, Signal::derive(move || experiment.read().thinning.0), move |class| experiment.update(|experiment| experiment.thinning.0 = class))}
                    {state.number("Keep (%)", "10", |experiment| Some(&mut experiment.thinning.1))}
                </div>
                <div class="controls step">
                    {state.kind("Resampling", resamplings, |experiment| &mut experiment.resampling)}
                    {state.number("Training (%)", "5", field!(resampling: Resampling::Split { training_percent }))}
                    {state.number("Folds", "1", field!(resampling: Resampling::CrossValidation { folds }))}
                    {state.number("Repeats", "1", field!(resampling: Resampling::CrossValidation { repeats }))}
                    {state.number("Samples", "1", field!(resampling: Resampling::Bootstrap { samples }))}
                    {state.number("Seed", "1", |experiment| Some(&mut experiment.seed))}
                </div>
                <div class="controls step">
                    {state.kind("Model", models, |experiment| &mut experiment.model)}
                    {state.number("Smallest k", "1", field!(model: Model::NearestNeighbours { smallest_k }))}
                    {state.number("Largest k", "1", field!(model: Model::NearestNeighbours { largest_k }))}
                    <Show when=move || has_decays.get()>
                        <label class="field wide"><span>"Weight decays"</span><input type="text" prop:value=decays on:change=set_decays /></label>
                    </Show>
                    <button class="primary" aria-disabled=move || problem.read().is_some().to_string() on:click=run>"Run"</button>
                </div>
                {move || problem.get().map(|problem| view! { <p class="problem" role="alert">{problem}</p> })}
                <Show when=move || experiment.read().data == Data::Iris>
                    <p class="note">"The plot shows two of the four measurements. Iris was collected by Edgar Anderson (1935) and published by R. A. Fisher (1936); this is R's copy."</p>
                </Show>
            </div>
            <div>
                <Chart title="The data" draw=move |width, theme| dataset.read().as_ref().map(|dataset| scatter(dataset, width, theme)) />
            </div>
        </section>
    }
}
