# Times glmnet on the problem in a folder, and leaves its coefficients for the first response there.
suppressMessages(library(glmnet))
arguments <- commandArgs(TRUE)
setwd(arguments[1])
n <- as.integer(arguments[2])
numbers <- function(name) readBin(name, "double", file.size(name) / 8)
X <- matrix(numbers("X"), n)
Y <- matrix(numbers("Y"), n)
lambda <- numbers("lambda")
path <- function(y) glmnet(X, y, lambda = lambda, intercept = FALSE, standardize = FALSE)
writeBin(as.vector(as.matrix(path(Y[, 1])$beta)), "beta")
once <- function() {
  start <- Sys.time()
  for (r in seq_len(ncol(Y))) path(Y[, r])
  as.numeric(Sys.time() - start, units = "secs") / ncol(Y)
}
cat(min(replicate(3, once())))
