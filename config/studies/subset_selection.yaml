# The comparison of Hastie, Tibshirani and Tibshirani, at (n, p, s) = (100, 10, 5). The lasso leads
# at low SNR, stepwise at high SNR, and the relaxed lasso, with the right γ, stays near the better.
title: Lasso, relaxed lasso and forward stepwise
replicates: 500

scenarios:
  low:
    setting: random
    design: {kind: normal, n: 100, p: 10}
    signal: {coefficients: [{count: 5, value: 1}, {count: rest, value: 0}]} # their pattern 2
    vary:
      design.rho: [0, 0.35, 0.7]
      noise.snr: {from: 0.05, to: 6, count: 10, log: true}
  freedom: # their degrees-of-freedom figure, which needs a fixed design
    design: {kind: normal, n: 70, p: 30, rho: 0.35}
    signal: {coefficients: [{count: 5, value: 1}, {count: rest, value: 0}]}
    noise: {snr: 0.7}

methods:
  lasso:
    kind: lasso
    params: {intercept: false}
    grid: &shares {lambda: {from: 0.002, to: 3, count: 50, log: true}, relative: true}
    tune: {by: validation}
  relaxed:
    kind: relaxed_lasso
    params: {intercept: false}
    grid: *shares
    tune: {by: validation}
    vary: {params.gamma: [0, 0.5]}
  forward_stepwise:
    kind: forward_stepwise
    params: {intercept: false}
    grid: {steps: {from: 0, to: 30}}
    tune: {by: validation}

figures:
  across_snr: {kind: sweep, scenarios: [low], x: noise.snr, relative: true}
  degrees_of_freedom: {kind: df, scenario: freedom}
