//! The confusion matrix as a picture, for 2 classes or 25,000.
//!
//! Right and wrong answers have colour scales of their own, so errors stay visible beside a large diagonal.

mod draw;
mod layout;

use std::sync::Arc;

pub use layout::{Layout, Window};

use crate::{
    analysis::{arrange::Arranged, working::Highlight},
    metrics::{Axis, ClassId},
    wording::{count, percent, quoted, signed, weighed},
};

/// What a cell's share is a share of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Normalise {
    #[default]
    Truth,
    Prediction,
    Total,
}

impl Normalise {
    pub const ALL: [Self; 3] = [Self::Truth, Self::Prediction, Self::Total];

    pub fn title(self) -> &'static str {
        ["Truth", "Prediction", "Total"][self as usize]
    }
}

/// A cell by the places of its truth and its prediction in the arrangement.
pub type Places = (usize, usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Heatmap {
    pub matrix: Arc<Arranged>,
    /// With a second matrix in the same arrangement, each cell shows the first less the second.
    pub less: Option<Arc<Arranged>>,
    pub rows: Axis,
    pub normalise: Normalise,
    pub hides_diagonal: bool,
    pub window: Window,
    pub highlight: Option<Highlight>,
    pub selected: Option<Places>,
}

impl Heatmap {
    pub fn new(matrix: Arc<Arranged>, rows: Axis) -> Self {
        let window = Window::whole(matrix.classes.len());
        Self {
            matrix,
            less: None,
            rows,
            normalise: Normalise::default(),
            hides_diagonal: false,
            window,
            highlight: None,
            selected: None,
        }
    }

    /// Turns (truth, prediction) into (row, column), and back.
    pub fn oriented(&self, (a, b): Places) -> Places {
        if self.rows == Axis::Truth { (a, b) } else { (b, a) }
    }

    fn count(&self, (truth, prediction): Places) -> f64 {
        let of = |matrix: &Arranged| matrix.confusion.get(truth as ClassId, prediction as ClassId);
        of(&self.matrix) - self.less.as_deref().map_or(0.0, of)
    }

    fn share(&self, (truth, prediction): Places, count: f64) -> f64 {
        let confusion = &self.matrix.confusion;
        count
            / match self.normalise {
                Normalise::Truth => confusion.by_class()[truth].support(),
                Normalise::Prediction => confusion.by_class()[prediction].predicted(),
                Normalise::Total => confusion.total(),
            }
    }

    /// The cell as a sentence.
    pub fn describe(&self, places: Places) -> String {
        let (matrix, (truth, prediction), cell) = (&self.matrix, places, self.count(places));
        let name = |place: usize| {
            matrix.classes[place].map_or("one of the other classes".to_owned(), |_| quoted(&matrix.names[place]))
        };
        let verb =
            if truth == prediction && matrix.classes[truth].is_some() { "rightly predicted" } else { "predicted" };
        if let Some(second) = &self.less {
            let [first, second] =
                [matrix, second].map(|matrix| count(matrix.confusion.get(truth as ClassId, prediction as ClassId)));
            return format!(
                "Rows of {} {verb} as {}: {first} for the first, and {second} for the second.",
                name(truth),
                name(prediction)
            );
        }
        let by_class = matrix.confusion.by_class();
        let (support, predicted) = (by_class[truth].support(), by_class[prediction].predicted());
        if support == 0.0 {
            return format!("No row is truly {}.", name(truth));
        }
        let mut text = format!(
            "Of {} that {} truly {}, {} ({}) {} {verb} as {}.",
            weighed(support, "row"),
            if support == 1.0 { "is" } else { "are" },
            name(truth),
            count(cell),
            percent(cell / support),
            if cell == 1.0 { "is" } else { "are" },
            name(prediction)
        );
        match self.normalise {
            Normalise::Prediction if predicted > 0.0 => {
                text += &format!(" That is {} of the {} predicted so.", percent(cell / predicted), count(predicted))
            }
            Normalise::Total => text += &format!(" That is {} of all rows.", percent(cell / matrix.confusion.total())),
            _ => {}
        }
        text
    }

    fn count_text(&self, cell: f64) -> String {
        match () {
            () if self.less.is_none() => count(cell),
            () if cell.fract() == 0.0 => format!("{}{}", if cell > 0.0 { "+" } else { "" }, count(cell)),
            () => signed(cell),
        }
    }
}
