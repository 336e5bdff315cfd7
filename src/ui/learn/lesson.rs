//! One step of a lesson: guess, move something, see why.

use leptos::{html, prelude::*};

use super::{State, tuning};
use crate::{
    analysis::working::Highlight,
    learn::{Facts, LESSONS, Place, Stage},
};

#[component]
pub fn StepCard(state: State, lesson: usize, step: usize) -> impl IntoView {
    let (editor, own) = (state.editor, &LESSONS[lesson].steps[step]);
    let (stops, is_about_matrix) = (own.stage.stops(), matches!(own.stage, Stage::Matrix { .. }));
    let (guess, stop, is_revealed) = (RwSignal::new(None::<usize>), RwSignal::new(0), RwSignal::new(false));
    if let Stage::Matrix { lit_class: class @ Some(_), .. } = own.stage {
        Effect::new(move || editor.resting.set(Some(Highlight { class, outcomes: [true; 4] })));
        on_cleanup(move || editor.resting.set(None));
    }
    // Undo and Reset move the slider too, when they land on one of its stops.
    Effect::new(move || {
        let is_at = |stop: &u64| {
            own.stage.sandbox_at(*stop).is_some_and(|sandbox| sandbox.counts() == editor.sandbox.read().counts())
        };
        (0..=stops).find(is_at).into_iter().for_each(|found| stop.set(found));
    });
    let fill = move |template: &str| {
        Facts::of(own, state.tuning.get().as_deref())
            .fill(template)
            .unwrap_or_else(|| "Loading the tuning results…".to_owned())
    };
    let slide_to = move |to: u64| {
        stop.set(to);
        own.stage.sandbox_at(to).into_iter().for_each(|moved| editor.edit(|sandbox| *sandbox = moved.clone()));
        is_revealed.update(|is_revealed| *is_revealed |= to == stops);
    };
    let (heading, slider) = (NodeRef::<html::H2>::new(), NodeRef::<html::Input>::new());
    Effect::new(move || _ = heading.get().map(|heading| heading.focus()));
    Effect::new(move || _ = slider.get().map(|slider| slider.focus()));

    let choice = move |(index, text): (usize, &&'static str)| {
        let text = *text;
        view! {
            <button
                aria-pressed=move || (guess.get() == Some(index)).to_string()
                aria-disabled=move || guess.get().is_some().to_string()
                class:right=move || is_revealed.get() && index == own.right_choice
                on:click=move |_| guess.maybe_update(|guess| guess.is_none() && guess.replace(index).is_none())
            >
                {move || fill(text)}
            </button>
        }
    };
    let readout = move |&(label, name): &(&'static str, &'static str)| {
        let text = move |source: &str| {
            Facts { after: Some(editor.sandbox.get()), ..Facts::of(own, None) }
                .text(&format!("{source}:{name}"))
                .unwrap_or_else(|| "–".to_owned())
        };
        view! { <div class="stat"><span>{label}</span><b>{move || text("b")}</b><small>{move || (text("a") != text("b")).then(|| format!("was {}", text("a")))}</small></div> }
    };
    let (next, next_label) = match () {
        () if step + 1 < LESSONS[lesson].steps.len() => (Place::Lesson { lesson, step: step + 1 }, "Next step"),
        () if lesson + 1 < LESSONS.len() => (Place::Lesson { lesson: lesson + 1, step: 0 }, "Next lesson"),
        () => (Place::Guide, "Next: which to report"),
    };
    let why = move || {
        is_revealed.get().then(|| {
            let verdict = if guess.get() == Some(own.right_choice) { "You were right. " } else { "Not quite. " };
            view! { <p class="why"><b>{verdict}</b>{fill(own.why)}" "<a class="button primary" href=untrack(|| state.href(next))>{next_label}</a></p> }
        })
    };
    view! {
        <section class="card lesson">
            <div>
                <h2 tabindex="-1" node_ref=heading>{format!("{}. {}", lesson + 1, LESSONS[lesson].title)}<span class="note">{format!(" step {} of {}", step + 1, LESSONS[lesson].steps.len())}</span></h2>
                <p>{move || fill(own.question)}</p>
                <div class="controls choices" role="group" aria-label="Your guess">{own.choices.iter().enumerate().map(choice).collect_view()}</div>
            </div>
            <div>
                <div class="action">
                    <Show when=move || guess.get().is_some() fallback=|| view! { <p class="note">"Make your guess, and then try it."</p> }>
                        <label>
                            <span>{own.action}" →"</span>
                            <input type="range" min="0" max=stops node_ref=slider prop:value=move || stop.get().to_string() on:input=move |event| slide_to(event_target_value(&event).parse().unwrap_or(0)) on:change=move |_| editor.end_edit() />
                        </label>
                    </Show>
                    <div class="stats">{own.watch.iter().map(readout).collect_view()}</div>
                </div>
                <div aria-live="polite">
                    {why}
                    {move || (guess.get().is_some() && !is_revealed.get()).then(|| view! { <p class="note">"Slide it all the way to see why."</p> })}
                </div>
            </div>
        </section>
        {(!is_about_matrix).then(|| view! { <tuning::Curves state stage=&own.stage stop /> })}
    }
}
