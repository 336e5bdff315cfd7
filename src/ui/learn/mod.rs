//! The Learn view: why do the averages differ?

mod arithmetic;
mod lesson;
pub mod sandbox;
mod tuning;

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;
use sandbox::{Editor, MatrixEditor, Sliders};

use super::{
    app::{App, View},
    browser,
    parts::{
        chart::Chart,
        controls::{copy_button, fixed, select_into},
    },
};
use crate::{
    analysis::working::Highlight,
    charts::{Target, balance},
    learn::{GUIDE, LESSONS, Link, Place, Stage, Tuning},
    metrics::{Figure, Scorer},
};

/// Outlives the view, so that the sandbox is as it was left.
#[derive(Clone, Copy)]
pub struct State {
    app: App,
    editor: Editor,
    figure: RwSignal<Figure>,
    place: RwSignal<Place>,
    damage: RwSignal<Option<String>>,
    tuning: RwSignal<Option<Arc<Tuning>>>,
}

impl State {
    pub fn new(app: App) -> Self {
        let Link { sandbox, figure, place } = Link::default();
        let state = Self {
            app,
            editor: Editor::new(sandbox),
            figure: RwSignal::new(figure),
            place: RwSignal::new(place),
            damage: RwSignal::new(None),
            tuning: RwSignal::new(None),
        };
        let follow = move |fragment: &String| {
            let Some(query) = fragment.strip_prefix("learn?") else { return state.damage.set(None) };
            let link = Link::from_query(query);
            state.damage.set(link.as_ref().err().cloned());
            let link = link.unwrap_or_default();
            state.editor.load(link.sandbox);
            state.figure.set(link.figure);
            state.place.set(link.place);
        };
        // The first link is followed at once, so that the default sandbox is never painted in its place.
        follow(&app.fragment.get_untracked());
        Effect::watch(move || app.fragment.get(), move |fragment, _, _| follow(fragment), false);
        state
    }

    fn fragment(self) -> String {
        format!(
            "learn?{}",
            Link { sandbox: self.editor.sandbox.get(), figure: self.figure.get(), place: self.place.get() }.to_query()
        )
    }

    /// The address of a place, with a lesson's own matrix or else the one on the page.
    fn href(self, place: Place) -> String {
        let mut link = Link { place, ..Link::default() };
        match place {
            Place::Lesson { lesson, step } => {
                if let stage @ Stage::Matrix { metric, .. } = &LESSONS[lesson].steps[step].stage {
                    link.sandbox = stage.sandbox_at(0).unwrap_or_default();
                    link.figure = Figure::named(&format!("{metric}_macro"));
                }
            }
            Place::Sandbox | Place::Guide => {
                (link.sandbox, link.figure) = (self.editor.sandbox.get(), self.figure.get())
            }
        }
        format!("#learn?{}", link.to_query())
    }

    fn score<T>(self, read: impl FnOnce(&Scorer) -> T) -> T {
        let (classes, evidence) = self.editor.sandbox.read().scored();
        read(&Scorer::new(&classes, &evidence, self.app.convention.get()))
    }

    fn stage(self) -> Option<&'static Stage> {
        if let Place::Lesson { lesson, step } = self.place.get() {
            Some(&LESSONS[lesson].steps[step].stage)
        } else {
            None
        }
    }
}

/// Keeps the address up to date. Browsers limit how often it may change, so it waits for a pause.
fn follow_in_address(state: State) {
    Effect::new(move |waiting: Option<Option<TimeoutHandle>>| {
        waiting.flatten().inspect(|waiting| waiting.clear());
        let (fragment, shown) = (state.fragment(), browser::fragment());
        state.app.fragment.track();
        let write = move || {
            if state.app.view.get_untracked() == View::Learn && browser::fragment() == shown {
                browser::replace_fragment(&fragment);
            }
        };
        set_timeout_with_handle(write, Duration::from_millis(120)).ok()
    });
}

#[component]
pub fn Learn(state: State) -> impl IntoView {
    follow_in_address(state);
    let place = Memo::new(move |_| state.place.get());
    let tab = move |target: Place, label: String, title: &'static str| {
        let is_current = move || match (place.get(), target) {
            (Place::Lesson { lesson, .. }, Place::Lesson { lesson: own, .. }) => lesson == own,
            (place, target) => place == target,
        };
        view! { <a href=move || state.href(target) title=title aria-label=(label.len() == 1).then(|| format!("Lesson {label}: {title}")) aria-current=move || is_current().then_some("step")>{label.clone()}</a> }
    };
    let address = move || {
        format!(
            "{}#{}",
            window().location().href().unwrap_or_default().split('#').next().unwrap_or_default(),
            state.fragment()
        )
    };
    let has_matrix = Memo::new(move |_| {
        place.get() != Place::Guide && state.stage().is_none_or(|stage| matches!(stage, Stage::Matrix { .. }))
    });
    view! {
        <div class="learn">
            <div class="learn-bar">
                <h1 class="spoken">"Learn"</h1>
                <nav aria-label="Lessons">
                    {tab(Place::Sandbox, "Sandbox".to_owned(), "Edit a matrix freely")}
                    <span class="note">"Lessons"</span>
                    {LESSONS.iter().enumerate().map(|(lesson, own)| tab(Place::Lesson { lesson, step: 0 }, (lesson + 1).to_string(), own.title)).collect_view()}
                    {tab(Place::Guide, "Which to report".to_owned(), "A short guide")}
                </nav>
                {copy_button("Copy link", address)}
            </div>
            {move || state.damage.get().map(|damage| view! { <p class="problem" role="alert">"This link is damaged: "{damage}". Here is the default sandbox instead."</p> })}
            {move || match place.get() {
                Place::Lesson { lesson, step } => view! { <lesson::StepCard state lesson step /> }.into_any(),
                Place::Guide => view! { <Guide /> }.into_any(),
                Place::Sandbox => view! {
                    <p class="invitation">
                        "Each class gets a score, and an average is where they balance. Change the matrix and watch what moves, or "
                        <a href=state.href(Place::Lesson { lesson: 0, step: 0 })>"start the lessons"</a>"."
                    </p>
                }.into_any(),
            }}
            <Show when=move || has_matrix.get()><Bench state /></Show>
        </div>
    }
}

/// The matrix, the balance and the arithmetic, which all follow one another.
#[component]
fn Bench(state: State) -> impl IntoView {
    let editor = state.editor;
    let point = move |target| {
        let class = if let Target::Class(class) = target { Some(class) } else { None };
        editor.pointed.set(class.and_then(|class| Highlight::of(state.figure.get_untracked().metric(), Some(class))));
    };
    let draw = move |width, theme: &_| {
        Some(state.score(|scorer| {
            balance::scene(scorer, state.figure.get(), editor.pointed.get().and_then(|lit| lit.class), width, theme)
        }))
    };
    view! {
        <div class="bench" class:crowded=move || { editor.sandbox.read().names().len() > 4 }>
            <section class="card" aria-label="The matrix">
                <MatrixEditor editor keeps_classes=Signal::derive(move || state.stage().is_some()) />
                <Sliders editor />
            </section>
            <section class="card">
                <div class="card-head">
                    <h2>"Where it balances"</h2>
                    {select_into("Metric", fixed(Link::figures(), |figure| figure.metric().title.to_owned()), state.figure)}
                </div>
                <Chart title="The three averages as balance points" draw on_point=point />
                <arithmetic::GapByClass state />
            </section>
            <arithmetic::Arithmetic state />
        </div>
    }
}

#[component]
fn Guide() -> impl IntoView {
    let card = |(when, what, caution): (&'static str, &'static str, &'static str)| {
        view! { <li class=what.to_lowercase()><span>{when}</span><strong>{what}</strong><span class="note">{caution}</span></li> }
    };
    view! {
        <section class="card guide">
            <h2>"Which average should I report?"</h2>
            <ul>{GUIDE.map(card)}</ul>
            <p>"Whichever you choose, choose it before you look, name the tool, and show the per-class scores too. When macro and micro disagree, the gap is the finding."</p>
            <p><a href="#overview">"Try it on your own predictions"</a></p>
        </section>
    }
}
