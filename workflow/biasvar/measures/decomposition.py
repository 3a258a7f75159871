from collections.abc import Iterator

import numpy as np

from biasvar.arrays import Array
from biasvar.batch import Where
from biasvar.experiment import Experiment
from biasvar.losses.squared import Squared
from biasvar.measures.base import AtEachPoint, Pointwise, Sums, averaged
from biasvar.measures.jackknife import Estimate, Jackknife
from biasvar.measures.moments.specialisations import moments_for
from biasvar.measures.moments.tally import Moments, Products
from biasvar.measures.smoothed_noise import smoothed_noise
from biasvar.sources.additive import FixedDesign
from biasvar.sources.base import KnownTruth


class Decomposition(AtEachPoint):
    """error = σ² + (E f̂ − f)² + Var f̂, under squared loss.

    From R fits with mean f̄, variance = Σ(f̂ − f̄)²/(R − 1) and bias² = (f̄ − f)² − variance/R,
    both unbiased. For a smoother, bias = S·f − f and varianceᵢ = Σⱼ Sᵢⱼ²σⱼ².
    """

    compared = "mse"
    tally: Moments

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.tally = experiment.once(moments_for)
        self.sampled = self.tally.frame.sampled

    @classmethod
    def applies(cls, experiment: Experiment) -> bool:
        source = experiment.source
        return isinstance(source, KnownTruth) and isinstance(source.loss, Squared)

    def estimates(self, summary: Products, jackknife: Jackknife) -> dict[str, Estimate]:
        R = jackknife.replicates
        variance = np.maximum(summary.energy - summary.squares / R, 0) / (R - 1)
        bias2 = summary.offsets + 2 * summary.shifts / R + summary.squares / R**2 - variance / R
        of_points = self._luck_of_points(summary.sums)
        mse = jackknife.estimate(bias2 + variance, of_points[2])
        return {
            "bias2": jackknife.estimate(bias2, of_points[0]),
            "variance": jackknife.estimate(variance, of_points[1]),
            "noise": Estimate(np.full(len(bias2), self.tally.noise)),
            "mse": mse,
            "error": mse._replace(value=self.tally.noise + mse.value),
        }

    def _luck_of_points(self, sums: Sums) -> Array:
        """var(θᵢ)/m of bias², variance and mse, where the m test points are a sample."""
        if not self.sampled or (m := len(self.tally.source.test.f)) < 2:
            return np.zeros(3)
        parts = ([b, v, b + v] for _, b, v in self.pointwise(sums))
        return np.array([np.var(own, axis=1, ddof=1) for own in parts]).T / m

    def second_order(self, sums: Sums) -> dict[str, Array]:
        """4·tr Σ²/R², with Σ the covariance of f̂: all of bias²'s se² where there is no bias."""
        part = 4 * self.tally.trace_of_square(sums) / sums["counts"].sum() ** 2
        return {"bias2": part, "variance": part}

    def pointwise(self, sums: Sums) -> Iterator[Pointwise]:
        R, f = sums["counts"].sum(), self.tally.source.test.f
        for centre, mean, second in self.tally.at_points(sums):
            variance = np.maximum(second - R * mean**2, 0) / (R - 1)
            yield Pointwise(centre + mean, (centre - f + mean) ** 2 - variance / R, variance)

    def exact(self) -> dict[str, Array]:
        if not self.experiment.smoother:  # the noise would have test points drawn
            return {}
        return averaged(self.exact_pointwise(), self.tally.noise)

    def exact_pointwise(self) -> Iterator[Pointwise]:
        source, smoother = self.experiment.source, self.experiment.smoother
        if smoother and isinstance(source, FixedDesign):
            test = self.experiment.fitter.prepare(source.design).places[Where.TEST]
            if not (smoothed := self.experiment.once(smoothed_noise)):
                return
            fits = smoother.predict(source.training.f[:, None])
            for fit, variance in zip(fits, smoothed.variance, strict=True):
                yield Pointwise(fit[test, 0], (fit[test, 0] - source.test.f) ** 2, variance[test])
