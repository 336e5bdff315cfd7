//! What the whole page shares, and opening a file.

use std::{rc::Rc, sync::Arc};

use futures::future::{AbortHandle, abortable};
use leptos::{ev, prelude::*, task::spawn_local};
use web_sys::Blob;

use super::{
    browser::{self, Moment},
    pace,
    results::Results,
};
use crate::{
    charts::Theme,
    input::{Options, Refusal, Remedy, Sheet},
    metrics::Convention,
    worker::{
        page::{self, Session},
        protocol::Opened,
    },
};

/// Receiving a matrix with more filled cells than this is work enough for one task.
const MOST_CELLS_IN_ONE_TASK: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Overview,
    Classes,
    Compare,
    Rows,
    Learn,
    Experiment,
}

impl View {
    pub const ALL: [Self; 6] =
        [Self::Overview, Self::Classes, Self::Compare, Self::Rows, Self::Learn, Self::Experiment];

    pub fn title(self) -> &'static str {
        ["Overview", "Classes", "Compare", "Rows", "Learn", "Experiment"][self as usize]
    }

    pub fn fragment(self) -> String {
        self.title().to_lowercase()
    }

    fn of(fragment: &str) -> Self {
        Self::ALL
            .into_iter()
            .find(|view| fragment.split('?').next() == Some(&view.fragment()))
            .unwrap_or(Self::Overview)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Provenance {
    #[default]
    File,
    /// The k-NN sample, whose point takes both log losses to make.
    TuningSample,
    Experiment,
}

/// Files to open, and how.
#[derive(Clone, Default)]
pub struct Job {
    pub files: Vec<(String, Blob)>,
    pub options: Options,
    pub provenance: Provenance,
    /// About how the files were made.
    pub notices: Vec<String>,
}

impl Job {
    pub fn of(files: Vec<(String, Blob)>) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn name(&self) -> String {
        crate::wording::list(self.files.iter().map(|(name, _)| name.clone()), 3)
    }
}

#[derive(Clone)]
pub struct Loaded {
    pub job: Job,
    pub session: Rc<Session>,
    pub opened: Arc<Opened>,
}

#[derive(Clone, Copy)]
pub struct App {
    pub fragment: RwSignal<String>,
    pub view: Memo<View>,
    pub convention: RwSignal<Convention>,
    pub theme: Memo<Theme>,
    pub pixel_ratio: RwSignal<f64>,
    pub loaded: RwSignal<Option<Loaded>, LocalStorage>,
    /// For the header's buttons, which outlive any one file.
    pub results: RwSignal<Option<Results>>,
    /// What is being done, and the share of it that is.
    pub progress: RwSignal<Option<(String, f64)>>,
    pub refusal: RwSignal<Option<Refusal>>,
    /// The last job that was tried, which a refusal or the column editor is about.
    pub job: StoredValue<Job, LocalStorage>,
    pub editing: RwSignal<Option<Sheet>>,
    abort: StoredValue<Option<AbortHandle>>,
}

impl App {
    pub fn provide() -> Self {
        let (fragment, pixel_ratio) =
            (RwSignal::new(browser::fragment()), RwSignal::new(window().device_pixel_ratio()));
        let listeners = [
            window_event_listener(ev::hashchange, move |_| fragment.set(browser::fragment())),
            window_event_listener(ev::resize, move |_| {
                let ratio = window().device_pixel_ratio();
                pixel_ratio.maybe_update(|known| std::mem::replace(known, ratio) != ratio);
            }),
        ];
        on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
        let is_dark = browser::media("screen and (prefers-color-scheme: dark)");
        let app = Self {
            fragment,
            view: Memo::new(move |_| View::of(&fragment.read())),
            convention: RwSignal::default(),
            theme: Memo::new(move |_| if is_dark.get() { Theme::DARK } else { Theme::LIGHT }),
            pixel_ratio,
            loaded: RwSignal::new_local(None),
            results: RwSignal::new(None),
            progress: RwSignal::new(None),
            refusal: RwSignal::new(None),
            job: StoredValue::new_local(Job::default()),
            editing: RwSignal::new(None),
            abort: StoredValue::new(None),
        };
        provide_context(app);
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn show(self, view: View) {
        if self.view.get_untracked() != view {
            self.fragment.set(view.fragment());
            browser::go_to(&view.fragment());
        }
    }

    pub fn report_progress(self, share: f64) {
        self.progress.update(|progress| progress.iter_mut().for_each(|(_, done)| *done = share));
    }

    /// Ends the work in hand, if any. The results on the page stay.
    pub fn cancel(self) {
        self.abort.update_value(|abort| _ = abort.take().map(|abort| abort.abort()));
        self.progress.set(None);
    }

    /// Opens whatever `job` makes. The results on the page are replaced only if that succeeds.
    pub fn open(self, doing: String, job: impl Future<Output = Result<Job, Refusal>> + 'static) {
        browser::mark(Moment::FileOpened);
        page::forgo_warm_up();
        self.cancel();
        self.refusal.set(None);
        self.editing.set(None);
        self.progress.set(Some((doing, 0.0)));
        let (opening, abort) = abortable(async move {
            let job = job.await?;
            self.job.set_value(job.clone());
            let (session, mut opened) =
                Session::open(&job.files, &job.options, move |share| self.report_progress(share)).await?;
            opened.notices.extend(job.notices.iter().cloned().map(Into::into));
            if opened.counted.confusion.cells().len() > MOST_CELLS_IN_ONE_TASK {
                pace::next_task().await;
            }
            Ok::<_, Refusal>(Loaded { job, session, opened: Arc::new(opened) })
        });
        self.abort.set_value(Some(abort));
        spawn_local(async move {
            let Ok(outcome) = opening.await else { return page::prepare().await };
            self.progress.set(None);
            match outcome {
                Ok(loaded) => {
                    self.show(if loaded.job.provenance == Provenance::Experiment {
                        View::Experiment
                    } else {
                        View::Overview
                    });
                    self.results.set(None);
                    self.loaded.set(Some(loaded));
                }
                Err(refusal) => {
                    self.editing
                        .set(refusal.sheet.as_deref().filter(|_| refusal.remedy == Remedy::ChooseColumns).cloned());
                    self.refusal.set(Some(refusal));
                    window().scroll_to_with_x_and_y(0.0, 0.0);
                    page::prepare().await;
                }
            }
        });
    }

    pub fn open_job(self, job: Job) {
        self.open(format!("Reading {}", job.name()), async { Ok(job) });
    }

    /// Tries the last job again, with other choices.
    pub fn retry(self, change: impl FnOnce(&mut Options)) {
        let mut job = self.job.get_value();
        change(&mut job.options);
        self.open_job(job);
    }

    /// Makes the file on the page the one that [`Self::retry`] and the column editor are about.
    pub fn return_to_loaded(self) {
        self.loaded.with_untracked(|loaded| loaded.iter().for_each(|loaded| self.job.set_value(loaded.job.clone())));
        self.refusal.set(None);
    }
}
