# Records the candidates that caret's and tune's own selection rules pick from per-resample figures.
source("tests/recorders/common.R")
suppressMessages(library(dplyr))
library(yardstick)

# `rows` has obs, pred, Resample, the parameters and a column for each class. `...` sorts the simplest first.
caret_run <- function(rows, parameters, ...) {
  metrics <- c(
    accuracy = "Accuracy", kappa = "Kappa", f1_macro = "Mean_F1", log_loss = "logLoss", roc_auc_macro = "AUC"
  )
  score <- function(part) bind_rows(caret::multiClassSummary(as.data.frame(part), levels(part$obs))[metrics])
  results <- rows |>
    summarise(score(pick(everything())), .by = all_of(c(parameters, "Resample"))) |>
    summarise(
      across(all_of(unname(metrics)), \(x) sd(x, na.rm = TRUE), .names = "{.col}SD"),
      across(all_of(unname(metrics)), \(x) mean(x, na.rm = TRUE)),
      .by = all_of(parameters)
    ) |>
    arrange(...) |>
    as.data.frame()
  chosen <- function(row) if (!is.na(row)) candidate(results[row, parameters, drop = FALSE])
  selection <- lapply(metrics, function(metric) {
    maximize <- metric != "logLoss"
    list(
      best = chosen(caret::best(results, metric, maximize)),
      one_std_err = chosen(caret::oneSE(results, metric, n_distinct(rows$Resample), maximize)),
      tolerance = chosen(caret::tolerance(results, metric, maximize = maximize))
    )
  })
  expected_run("caret", paste0(version_of("caret"), ": best, oneSE and tolerance"), list(selection = selection))
}

# Takes the same arguments, and rebuilds the object that tune_grid would have returned.
tune_run <- function(rows, parameters, ...) {
  metrics <- c(
    accuracy = "accuracy", kappa = "kap", f1_macro = "f_meas", log_loss = "mn_log_loss", roc_auc_macro = "ovr"
  )
  ovr <- metric_tweak("ovr", roc_auc, estimator = "macro")
  scorer <- metric_set(accuracy, kap, f_meas, mn_log_loss, ovr)
  configurations <- distinct(rows[parameters]) |> mutate(.config = sprintf("%02d", row_number()))
  figures <- rows |>
    group_by(id = Resample, pick(all_of(parameters))) |>
    scorer(truth = obs, all_of(levels(rows$obs)), estimate = pred) |>
    left_join(configurations, by = parameters) |>
    tidyr::nest(.metrics = -id)
  # tune reads only the names of the parameters, so any kind will do.
  results <- structure(
    figures,
    class = c("tune_results", class(figures)),
    metrics = scorer,
    parameters = dials::parameters(sapply(parameters, \(name) dials::penalty(), simplify = FALSE))
  )
  chosen <- function(row) candidate(row[parameters])
  simplest <- enquos(...)
  selection <- lapply(metrics, function(metric) {
    list(
      best = chosen(tune::select_best(results, metric = metric)),
      one_std_err = chosen(tune::select_by_one_std_err(results, !!!simplest, metric = metric)),
      tolerance = chosen(tune::select_by_pct_loss(results, !!!simplest, metric = metric, limit = 2))
    )
  })
  origin <- paste0(version_of("tune"), ": select_best, select_by_one_std_err and select_by_pct_loss")
  expected_run("yardstick", origin, list(selection = selection))
}

with_classes <- function(rows, classes) mutate(rows, across(c(obs, pred), \(x) factor(x, classes)))
record <- function(name, ...) write_json(list(...), sprintf("tests/cases/selection/%s.expected.json", name))

trees <- read.csv2("tests/cases/tuning/caret-bootstrap.csv") |> with_classes(c("bobcat", "coyote", "gray_fox"))
record("caret-bootstrap.csv", caret_run(trees, c("cp", "split"), desc(cp)))

networks <- read.csv("tests/cases/tuning/tidymodels-tune-grid.csv") |>
  rename(obs = class, pred = .pred_class) |>
  rename_with(\(name) sub(".pred_", "", name, fixed = TRUE)) |>
  mutate(Resample = paste(id, id2)) |>
  with_classes(c("VF", "F", "M", "L"))
record("tidymodels-tune-grid.csv", tune_run(networks, c("hidden_units", "penalty"), hidden_units, desc(penalty)))

knn <- read.csv("samples/iris-knn.csv.gz") |> with_classes(levels(iris$Species))
record("iris-knn.csv.gz", caret_run(knn, "k", desc(k)), tune_run(knn, "k", desc(k)))
