//! Browsers first run WebAssembly unoptimised, and recompile what turns out to be hot. Scoring a made-up file while
//! the user is still choosing theirs gets that done beforehand.

use std::{fmt::Write, rc::Rc};

use super::{
    blobs,
    source::{BlobSource, Helpers},
};
use crate::{
    analysis::{Analysis, Basis},
    input::{Options, load},
    metrics::{Convention, Figure},
};

fn made_up_file() -> Vec<u8> {
    let mut rows = String::new();
    for row in 0..1000_u32 {
        let score = (f64::from(row) * 0.618).fract().powi(3) / 2.0;
        let (truth, predicted, k, fold) = (row % 100 % 3, row % 7 % 3, row / 500, row / 100 % 5);
        let _ = writeln!(
            rows,
            "c{truth},c{predicted},{score},{:e},{},{k},{fold}",
            (score / 9.0) as f32,
            1.0 - score - score / 9.0
        );
    }
    ["truth,prediction,prob_c0,prob_c1,prob_c2,k,fold\n", &rows.repeat(40)].concat().into_bytes()
}

pub async fn run(helpers: Rc<Helpers>) {
    let files = [(String::new(), BlobSource { blob: blobs::of_bytes(&made_up_file()), helpers })];
    let Ok(reading) = load(&files, &Options::default()).await else { return };
    let mut analysis = Analysis::new(reading.predictions);
    for figure in ["f1_macro", "log_loss", "roc_auc_macro"].map(Figure::named) {
        analysis.series(figure, Convention::default(), Basis::Resampled, false);
    }
}
