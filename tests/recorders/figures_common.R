# Reads the generated inputs for figures_yardstick.R and figures_caret.R, and prints their figures.
source("tests/recorders/common.R")

read_input <- function(path) {
  table <- read.csv(path, check.names = FALSE)
  if ("n" %in% names(table)) table <- table[rep(seq_len(nrow(table)), table$n), ]
  headers <- grep("^prob_", names(table), value = TRUE)
  classes <- if (length(headers)) sub("^prob_", "", headers) else sort(union(table[[1]], table[[2]]))
  table$truth <- factor(table[[1]], classes)
  table$prediction <- factor(table[[2]], classes)
  table
}

# A matrix with a column for each class, or NULL.
probabilities_of <- function(table) {
  headers <- paste0("prob_", levels(table$truth))
  if (headers[1] %in% names(table)) as.matrix(setNames(table[headers], levels(table$truth)))
}

# Both packages put the prediction in a matrix's rows.
cells_of <- function(counts) {
  cells <- setNames(as.data.frame(counts), c("prediction", "truth", "count"))
  `rownames<-`(cells[cells$count > 0, ], NULL)
}

# Both reach NPV by Bayes' rule, which fails for a class that is never or always true. That is not copied.
npv_is_sound <- function(truth) c(table(truth) > 0 & table(truth) < length(truth))

print_figures <- function(package, figures) {
  answers <- sapply(commandArgs(trailingOnly = TRUE), simplify = FALSE, function(path) {
    table <- read_input(path)
    folds <- if ("fold" %in% names(table)) unname(split(table, table$fold))
    suppressWarnings(list(whole = figures(table), folds = lapply(folds, figures)))
  })
  cat(to_json(list(source = version_of(package), answers = answers)))
}
