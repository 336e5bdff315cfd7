# Records nnet's multinomial regression on iris, run to tight convergence.
#
# It minimises the sum over rows of -ln p(true class), plus decay times the sum of every squared
# coefficient, intercepts included. The first class, setosa, has all its coefficients fixed at 0.
source("tests/recorders/common.R")

fits <- lapply(c(0.01, 0.1, 1), function(decay) {
  fit <- nnet::multinom(Species ~ ., iris, decay = decay, maxit = 10000, reltol = 1e-14, trace = FALSE)
  stopifnot(fit$convergence == 0)
  list(decay = decay, objective = fit$value, probabilities = unname(fitted(fit)))
})
write_json(fits, "tests/recorded/multinom.json")
