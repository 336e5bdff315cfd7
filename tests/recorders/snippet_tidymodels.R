# Runs the tidymodels snippet and records tune's own summaries.
source("tests/recorders/common.R")

results <- run_snippet("tidymodels")$results
metrics <- c(accuracy = "accuracy", brier = "brier_class", roc_auc_hand_till = "roc_auc")
parameters <- .get_tune_parameter_names(results)
summaries <- collect_metrics(results)

candidates <- lapply(unname(split(summaries, summaries$.config)), function(rows) {
  resampled <- lapply(metrics, \(metric) as.list(rows[rows$.metric == metric, c("mean", "std_err", "n")]))
  candidate(rows[1, parameters], resampled = resampled)
})
report <- list(
  rows = nrow(collect_predictions(results)),
  classes = levels(collect_predictions(results)$.pred_class),
  candidates = candidates,
  selection = lapply(metrics, \(metric) list(best = candidate(select_best(results, metric = metric)[parameters])))
)
origin <- sprintf("%s, %s: collect_metrics and select_best", version_of("tune"), version_of("yardstick"))
write_json(
  list(expected_run("yardstick", origin, report, candidate_count = length(candidates))),
  "tests/cases/snippets/tidymodels.csv.gz.expected.json"
)
