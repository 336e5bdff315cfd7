//! Judge a multi-class classifier from a file of its predictions, with figures that equal those of scikit-learn,
//! yardstick and caret.
//!
//! [`input::read`] turns a file's bytes into predictions, and an [`analysis::Analysis`] answers questions about them.
//!
//! ```
//! use classlens::{analysis::Analysis, input, metrics::{Convention, Figure}};
//!
//! let file = "truth,prediction\ncat,cat\ncat,cat\ncat,cat\nfox,cat\n";
//! let reading = input::read(file, &input::Options::default())?;
//! let mut analysis = Analysis::new(reading.predictions);
//!
//! let scorer = analysis.pooled_scorer(0, [], Convention::ScikitLearn);
//! assert_eq!(scorer.number(Figure::named("recall_micro")), Some(0.75));
//! assert_eq!(scorer.number(Figure::named("recall_macro")), Some(0.5));
//!
//! let report = analysis.report(Convention::Caret, &reading.notices, None);
//! assert!(report["candidates"][0]["pooled"]["f1_macro"].is_null());
//! # Ok::<(), input::Refusal>(())
//! ```

pub mod analysis;
pub mod charts;
pub mod document;
pub mod experiment;
pub mod export;
pub mod input;
pub mod learn;
pub mod metrics;
pub mod predictions;
pub mod reference;
#[cfg(all(target_arch = "wasm32", feature = "page"))]
pub mod ui;
pub mod wording;
#[cfg(target_arch = "wasm32")]
pub mod worker;
