"""Rules that need no refit: they weigh the residual sum of squares against df."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.batch import Where, replicate_major
from biasvar.errors import FitError, StudyError
from biasvar.losses.squared import Squared
from biasvar.methods.base import Learner, Method, Smoother
from biasvar.methods.crossed import Crossed, Woven
from biasvar.methods.fits import Fits
from biasvar.rules.base import Rule, least
from biasvar.rules.residuals import training_loss

if TYPE_CHECKING:
    from biasvar.experiment import Experiment

OTHERS = "use cv, cv_1se, loo or validation"


class InSample(NamedTuple):
    rss: Array  # (values, replicates)
    df: Array  # the same, or (values, 1) for a smoother
    n: int


@dataclass(frozen=True)
class Criterion(Rule):
    """df is tr S, or else the number of non-zero coefficients with the intercept."""

    wants = frozenset({Where.TRAINING})

    @abstractmethod
    def scores(self, fits: Fits, experiment: "Experiment") -> Array:
        """(values, replicates), not negative; infinite for a value that is passed over."""

    def choose(self, fits: Fits, experiment: "Experiment") -> Indices:
        scores, replicates = self.scores(fits, experiment), fits.batch.replicates
        choice = least(scores, experiment.method, replicates)
        if (none := np.isinf(scores[choice, np.arange(len(choice))])).any():
            cause = "every value of the grid fits the sample exactly, so a criterion cannot choose"
            raise FitError(
                f"{cause}; add simpler values, or {OTHERS}", "", replicates[none.argmax()]
            )
        return choice

    def check(self, experiment: "Experiment") -> None:
        if not isinstance(experiment.source.loss, Squared):
            raise StudyError(f"needs squared loss, as it rests on RSS; {OTHERS}", "by")
        if not all(own.linear or own.has_coefficients for own in experiment.method.parts):
            batch = next(experiment.source.batches(range(1), self.wants))
            reports = experiment.method.reports  # an estimator's `coef_` does not tell its df
            if not (reports and experiment.fitter.fit(batch).has_coefficients):
                why = "returns no `coefficients`" if reports else "no built-in linear model"
                raise StudyError(
                    "needs degrees of freedom, and this method is no linear smoother and "
                    f"{why}; {OTHERS}",
                    "by",
                )


def in_sample(fits: Fits, experiment: "Experiment") -> InSample:
    """For `Fits.once`, so that all criteria share it."""
    df = _df(fits, experiment)  # first, as the fit can use what a trace has worked out
    return InSample(fits.once(training_loss, experiment), df, len(fits.batch.design.X))


def inexact(fits: Fits, experiment: "Experiment") -> InSample:
    """With an infinite RSS in place of one that is only rounding error."""
    own, y = fits.once(in_sample, experiment), fits.batch.y()
    squares, centred = np.einsum("ir,ir->r", y, y), y - y[0]
    exact = own.rss <= 1e-17 * np.einsum("ir,ir->r", centred, centred) + 1e-28 * squares
    return own._replace(rss=np.where(exact, np.inf, own.rss)) if exact.any() else own


def _df(fits: Fits, experiment: "Experiment") -> Array:
    method = experiment.method
    df = np.empty((len(method.values), 1)) if method.linear else _nonzero(fits, method)
    for strand, rows, learner in _strands(method, fits.learner):
        if strand.linear:
            shared = fits.batch.design.shared
            df[rows] = experiment.once(_trace, learner) if shared else _trace(experiment, learner)
        elif strand.has_coefficients:
            df[rows] += getattr(strand, "intercept", True)
    return df


def _nonzero(fits: Fits, method: Method) -> Array:
    if method.has_coefficients:
        from biasvar.compiled.nonzero import count_nonzero

        return count_nonzero(replicate_major(fits.coefficients[:, :-1]))
    if not fits.has_coefficients:
        raise FitError("no `coefficients` were returned", "", fits.batch.replicates[0])
    # A function does not give its intercept, which counts as one.
    return np.count_nonzero(fits.coefficients[:, :-1], axis=1) + 1.0


def _trace(experiment: "Experiment", learner: Learner) -> Array:
    assert isinstance(learner, Smoother)
    return learner.trace()[:, None]


def _strands(
    method: Method, learner: Learner
) -> Iterator[tuple[Method, Sequence[int] | slice, Learner]]:
    if isinstance(method, Crossed) and isinstance(learner, Woven):
        yield from zip(method.strands, map(list, method.rows), learner.learners, strict=True)
    else:
        yield method.parts[0], slice(None), learner
