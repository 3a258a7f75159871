# Minimum-norm least squares, after Hastie, Montanari, Rosset and Tibshirani.
# With γ = p/n and large n, the MSE is σ²γ/(1−γ) below γ = 1, and
# ‖β‖²(1−1/γ) + σ²/(γ−1) above. Near p = n it has no finite mean, so the grid keeps clear.
title: Double descent
replicates: 200

scenarios:
  isotropic:
    setting: random
    design: {kind: normal, n: 100}
    signal: {coefficients: [{count: rest, value: 1}], norm: 2}
    noise: {sd: 1}
    vary: {design.p: [10, 25, 50, 70, 85, 93, 107, 115, 130, 160, 200, 300, 500, 1000]}

methods:
  least_squares: # the minimum-norm solution once p > n
    kind: least_squares
    params: {intercept: false}
  ridge:
    kind: ridge
    params: {intercept: false}
    grid: {lambda: {from: 1, to: 1000, count: 13, log: true}}

figures:
  double_descent: {kind: sweep, parts: true, log: true}
  ridge_removes_the_peak: {kind: sweep}
