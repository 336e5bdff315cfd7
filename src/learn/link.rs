//! The Learn view's state as text for an address's fragment. `docs/teaching.md` describes the format.

use itertools::Itertools;

use super::{LESSONS, Sandbox};
use crate::metrics::{Figure, Formula};

const VERSION: &str = "1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Sandbox,
    /// Both count from 0.
    Lesson {
        lesson: usize,
        step: usize,
    },
    Guide,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub sandbox: Sandbox,
    /// The metric on the balance.
    pub figure: Figure,
    pub place: Place,
}

impl Default for Link {
    fn default() -> Self {
        Self { sandbox: Sandbox::default(), figure: Figure::named("recall_macro"), place: Place::Sandbox }
    }
}

impl Link {
    /// The metrics that the balance can show: ratios of counts whose denominators differ by class.
    pub fn figures() -> impl Iterator<Item = Figure> {
        let varies =
            |figure: &Figure| matches!(figure.metric().formula, Formula::Ratio(ratio) if ratio.denominator.0 != [1; 4]);
        Figure::one_per_metric().filter(varies)
    }

    pub fn to_query(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("v", VERSION).append_pair("metric", self.figure.metric().id);
        match self.place {
            Place::Sandbox => &mut query,
            Place::Lesson { lesson, step } => {
                query.append_pair("lesson", LESSONS[lesson].id).append_pair("step", &(step + 1).to_string())
            }
            Place::Guide => query.append_pair("lesson", "guide"),
        };
        query.extend_pairs(self.sandbox.names().iter().map(|name| ("class", name)));
        let counts = self.sandbox.counts().iter().map(|row| row.iter().join("-")).join("_");
        // The total comes last, so that a link cut short in a message is known to be damaged.
        let total: u64 = self.sandbox.counts().iter().flatten().sum();
        query.append_pair("counts", &counts).append_pair("total", &total.to_string()).finish()
    }

    /// The error says what is wrong with the link.
    pub fn from_query(query: &str) -> Result<Self, String> {
        let pairs = form_urlencoded::parse(query.as_bytes()).collect_vec();
        let all = |key: &'static str| pairs.iter().filter(move |(own, _)| own == key).map(|(_, value)| value.as_ref());
        let one = |key: &'static str| all(key).next().ok_or_else(|| format!("it has no “{key}”"));
        if one("v")? != VERSION {
            return Err("it was made by a later version of Classlens".to_owned());
        }
        let counts: Vec<u64> = one("counts")?
            .split(['-', '_'])
            .map(str::parse)
            .try_collect()
            .map_err(|_| "a count is not a whole number")?;
        let sandbox = Sandbox::new(&all("class").collect_vec(), &counts)?;
        if one("total")?.parse() != Ok(counts.iter().sum::<u64>()) {
            return Err("its counts do not add up to its total".to_owned());
        }
        let metric = one("metric")?;
        let figure = Self::figures().find(|figure| figure.metric().id == metric).ok_or("its metric is unknown")?;
        let place = match all("lesson").next() {
            None => Place::Sandbox,
            Some("guide") => Place::Guide,
            Some(id) => {
                let lesson = LESSONS.iter().position(|lesson| lesson.id == id).ok_or("its lesson is unknown")?;
                let step = one("step")?.parse().ok().filter(|step| (1..=LESSONS[lesson].steps.len()).contains(step));
                Place::Lesson { lesson, step: step.ok_or("its lesson has no such step")? - 1 }
            }
        };
        Ok(Self { sandbox, figure, place })
    }
}
