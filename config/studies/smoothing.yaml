# After Aldo Solari, "Il compromesso distorsione-varianza" (Data Mining, University of
# Milano-Bicocca). The signal is the one printed in the lecture.
title: Polynomials and nearest neighbours
seed: 0
replicates: 10000
checks: smoothing # compare the results with the lecture's numbers

scenarios:
  lecture:
    design: {kind: grid, from: 0.5, to: 3, n: 30}
    signal:
      values: [0.4342, 0.4780, 0.5072, 0.5258, 0.5369, 0.5426, 0.5447, 0.5444, 0.5425, 0.5397,
               0.5364, 0.5329, 0.5294, 0.5260, 0.5229, 0.5200, 0.5174, 0.5151, 0.5131, 0.5113,
               0.5097, 0.5083, 0.5071, 0.5061, 0.5052, 0.5044, 0.5037, 0.5032, 0.5027, 0.5023]
    noise: {sd: 0.01}

methods:
  polynomial:
    kind: polynomial
    grid: {degree: {from: 1, to: 20}}
  knn:
    kind: knn
    grid: {k: {from: 1, to: 30}}

figures:
  signal_and_noise: {kind: signal, noise: true}
  overfitting: {kind: fit, method: polynomial, value: 15}
  true_signal: {kind: signal}
  polynomial_5_pointwise: {kind: pointwise, method: polynomial, value: 5}
  polynomial_3: {kind: fits, method: polynomial, value: 3, same_scale_as: [12]}
  polynomial_12: {kind: fits, method: polynomial, value: 12, same_scale_as: [3]}
  polynomial_tradeoff: {kind: stacked, method: polynomial, noise: true}
  polynomial_best: {kind: fits, method: polynomial, value: best, same_scale_as: [3, 12]}
  knn_4_fit: {kind: fit, method: knn, value: 4}
  knn_tradeoff: {kind: stacked, method: knn}
