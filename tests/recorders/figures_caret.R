# Prints every figure that caret has for the files named on the command line.
source("tests/recorders/figures_common.R")
suppressMessages(library(caret))

class_names <- c(
  recall = "Sensitivity", specificity = "Specificity", precision = "Precision", npv = "Neg Pred Value",
  f1 = "F1", prevalence = "Prevalence", detection_rate = "Detection Rate",
  detection_prevalence = "Detection Prevalence", balanced_accuracy_ovr = "Balanced Accuracy"
)
table_names <- c(accuracy = "Accuracy", kappa = "Kappa")
test_names <- c(
  accuracy_lower = "AccuracyLower", accuracy_upper = "AccuracyUpper", no_information_rate = "AccuracyNull",
  accuracy_p_value = "AccuracyPValue", mcnemar_p_value = "McnemarPValue"
)
mean_names <- c(
  recall_macro = "Mean_Sensitivity", specificity_macro = "Mean_Specificity", precision_macro = "Mean_Precision",
  npv_macro = "Mean_Neg_Pred_Value", f1_macro = "Mean_F1", detection_rate_macro = "Mean_Detection_Rate",
  balanced_accuracy_ovr_macro = "Mean_Balanced_Accuracy", balanced_accuracy = "Mean_Balanced_Accuracy"
)
pick <- function(values, wanted) lapply(wanted, \(name) values[[name]])

one_class <- function(class, counts, truth) {
  values <- if (nrow(counts) == 2) {
    confusionMatrix(counts, positive = class)$byClass
  } else {
    confusionMatrix(counts)$byClass[paste("Class:", class), ]
  }
  found <- pick(values, class_names)
  if (!npv_is_sound(truth)[[class]]) found$npv <- NULL
  found
}

from_summary <- function(table, probabilities) {
  classes <- levels(table$truth)
  frame <- data.frame(obs = table$truth, pred = table$prediction)
  if (!is.null(probabilities)) frame <- cbind(frame, probabilities)
  values <- multiClassSummary(frame, classes)
  found <- pick(values, if (length(classes) == 2) c(balanced_accuracy = "Balanced_Accuracy") else mean_names)
  if (!all(npv_is_sound(table$truth))) found$npv_macro <- NULL
  c(found, if (!is.null(probabilities)) pick(values, c(log_loss = "logLoss", roc_auc_macro = "AUC")))
}

print_figures("caret", function(table) {
  classes <- levels(table$truth)
  weighted <- !is.null(table$sample_weight)
  counts <- as.table(unclass(xtabs(if (weighted) sample_weight ~ prediction + truth else ~ prediction + truth, table)))
  overall <- confusionMatrix(counts)$overall
  found <- list(
    confusion = cells_of(counts),
    per_class = sapply(classes, one_class, counts, table$truth, simplify = FALSE),
    pooled = pick(overall, table_names)
  )
  # caret takes weights only as a table of fractional counts, which has no tests and no probabilities.
  if (weighted) return(found)

  probabilities <- probabilities_of(table)
  found$pooled <- c(found$pooled, pick(overall, test_names), from_summary(table, probabilities))
  if (!is.null(probabilities)) {
    clipped <- pmin(pmax(probabilities, 1e-6), 1 - 1e-6)
    losses <- sapply(classes, \(class) Metrics::logLoss(table$truth == class, clipped[, class]))
    for (class in classes) found$per_class[[class]]$log_loss_ovr <- losses[[class]]
    found$pooled$log_loss_ovr_macro <- mean(losses)
  }
  found
})
