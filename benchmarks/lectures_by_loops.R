# The numbers of both lectures as a course script gets them: one fit in each replicate, no figures.
# Usage: Rscript lectures_by_loops.R REPLICATES REFERENCE_FOLDER. Needs MASS, lars and kknn.
arguments <- commandArgs(TRUE)
replicates <- as.integer(arguments[1])
read_reference <- function(name) read.csv(file.path(arguments[2], paste0(name, ".csv")))

# The smoothing lecture simulates only degree 5 and k = 4.
lecture <- read_reference("smoothing_signal")
smoothers <- list(
  function(data) lm(y ~ poly(x, 5), data)$fitted.values,
  function(data) kknn::kknn(y ~ x, data, data, k = 4, kernel = "rectangular")$fitted.values
)
for (smoother in smoothers) {
  loss <- 0
  for (r in seq_len(replicates)) {
    lecture$y <- rnorm(30, lecture$f, 0.01)
    loss <- loss + mean((smoother(lecture) - rnorm(30, lecture$f, 0.01))^2)
  }
  print(loss / replicates)
}

design <- as.matrix(read_reference("shrinkage_design"))
signals <- design %*% as.matrix(read_reference("shrinkage_coefficients"))
for (scenario in colnames(signals)) {
  sums <- squares <- 0
  for (r in seq_len(replicates)) {
    response <- rnorm(50, signals[, scenario])
    ridge <- MASS::lm.ridge(response ~ design - 1, lambda = 0:50 / 2)
    lasso <- lars::lars(design, response, normalize = FALSE, intercept = FALSE)
    errors <- tcrossprod(design, rbind(coef(ridge), coef(lasso, s = 0:48 / 4, mode = "lambda"))) - signals[, scenario]
    sums <- sums + errors
    squares <- squares + errors^2
  }
  print(c(min(colMeans(squares)) / replicates, max(colMeans(sums^2)) / replicates^2))
}
