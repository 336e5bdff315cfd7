//! Prints a predictions file's report as JSON.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    use std::{error::Error, io::Write, path::PathBuf, process::ExitCode};

    use classlens::{analysis::Analysis, input, metrics::Axis};

    const USAGE: &str = "usage: report FILE [--convention scikit-learn|yardstick|caret] [--truth COLUMN] \
                         [--prediction COLUMN]... [--model COLUMN] [--matrix-rows truth|prediction]";

    fn run() -> Result<(), Box<dyn Error>> {
        let mut arguments = pico_args::Arguments::from_env();
        let convention = arguments.opt_value_from_str("--convention")?.unwrap_or_default();
        let options = input::Options {
            truth: arguments.opt_value_from_str("--truth")?,
            predictions: arguments.values_from_str("--prediction")?,
            model: arguments.opt_value_from_str("--model")?,
            matrix_rows: arguments.opt_value_from_fn("--matrix-rows", |axis| match axis {
                "truth" => Ok(Axis::Truth),
                "prediction" => Ok(Axis::Prediction),
                _ => Err(USAGE),
            })?,
            ..input::Options::default()
        };
        let [path] = <[_; 1]>::try_from(arguments.finish()).map_err(|_| USAGE)?.map(PathBuf::from);
        let bytes = std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;

        let reading = input::read(bytes, &options)?;
        reading.notices.iter().for_each(|notice| eprintln!("{}", notice.text));
        let report = Analysis::new(reading.predictions).report(convention, &reading.notices, None);
        Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(&report)?)?)
    }

    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

#[cfg(target_arch = "wasm32")]
fn main() {}
