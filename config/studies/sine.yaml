# Abu-Mostafa's "Learning from Data": with two points, a constant beats a line.
# Constant: bias² 0.50, variance 0.25. Line: 0.2067 and 1.676 (the book prints 0.21 and 1.69).
title: A sine from two points
replicates: 10000

scenarios:
  sine:
    setting: random # all the variance comes from where the two points fall
    design: {kind: uniform, n: 2, low: -1, high: 1}
    evaluate: {kind: grid, from: -0.9975, to: 0.9975, n: 400} # the midpoint rule on [−1, 1]
    signal: {formula: sin(pi * x)}
    noise: {sd: 0}

methods:
  polynomial:
    kind: polynomial
    grid: {degree: [0, 1]}

figures:
  constant: {kind: fits, value: 0, same_scale_as: [1]}
  line: {kind: fits, value: 1}
  tradeoff: {kind: stacked}
