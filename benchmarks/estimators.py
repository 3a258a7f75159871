"""Through Python, on one thread: the whole decomposition against a peer's bare fits, per replicate.

With "the same work" the peer also draws the data, predicts and sums, as a decomposition must.

The error is the largest gap from a reference fit, in units of y's standard deviation. The
reference is the peer itself, run to 1e-13 if it iterates.
"""

import time
import warnings
from functools import partial

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

import peers
from biasvar import decompose
from biasvar.arguments import method_of, scenario_of
from biasvar.methods import make_method
from biasvar.methods.base import Task
from biasvar.sources.build import build_source
from measuring import best_time, peak_mb, row

warnings.simplefilter("ignore")
NO_INTERCEPT = {"intercept": False}
LAZY = ("knn", "kernel")  # their work is in predicting


def lambdas(X, f):
    """The lecture's grid at its size, and otherwise glmnet's usual span."""
    if X.shape == (50, 30):
        return np.arange(1, 51) / 2
    return 2 * abs(X.T @ f).max() * np.geomspace(1e-2 if X.shape[1] > len(X) else 1e-3, 1, 50)


def middle(X, f):
    return lambdas(X, f)[25:26]


def fixed(values):
    return lambda X, f: np.array(values)


def spline_lambdas(X, f):
    return len(X) * np.geomspace(1e-5, 1, 20)


TIGHT = {"tol": 1e-13}
NET = partial(peers.path, l1_ratio=0.5)
# kind: parameter, its values, params, peers, reference
METHODS = {
    "lasso": (
        "lambda",
        lambdas,
        NO_INTERCEPT,
        {"lasso_path": peers.path, "celer": peers.celer},
        partial(peers.path, **TIGHT),
    ),
    "elastic_net": ("lambda", lambdas, NO_INTERCEPT, {"enet_path": NET}, partial(NET, **TIGHT)),
    "relaxed_lasso": (
        "lambda",
        lambdas,
        NO_INTERCEPT,
        {"lasso_path and refits": peers.relaxed},
        partial(peers.relaxed, **TIGHT),
    ),
    "forward_stepwise": (
        "steps",
        fixed(range(1, 11)),
        NO_INTERCEPT,
        {"mlxtend": peers.stepwise},
        None,
    ),
    "least_squares": (
        None,
        fixed([0]),
        NO_INTERCEPT,
        {"LinearRegression": peers.least_squares},
        None,
    ),
    "ridge": (
        "lambda",
        fixed(np.geomspace(0.1, 100, 30)),
        NO_INTERCEPT,
        {"Ridge refits": peers.ridge, "Ridge, all λ at once": peers.ridge_all_penalties},
        None,
    ),
    "pcr": ("components", fixed(range(1, 21)), {}, {"PCA and one regression": peers.pcr}, None),
    "polynomial": ("degree", fixed(range(1, 11)), {}, {"Legendre.fit": peers.polynomial}, None),
    "knn": (
        "k",
        fixed(range(1, 31)),
        {"standardize": False},
        {"KNeighborsRegressor refits": peers.knn},
        None,
    ),
    "smoothing_spline": (
        "lambda",
        spline_lambdas,
        {},
        {"make_smoothing_spline": peers.spline},
        None,
    ),
    "kernel": (
        "bandwidth",
        fixed(np.geomspace(0.2, 2, 10)),
        {},
        {"rbf_kernel weights": peers.kernel},
        None,
    ),
}


class Case:
    def __init__(self, seed, kind, n, p, replicates, rho=0, setting="fixed", values=None):
        design = {"kind": "normal", "n": n, "p": p, "rho": rho}
        blocks = [{"count": min(p, 10), "uniform": [0.5, 1]}, {"count": "rest", "value": 0}]
        signal = {"coefficients": blocks} if p > 1 else "sin(2 * x)"
        self.scenario = build_source(
            scenario_of(design, signal, {"sd": 1}, setting, None, {}, seed, "numpy")
        )
        (self.X, f, _), self.random = self.scenario.training, setting == "random"
        parameter, grid, params, self.peers, self.reference = METHODS.get(kind) or (
            "n_estimators",
            fixed(range(10, 101, 10)),
            {},
            {},
            None,
        )
        self.kind, self.replicates = kind, replicates
        self.values = grid(self.X, f) if values is None else values(self.X, f)
        self.options = {
            "grid": None if self.values is None or not parameter else {parameter: self.values},
            "params": params,
        }
        given = (design, signal) if setting == "random" else (self.X, f)
        self.run = partial(decompose, kind, *given, 1, setting=setting, seed=seed, **self.options)
        self.run(replicates=4)  # loads the kernels
        self.seconds = best_time(lambda: self.run(replicates=replicates)) / replicates
        self.mb = peak_mb()

    def errors(self, theirs):
        X, y, _ = self.scenario.replicate(0)
        at, random = self.scenario.test.X, self.random
        method = make_method(
            method_of(self.kind, self.options["params"], grid=self.options["grid"])[1]
        )
        learner = method.learner(Task(X, at if random else at[:0], not random))
        ours = np.array(list(learner.predict(y[:, None], np.zeros(1, int))))[..., 0]
        theirs = np.array(theirs(at))
        if not self.reference:
            return [abs(ours - theirs).max() / y.std()]
        reference = self.reference(X, self.values)(y)(at)
        return [abs(fit - reference).max() / y.std() for fit in (ours, theirs)]

    def time(self, peer, predicts=False):
        """Seconds per replicate, and the first replicate's fit."""
        shared = None if self.random else peer(self.X, self.values)

        def fit(X, y, _seed):
            predict = (shared or peer(X, self.values))(y)
            if predicts or self.kind in LAZY:
                predict(self.scenario.test.X)
            return predict

        first = []
        once = best_time(lambda: first.append(fit(*self.scenario.replicate(0))), 0.3)
        data = [self.scenario.replicate(r) for r in range(int(min(50, 0.4 / once)))]
        return best_time(lambda: [fit(*one) for one in data], 1) / len(
            data
        ) if data else once, first[0]

    def whole_loop(self, peer, bare):
        """Seconds per replicate of the shortest loop that draws, fits, predicts and sums."""
        count, at = int(np.clip(0.3 / bare, 1, 50)), self.scenario.test.X

        def loop():
            rng, total, squares = np.random.default_rng(0), 0, 0
            for _ in range(count):
                X = rng.standard_normal(self.X.shape)
                y = self.scenario.signal(X) + rng.standard_normal(len(X))
                fits = np.asarray(peer(X, self.values)(y)(at))
                total, squares = total + fits, squares + fits**2

        return best_time(loop, 1) / count

    def responses(self, count):
        return next(self.scenario.batches(range(count))).y()

    def fastest(self):
        timed = {name: self.time(peer) for name, peer in self.peers.items()}
        if self.kind == "lasso" and not self.random:
            count = int(np.clip(0.3 / timed["lasso_path"][0], 3, 200))
            if result := peers.glmnet(self.X, self.values, self.responses(count)):
                timed["glmnet"] = result
        name = min(timed, key=lambda name: timed[name][0])
        return f"{name}{f', fastest of {len(timed)}' * (len(timed) > 1)}", *timed[name]

    def report(self, name, target, against, seconds, fit):
        row(name, self.seconds, self.mb, against, seconds, target, self.errors(fit))


def compare(name, seed, target, tight=None, **size):
    case = Case(seed, **size)
    case.report(name, target, *case.fastest())
    if tight:
        case.report(name, tight, "lasso_path, tol 1e-7", *case.time(partial(peers.path, tol=1e-7)))


def on_random_designs(name, seed, **size):
    case = Case(seed, setting="random", **size)
    against, bare, fit = case.fastest()
    case.report(name, None, against, bare, fit)
    against = against.partition(", fastest")[0]
    case.report(
        name, 3, f"{against}, the same work", case.whole_loop(case.peers[against], bare), fit
    )


def all_targets(name, seed, **size):
    case = Case(seed, **size)
    against, peer = next(iter(case.peers.items()))
    seconds, fit = case.time(peer)
    case.report(name, 100 if case.kind != "least_squares" else None, against, seconds, fit)
    Y = case.responses(min(case.replicates, 200 if case.kind == "knn" else 1000))

    def together():
        predict = peer(case.X, case.values)(Y)
        return predict(case.X) if case.kind in LAZY else None

    def same_work():
        f = case.scenario.training.f[:, None]
        drawn = f + np.random.default_rng(0).standard_normal(Y.shape)
        (fits,) = peer(case.X, case.values)(drawn)(case.X)
        return (fits.mean(axis=1, keepdims=True) - f) ** 2, fits.var(axis=1, ddof=1)

    # One fit is little beside drawing and summing, which the bare peer is spared.
    against, one_fit = "all replicates as targets", case.kind == "least_squares"
    case.report(name, None if one_fit else 2, against, best_time(together) / Y.shape[1], fit)
    if one_fit:
        case.report(name, 2, f"{against}, the same work", best_time(same_work) / Y.shape[1], fit)


def ensemble(name, seed, model, **size):
    case = Case(seed, model, **size)
    refits = peers.refits(lambda size: clone(model).set_params(n_estimators=size, random_state=0))
    case.report(name, 4, "refits", *case.time(refits, predicts=True))


def overhead(name, seed, model, **size):
    case = Case(seed, model, values=lambda X, f: None, **size)
    Y = case.responses(case.replicates).T.copy()
    loop = best_time(lambda: [model.fit(case.X, y).predict(case.X) for y in Y]) / len(Y)
    row(name, case.seconds, case.mb, "a bare fit-and-predict loop", loop, 1.1, most=True)


def two_cores(name, seed, model, n, p, replicates):
    """One timing each, in which ours starts its workers."""
    from joblib.externals.loky import get_reusable_executor
    from mlxtend.evaluate import bias_variance_decomp

    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    f, start = X[:, 0] * X[:, 1], time.perf_counter()
    decompose(model, X, f, 1, replicates=replicates, n_jobs=2)
    ours = time.perf_counter() - start
    get_reusable_executor(reuse=True).terminate()
    start = time.perf_counter()
    bias_variance_decomp(model, X, f + rng.normal(size=n), X, f, "mse", replicates, seed)
    row(name, ours, peak_mb(), "mlxtend", time.perf_counter() - start, 1.7)


def alone(name, seed, **size):
    """A whole call, where no peer's loop would end."""
    case = Case(seed, **size)
    row(name, case.seconds * case.replicates, case.mb)


def growth(name, seed, factor, **size):
    usual = Case(seed, **size)
    if factor == "grid":
        ends = usual.values[0], usual.values[-1]
        count = 10 * len(usual.values)
        size["values"] = fixed(
            np.arange(1, count + 1) if size["kind"] == "knn" else np.geomspace(*ends, count)
        )
    else:
        size[factor] *= 10
    large = Case(seed, **size)
    times = [case.seconds * case.replicates for case in (large, usual)]
    row(name, times[0], large.mb, f"the usual size, {usual.mb:.0f} MB", times[1], most=True)


def named(function, kind, n, p, replicates, note="", **more):
    title = kind if isinstance(kind, str) else type(kind).__name__
    name = (
        f"{title}, {n} × {p}"
        + (f", rho {more['rho']}" if more.get("rho") else "")
        + f", R {replicates}{note}"
    )
    first = {"model": kind} if function in (ensemble, overhead, two_cores) else {"kind": kind}
    return name, partial(function, n=n, p=p, replicates=replicates, **first, **more)


def lasso_family():
    yield named(compare, "lasso", 50, 30, 10_000, target=100)
    for n, p, replicates in ((500, 100, 2000), (100, 1000, 500)):
        for rho in (0, 0.7):
            yield named(compare, "lasso", n, p, replicates, rho=rho, target=3, tight=8)
    yield named(compare, "lasso", 2000, 500, 500, target=None, tight=2)
    for kind in ("elastic_net", "relaxed_lasso", "forward_stepwise"):
        for n, p, replicates in ((50, 30, 4000), (500, 100, 1000), (100, 1000, 200)):
            yield named(compare, kind, n, p, replicates, target=3)
    for n, p, replicates in ((500, 100, 4000), (100, 1000, 500)):
        yield named(compare, "elastic_net", n, p, replicates, ", one λ", values=middle, target=3)


def linear_smoothers():
    for n in (200, 2000, 20_000):
        yield named(all_targets, "ridge", n, 50, 1000)
        yield named(all_targets, "least_squares", n, 50, 1000)
        yield named(compare, "pcr", n, 50, 1000, target=2)
        yield named(compare, "polynomial", n, 1, 1000, target=2)
    for n in (200, 2000):
        yield named(all_targets, "knn", n, 5, 1000)
        yield named(compare, "smoothing_spline", n, 1, 1000, target=2)
        yield named(compare, "kernel", n, 1, 1000, target=2)


def random_designs():
    for kind in METHODS:
        for n, p, replicates in ((50, 30, 1000), (500, 100, 1000)):
            p = {"knn": 5, "polynomial": 1, "smoothing_spline": 1, "kernel": 1}.get(kind, p)
            replicates //= 10 if kind in LAZY else 1
            yield named(on_random_designs, kind, n, p, replicates)


def scikit_learn():
    for model, n, replicates in (
        (Ridge(), 50, 1000),
        (DecisionTreeRegressor(), 200, 500),
        (SVR(), 500, 100),
    ):
        yield named(overhead, model, n, 10, replicates)
    for model, n, replicates in ((GradientBoostingRegressor(), 500, 400), (SVR(), 2000, 200)):
        yield named(two_cores, model, n, 10, replicates, ", two cores")
    for model in (RandomForestRegressor(random_state=0), GradientBoostingRegressor(random_state=0)):
        for n in (50, 500):
            yield named(ensemble, model, n, 10, 8)


def scale():
    for kind, p in (("ridge", 200), ("least_squares", 200), ("knn", 5)):
        yield named(alone, kind, 100_000, p, 256)
    for kind, n, p in (("lasso", 500, 50), ("ridge", 2000, 20), ("knn", 1000, 3)):
        for factor in ("n", "p", "grid", "replicates"):
            yield named(growth, kind, n, p, 512, f": ten times the {factor}", factor=factor)


GROUPS = {
    f.__name__: f for f in (lasso_family, linear_smoothers, random_designs, scikit_learn, scale)
}
