//! Times the library on any files: `cargo bench --bench library -- FILE...`. The best of three runs is printed.

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        use std::time::Instant;

        use classlens::{analysis::Analysis, input, metrics::Figure};

        let run = |_| {
            let start = Instant::now();
            let reading = input::read(std::fs::read(&path).expect("the file exists"), &input::Options::default());
            let (mut analysis, read) = (Analysis::new(reading.expect("the file opens").predictions), start.elapsed());
            let basis = analysis.outline().basis();
            let figures = ["accuracy", "f1_macro", "log_loss", "roc_auc_macro"].map(Figure::named);
            analysis.across(&figures, Default::default(), basis, false);
            (start.elapsed(), read)
        };
        let (total, read) = (0..3).map(run).min().unwrap_or_default();
        println!("{path}: {:.3} s, of which reading {:.3} s", total.as_secs_f64(), read.as_secs_f64());
    }
}
