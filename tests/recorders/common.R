# What the R recorders share: the shapes of an expected report, and running a snippet.

to_json <- function(value) {
  jsonlite::toJSON(value, auto_unbox = TRUE, digits = NA, na = "null", null = "null")
}

write_json <- function(value, path) {
  dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
  writeLines(to_json(value), path)
}

version_of <- function(package) paste(package, packageVersion(package))

# `parameters` is a one-row data frame.
candidate <- function(parameters, ...) list(model = NULL, parameters = as.list(parameters), ...)

expected_run <- function(convention, source, report, ...) {
  list(args = list("--convention", convention), source = source, ..., report = report)
}

# Runs snippets/NAME.R in an empty folder, keeps the file that it wrote, and returns its variables.
run_snippet <- function(name) {
  script <- normalizePath(sprintf("snippets/%s.R", name))
  folder <- tempfile()
  dir.create(folder)
  variables <- new.env()
  withr::with_dir(folder, source(script, local = variables))
  dir.create("tests/cases/snippets", showWarnings = FALSE, recursive = TRUE)
  copy <- gzfile(sprintf("tests/cases/snippets/%s.csv.gz", name), "wb")
  on.exit(close(copy))
  writeLines(readLines(file.path(folder, "predictions.csv")), copy)
  variables
}
