//! How often the 95% intervals cover the true figure: `cargo bench --bench coverage`.

#[cfg(not(target_arch = "wasm32"))]
#[path = "../tests/core/simulation.rs"]
mod simulation;

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    {
        println!("| Classes | Sizes | Accuracy | Macro F1 | Macro recall | Macro precision | Kappa | Lowest of all |");
        println!("| ---: | --- | ---: | ---: | ---: | ---: | ---: | --- |");
        for (classes, is_balanced, accuracy) in itertools::iproduct!([3, 10], [true, false], [0.7, 0.9, 0.99]) {
            let covered = simulation::coverage(classes, is_balanced, accuracy, 1000);
            let of = |id: &str| {
                covered.iter().find(|(figure, _)| figure.to_string() == id).map_or(0.0, |(_, share)| share * 100.0)
            };
            let (worst, lowest) = covered.iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are figures");
            let shown = ["f1_macro", "recall_macro", "precision_macro", "kappa"]
                .map(|id| format!("{:.0}%", of(id)))
                .join(" | ");
            let sizes = if is_balanced { "equal" } else { "10 to 1" };
            println!("| {classes} | {sizes} | {accuracy} | {shown} | {:.0}% (`{worst}`) |", lowest * 100.0);
        }
    }
}
