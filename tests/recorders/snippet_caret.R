# Runs the caret snippet and records the model's own results.
source("tests/recorders/common.R")

model <- run_snippet("caret")$model
results <- model$results
summary_of <- function(row, metric) {
  list(mean = results[row, metric], sd = results[row, paste0(metric, "SD")], n = nrow(model$resample))
}
candidates <- lapply(seq_len(nrow(results)), function(row) {
  resampled <- list(accuracy = summary_of(row, "Accuracy"), kappa = summary_of(row, "Kappa"))
  candidate(results[row, names(model$bestTune), drop = FALSE], resampled = resampled)
})
report <- list(
  rows = nrow(model$pred),
  classes = as.vector(model$levels),
  candidates = candidates,
  selection = list(accuracy = list(best = candidate(model$bestTune)))
)
origin <- paste0(version_of("caret"), ": model$results and model$bestTune")
write_json(
  list(expected_run("caret", origin, report, candidate_count = length(candidates))),
  "tests/cases/snippets/caret.csv.gz.expected.json"
)
