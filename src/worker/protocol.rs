//! What can be asked of a worker, and the type of each answer.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    analysis::{
        Basis, Estimate, Lens, Outline, Series,
        comparison::Comparison,
        curves::Curves,
        rows::{Judged, RowQuery},
        selection::Simplicity,
        slices::SliceRow,
    },
    experiment::Experiment,
    input::{
        Notice, Options, Refusal, Sheet,
        containers::Container,
        scan::{Extent, Plan},
    },
    metrics::{ClassId, Convention, Evidence, Figure, Measurements, Need, calibration::Bin, intervals::Interval},
};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Start the readers, ahead of a file. Workers share their compiled code, so only the first need warm up.
    Prepare {
        warms_up: bool,
    },
    /// Attached: a blob for each name.
    Open {
        names: Vec<String>,
        options: Options,
    },
    /// For a reader. Attached: the blob. The answer's parts are attached too.
    Unpack(Container),
    /// For a reader. Attached: the blob, then arrays to use for the answer.
    Scan {
        plan: Plan,
        extent: Extent,
    },
    Ask {
        lens: Lens,
        query: AnyQuery,
    },
    /// Answered with a blob.
    Download {
        lens: Lens,
        what: Download,
    },
    /// For the full worker. Answered with a blob of predictions, and notices.
    Run(Box<Experiment>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub outline: Outline,
    pub notices: Vec<Notice>,
    pub sheet: Sheet,
    /// The most accurate candidate, which is shown first.
    pub best: usize,
    /// What [`Count`] gives for it, so that the first paint need not wait for an answer.
    pub counted: Evidence,
    /// Its [`FIRST_PASSES`], if making them was quicker than painting the page twice.
    pub first_passes: Option<Measurements>,
}

/// What the Overview needs of the probabilities. Every other pass waits until it is on the screen.
pub const FIRST_PASSES: [Need; 2] = [Need::LogLoss, Need::Ranking];

#[derive(Serialize, Deserialize)]
pub enum Download {
    Report { convention: Convention, simplicity: Simplicity, notices: Vec<Notice> },
    Rows(RowQuery),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowPage {
    pub total: usize,
    /// What the numbers count: lines, rows or records.
    pub noun: String,
    pub headers: Vec<String>,
    pub rows: Vec<ListedRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedRow {
    pub number: u64,
    pub judged: Judged,
    pub cells: Vec<String>,
}

pub trait Query: Clone + PartialEq + Into<AnyQuery> + Send + Sync + 'static {
    type Reply: Serialize + DeserializeOwned + Send + Sync + 'static;
}

macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),* } -> $reply:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum AnyQuery {
            $($name($name)),*
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $name {
                $(pub $field: $kind),*
            }

            impl Query for $name {
                type Reply = $reply;
            }

            impl From<$name> for AnyQuery {
                fn from(query: $name) -> Self {
                    Self::$name(query)
                }
            }
        )*
    };
}

queries! {
    /// A candidate's matrix, from all its rows.
    Count { candidate: usize } -> Evidence;
    Measure { candidate: usize, needs: Vec<Need> } -> Measurements;
    Estimates { candidate: usize, figures: Vec<Figure>, convention: Convention, basis: Basis } -> Vec<Estimate>;
    ClassIntervals { candidate: usize, figures: Vec<Figure>, convention: Convention } -> Vec<Vec<Option<Interval>>>;
    /// Figures for every candidate.
    Across { figures: Vec<Figure>, convention: Convention, basis: Basis, with_bands: bool } -> Vec<Series>;
    Compare { first: usize, second: usize, figure: Figure, convention: Convention } -> Comparison;
    Trace { candidate: usize, classes: Vec<ClassId>, convention: Convention } -> Curves;
    Reliability { candidate: usize, class: Option<ClassId> } -> Vec<Bin>;
    BySlice { candidate: usize, slice: usize, figures: Vec<Figure>, convention: Convention } -> Vec<SliceRow>;
    List { rows: RowQuery, start: usize, length: usize } -> Result<RowPage, Refusal>;
}
