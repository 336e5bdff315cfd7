//! A question to the worker that is asked again whenever what it depends on changes.

use std::{ops::Deref, rc::Rc, sync::Arc};

use leptos::{prelude::*, task::spawn_local};

use super::App;
use crate::{
    analysis::Lens,
    worker::{page::Session, protocol::Query},
};

pub struct Answer<Q: Query> {
    pub query: Q,
    pub lens: Lens,
    reply: Q::Reply,
}

impl<Q: Query> Deref for Answer<Q> {
    type Target = Q::Reply;

    fn deref(&self) -> &Q::Reply {
        &self.reply
    }
}

pub struct Asked<Q: Query> {
    wanted: Memo<Option<(Q, Lens)>>,
    answer: RwSignal<Option<Arc<Answer<Q>>>>,
}

impl<Q: Query> Clone for Asked<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: Query> Copy for Asked<Q> {}

impl<Q: Query> Asked<Q> {
    /// Only one question is under way at a time, so a slider never builds up a queue. `known` answers the first.
    pub fn new(
        session: StoredValue<Rc<Session>, LocalStorage>,
        lens: RwSignal<Lens>,
        known: Option<Q::Reply>,
        query: impl Fn() -> Option<Q> + Send + Sync + 'static,
    ) -> Self {
        let wanted = Memo::new(move |_| Some((query()?, lens.get())));
        let answer = known.and_then(|reply| wanted.get_untracked().map(|(query, lens)| Answer { query, lens, reply }));
        let asked = Self { wanted, answer: RwSignal::new(answer.map(Arc::new)) };
        let (is_busy, refusal) = (RwSignal::new(false), App::get().refusal);
        // This kind of effect first runs at once, so the worker is busy while the view is being built.
        let asking = RenderEffect::new(move |_| {
            let (Some((query, lens)), true, false) = (asked.wanted.get(), asked.is_pending(), is_busy.get()) else {
                return;
            };
            is_busy.set(true);
            let reply = session.with_value(|session| session.ask(lens, query.clone()));
            spawn_local(async move {
                match reply.await {
                    Ok(reply) => {
                        asked.answer.try_set(Some(Arc::new(Answer { query, lens, reply })));
                        is_busy.try_set(false);
                    }
                    Err(stopped) if !is_busy.is_disposed() => refusal.set(Some(stopped)),
                    Err(_) => {}
                }
            });
        });
        StoredValue::new(asking);
        asked
    }

    /// The last answer, which may be to an earlier question. Showing it keeps the page from flickering.
    pub fn latest(self) -> Option<Arc<Answer<Q>>> {
        self.answer.get()
    }

    /// The answer to the question as it now stands.
    pub fn current(self) -> Option<Arc<Answer<Q>>> {
        let wanted = self.wanted.read();
        self.latest().filter(|answer| {
            wanted.as_ref().is_some_and(|(query, lens)| *query == answer.query && *lens == answer.lens)
        })
    }

    pub fn is_pending(self) -> bool {
        self.wanted.read().is_some() && self.current().is_none()
    }
}
