//! Browsers first run WebAssembly unoptimised, and recompile what turns out to be hot. Scoring a made-up file while
//! the user is still choosing theirs gets that done beforehand.

use std::{cell::Cell, rc::Rc};

use itertools::Itertools;

use super::{blobs, lanes::Lanes, source::BlobSource};
use crate::{
    analysis::{Analysis, Basis},
    input::{Options, load, scan::Effort},
    metrics::{Convention, Figure},
    worker::protocol::FIRST_PASSES,
};

/// A tight loop counts as hot only after some hundred thousand turns.
const ROUNDS: usize = 3;
/// Memory costs half a millisecond a megabyte the first time that it is written. The owner writes its share of
/// this beforehand: the more readers there are, the less it would gain, and the more they need themselves.
const TOUCHED_BYTES: usize = 72 << 20;

fn labels() -> String {
    let names = "a,b,c,d,e,f,g,h,i,j,k,a longer name".split(',');
    let pairs = names.clone().cartesian_product(names);
    let lines: String = pairs.map(|(truth, prediction)| format!("{truth},{prediction}\n")).collect();
    ["truth,prediction\n", &lines.repeat(1_400)].concat()
}

fn two_classes_with_ids() -> String {
    let rows: String = (0..200).map(|id| format!("{id},{},0.{}\n", id % 2, id * 7 % 100)).collect();
    ["id,y_true,y_score\n", &rows.repeat(250)].concat()
}

fn tuning_grid() -> String {
    let row = |row: u32| {
        let score = (f64::from(row) * 0.618).fract().powi(3) / 2.0;
        let (small, rest) = ((score / 9.0) as f32, 1.0 - score - score / 9.0);
        format!("c{},c{},{score},{small:e},{rest},{},", row % 3, row % 7 % 3, row / 50)
    };
    let rows = (0..1250).map(row).collect_vec();
    let grid = (0..40).map(|k| format!("{k}\n")).flat_map(|k| [rows.join(&k), k]);
    ["truth,prediction,prob_c0,prob_c1,prob_c2,fold,k\n".to_owned()].into_iter().chain(grid).collect()
}

/// Stops early, with `None`, once a real file `has_come`.
pub async fn run(lanes: Rc<Lanes>, has_come: &Cell<bool>) -> Option<()> {
    let give_way = async || {
        blobs::let_messages_in().await;
        (!has_come.get()).then_some(())
    };
    let figures = ["accuracy", "f1_macro", "log_loss", "roc_auc_macro"].map(Figure::named);
    for make in [labels, tuning_grid, two_classes_with_ids] {
        let files = [(String::new(), BlobSource::new(blobs::of_bytes(make().as_bytes()).into(), lanes.clone()))];
        for _ in 0..ROUNDS {
            give_way().await?;
            let mut analysis = Analysis::new(load(&files, &Options::default()).await.ok()?.predictions);
            for candidate in 0..analysis.predictions().candidates.len() {
                give_way().await?;
                analysis.measure_closely(candidate, &FIRST_PASSES);
                analysis.estimates(candidate, &figures, Convention::default(), Basis::Resampled, 0);
            }
        }
    }
    let share = TOUCHED_BYTES / lanes.count(Effort::Light);
    let mut touched = Vec::with_capacity(share);
    while touched.len() < share {
        give_way().await?;
        touched.resize(share.min(touched.len() + (4 << 20)), 1_u8);
        std::hint::black_box(&touched);
    }
    Some(())
}
