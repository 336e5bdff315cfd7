# Prints every figure that yardstick has for the files named on the command line.
source("tests/recorders/figures_common.R")
library(yardstick)

label_metrics <- list(
  recall = recall_vec, specificity = spec_vec, precision = precision_vec, npv = npv_vec, f1 = f_meas_vec,
  youden_j = j_index_vec, balanced_accuracy_ovr = bal_accuracy_vec,
  detection_prevalence = detection_prevalence_vec
)
ranking_metrics <- list(roc_auc = roc_auc_vec, average_precision = average_precision_vec, pr_auc = pr_auc_vec)
estimators <- c(macro = "macro", weighted = "macro_weighted", micro = "micro")

one_class <- function(class, table) {
  binary <- function(labels) factor(labels == class, c(TRUE, FALSE))
  score <- function(metric, estimate) metric(binary(table$truth), estimate, case_weights = table$sample_weight)
  found <- lapply(label_metrics, score, binary(table$prediction))
  if (!npv_is_sound(table$truth)[[class]]) found$npv <- NULL
  probabilities <- probabilities_of(table)
  c(found, if (!is.null(probabilities)) lapply(ranking_metrics, score, probabilities[, class]))
}

averages <- function(metrics, estimators, table, estimate) {
  found <- list()
  for (name in names(metrics)) {
    for (average in names(estimators)) {
      found[[paste0(name, "_", average)]] <- metrics[[name]](
        table$truth, estimate,
        estimator = estimators[[average]], case_weights = table$sample_weight
      )
    }
  }
  found
}

from_labels <- function(table) {
  score <- function(metric) metric(table$truth, table$prediction, case_weights = table$sample_weight)
  whole <- list(accuracy = accuracy_vec, kappa = kap_vec, mcc = mcc_vec, balanced_accuracy = bal_accuracy_vec)
  found <- c(lapply(whole, score), averages(label_metrics, estimators, table, table$prediction))
  if (!all(npv_is_sound(table$truth))) found$npv_macro <- NULL
  if (length(unique(table$truth)) == 1) found$npv_weighted <- NULL
  values <- as.integer(levels(table$truth))
  if (!anyNA(values)) {
    # Declaring every integer in the range makes the gap between positions the gap between values.
    scale <- function(labels) factor(labels, min(values):max(values))
    for (penalty in c("linear", "quadratic")) {
      found[[paste0("kappa_", penalty)]] <- kap_vec(scale(table$truth), scale(table$prediction), penalty)
    }
  }
  found
}

from_probabilities <- function(table) {
  probabilities <- probabilities_of(table)
  if (is.null(probabilities)) return(NULL)
  estimate <- if (ncol(probabilities) == 2) probabilities[, 1] else probabilities
  found <- averages(ranking_metrics, estimators[c("macro", "weighted")], table, probabilities)
  found$log_loss <- mn_log_loss_vec(table$truth, estimate, case_weights = table$sample_weight)
  # With case weights, yardstick refuses Hand-Till and its Brier score is faulty.
  if (is.null(table$sample_weight)) {
    found$brier <- brier_class_vec(table$truth, estimate)
    found$roc_auc_hand_till <- roc_auc_vec(table$truth, probabilities, estimator = "hand_till")
  }
  found
}

print_figures("yardstick", function(table) {
  weights <- if (!is.null(table$sample_weight)) "sample_weight"
  list(
    confusion = cells_of(conf_mat(table, truth, prediction, case_weights = !!weights)$table),
    per_class = sapply(levels(table$truth), one_class, table, simplify = FALSE),
    pooled = c(from_labels(table), from_probabilities(table))
  )
})
