"""y = f(X) + σ(X)·ε: a scenario as arrays, and the data of its replicates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from biasvar.arrays import Array, Indices, Spec
from biasvar.scenarios.designs import fresh_designs
from biasvar.scenarios.streams import Stream, estimator_seeds, standard_noise

Function = Callable[[Array], Array]  # from rows of predictors to a number per row


class Points(NamedTuple):
    """Rows of predictors, with the signal and the noise's standard deviation at each."""

    X: Array
    f: Array
    sd: Array


class Population(NamedTuple):
    """What a random design is drawn from, and the truth at any point of it."""

    design: Spec
    signal: Function
    sd: Function


class Replicate(NamedTuple):
    """The data of one replicate, and the seed that its estimators were given."""

    X: Array
    y: Array
    seed: int


@dataclass(frozen=True)
class Scenario:
    seed: int
    law: Spec  # the noise's distribution
    design: Points  # under a random setting, one draw that stands for the others
    evaluation: Points | None = None  # where errors are measured, if not at the design
    curve: Points | None = None  # with one predictor, a fine grid to draw on
    beta: Array | None = None
    names: tuple[str, ...] = ()  # of the predictors, where the user named them
    population: Population | None = None  # set under a random setting
    sampled: bool = False  # whether the evaluation points are a sample of the population

    @property
    def random(self) -> bool:
        return self.population is not None

    @property
    def measured(self) -> Points:
        return self.evaluation or self.design

    @property
    def has_df(self) -> bool:
        return not self.random and bool(self.design.sd.all())

    def noise(self, replicates: range, validation: bool = False) -> Array:
        """ε, of variance 1: a column per replicate."""
        stream = Stream.VALIDATION_NOISE if validation else Stream.NOISE
        return standard_noise(self.seed, stream, self.law, len(self.design.f), replicates)

    def seeds(self, replicates: range) -> Indices:
        return estimator_seeds(self.seed, replicates)

    def samples(
        self, replicates: range, noise: Array, validation: bool = False
    ) -> Iterator[tuple[Array, Array]]:
        """Each design with its responses as columns: one for all replicates, or one for each."""
        if self.population is None:
            X, f, sd = self.design
            yield X, f[:, None] + sd[:, None] * noise
            return
        design, signal, spread = self.population
        stream = Stream.VALIDATION_DESIGN if validation else Stream.DESIGN
        for i, X in enumerate(fresh_designs(design, self.seed, stream, replicates)):
            yield X, (signal(X) + spread(X) * noise[:, i])[:, None]

    def replicate(self, index: int) -> Replicate:
        one = range(index, index + 1)
        X, y = next(self.samples(one, self.noise(one)))
        return Replicate(np.array(X), y[:, 0], int(self.seeds(one)[0]))
