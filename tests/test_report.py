"""The report in a real browser, the other languages, and users' text in every output."""

import io
import re
import shutil
from collections import Counter

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from biasvar.locales import Words
from biasvar.report.summary import rounded
from helpers import ROOT, biasvar_run, command, save, small_study

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TITLE = "</script><script>window.hacked = 1</script> & {{ 1 }}"
METHOD = "=1+1 $x^$ _a_ <b>|%"
SCENARIO = "../čćšžđ 'à' `id`"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    study = small_study(
        title=TITLE,
        figures={"../a b": {"kind": "best"}, "t": {"kind": "tradeoff", "method": METHOD}},
    )
    study["scenarios"] = {SCENARIO: study["scenarios"]["wave"]}
    study["methods"][METHOD] = study["methods"].pop("knn") | {"tune": {"by": "cv"}}
    save(folder, study, "età 1")
    (folder / "s.mplstyle").write_text(
        "figure.figsize: 4, 3 # small\nsavefig.dpi: 100\nsvg.fonttype: none\n"
    )
    options = ["--language", "hr", "--formats", "svg,png", "--style", "s.mplstyle"]
    biasvar_run(folder, *options, study="età 1.yaml", out="it's {out} $HOME")
    assert {path.name for path in folder.iterdir()} == {
        "età 1.yaml",
        "s.mplstyle",
        "it's {out} $HOME",
    }
    return folder / "it's {out} $HOME" / "età 1"


@pytest.fixture
def visit():
    if not CHROMIUM:
        pytest.skip("the report's browser tests need chromium on the PATH")
    problems = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.on("console", lambda m: m.type == "error" and problems.append(m.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request",
            lambda r: r.url.startswith(("file:", "data:", "blob:")) or problems.append(r.url),
        )

        def open_report(folder):
            page.goto((folder / "report.html").as_uri())
            return page

        yield open_report
    assert problems == []


def drawn(page):
    views = ("fits", "pointwise", "tradeoff")
    return [
        page.inner_html(f"#{view} .main-svg >> nth=0")
        + page.inner_html(f"#{view} .main-svg >> nth=1")
        for view in views
    ]


def assert_shows(page, row):
    for part in ("bias2", "variance", "mse", "error"):
        value, _, se = page.inner_text(f"#shown-{part}").partition(" ± ")
        assert float(value) == pytest.approx(row[part], rel=1e-4, abs=float(se or 0) / 20)
        assert bool(se) == (row.source == "simulated")


def test_the_slider_moves_every_view_and_shows_the_tables_values(visit, lectures):
    folder = lectures / "results" / "smoothing"
    table = (
        pd.read_parquet(folder / "decomposition.parquet")
        .set_index(["method", "source", "label"], drop=False)
        .sort_index()
    )
    page = visit(folder)
    assert page.inner_text("#setting") == "degree = 5"
    assert_shows(page, table.loc["polynomial", "exact", "5"])
    before = drawn(page)
    page.focus("#slider")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#setting") == "degree = 4"
    assert_shows(page, table.loc["polynomial", "exact", "4"])
    assert all(old != new for old, new in zip(before, drawn(page), strict=True))
    points = pd.read_parquet(folder / "pointwise.parquet").query(
        "method == 'polynomial' and label == '4' and source == 'exact'"
    )
    assert page.evaluate("byId('pointwise').data[0].y") == pytest.approx(
        points.bias2.tolist(), rel=5e-3
    )

    page.select_option("#method", "kNN")
    assert_shows(page, table.loc["knn", "exact", "3"])
    page.check("#log")
    assert page.evaluate("byId('tradeoff').layout.yaxis.type") == "log"
    page.locator("#tradeoff").hover()
    page.wait_for_selector("#tradeoff .hoverlayer :text('variance')")
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().read_bytes() == (folder / "decomposition.csv").read_bytes()


def test_many_predictors_and_a_phone(visit, lectures):
    folder = lectures / "results" / "shrinkage"
    page = visit(folder)
    page.select_option("#scenario", "sparse")
    page.select_option("#method", "lasso")
    page.fill("#slider", "40")
    table = pd.read_parquet(folder / "decomposition.parquet")
    assert_shows(
        page, table.query("scenario == 'sparse' and method == 'lasso' and value == 20").iloc[0]
    )
    assert page.is_visible("#coefficients .main-svg >> nth=0")
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 375")


def test_users_text_stays_text_in_the_page(visit, awkward):
    page = visit(awkward)
    assert page.inner_text("h1") == page.title() == TITLE
    assert page.evaluate("window.hacked") is None
    assert page.locator("#answer td", has_text=METHOD).count() == 2
    page.select_option("#method", METHOD)
    page.fill("#slider", "3")
    assert page.inner_text("#setting") == "podešeno"
    assert "na rubu mreže" in page.inner_text("#answer")


def test_users_text_stays_text_in_figures_and_tables(awkward):
    picture = (awkward / "figures" / "t.svg").read_text()
    assert "=1+1 $x^$ _a_ &lt;b&gt;|%" in picture
    assert "čćšžđ" in picture
    assert "pristranost²" in picture
    assert Image.open(awkward / "figures" / "t.png").size == (520, 300)
    assert set(pd.read_csv(awkward / "decomposition.csv").method) == {"lasso", f"'{METHOD}"}
    assert METHOD in set(pd.read_parquet(awkward / "decomposition.parquet").method)
    assert r"=1+1 \$x^\$ \_a\_ \<b\>\|%" in (awkward / "summary.md").read_text()
    latex = (awkward / "summary.tex").read_text()
    assert r"=1+1 \$x\^{}\$ \_a\_ \ensuremath{<}b\ensuremath{>}\textbar{}\%" in latex
    assert r"\toprule" in latex


def test_figures_are_the_same_bytes_when_drawn_again(awkward):
    before = {
        path: path.read_bytes()
        for path in [*(awkward / "figures").iterdir(), awkward / "report.html"]
    }
    (awkward / "summary.md").unlink()
    options = ["--language", "hr", "--formats", "svg,png", "--style", "s.mplstyle"]
    assert (
        command(
            "biasvar", awkward.parents[1], "run", "età 1.yaml", "--out", awkward.parent, *options
        ).returncode
        == 0
    )
    assert (awkward / "summary.md").exists()
    assert {path: path.read_bytes() for path in before} == before
    assert Image.open(io.BytesIO(before[awkward / "figures" / "t.png"])).format == "PNG"


@pytest.mark.parametrize(
    "file", sorted((ROOT / "workflow/biasvar/locales").glob("*.yaml")), ids=lambda p: p.stem
)
def test_every_language_has_every_word(file):
    def shape(entries):
        return {
            key: shape(value)
            if isinstance(value, dict)
            else sorted(re.findall(r"{\w+}", str(value)))
            for key, value in entries.items()
            if key != "names"
        }

    assert shape(Words(file.stem).entries) == shape(Words("en").entries)


def test_rounding_follows_the_standard_error():
    assert rounded(0.372831, 0.001229) == "0.3728 ± 0.0012"
    assert rounded(38612.3, 996) == "38600 ± 1000"
    assert rounded(-1e-7, 0.002) == "0.0000 ± 0.0020"
    assert rounded(0.47340123, float("nan")) == "0.47340"
    assert rounded(1e-30, float("nan"), size=0.6) == "0"


def test_repeated_x_a_wild_grid_and_a_projector(visit, tmp_path):
    design = {"kind": "values", "values": [1, 2, 3, 3, 3, 3, 4, 5]}
    scenario = {"design": design, "signal": {"formula": "30 * x"}, "noise": {"sd": 1}}
    ridge = {"kind": "ridge", "grid": {"lambda": [0, 1, 10, 100, 1000]}}
    methods = {"a long name " * 4 + "for ridge": ridge, "lasso": ridge | {"kind": "lasso"}}
    save(tmp_path, small_study(scenarios={"s": scenario}, methods=methods))
    biasvar_run(tmp_path, "--language", "hr")
    page = visit(tmp_path / "out" / "study")
    bars = page.evaluate("[byId('pointwise').data[1].x, byId('pointwise').data[1].y]")
    leverage = [1 / 8 + (x - 3) ** 2 / 10 for x in range(1, 6)]
    assert bars == [[1, 2, 3, 4, 5], pytest.approx(leverage)]
    assert page.is_checked("#log")
    page.set_viewport_size({"width": 1024, "height": 768})
    assert page.eval_on_selector("#answer .scroll", "box => box.scrollWidth <= box.clientWidth")


def test_the_default_figures_of_a_sweep_with_many_predictors(tmp_path):
    scenario = {
        "design": {"kind": "normal", "n": 20, "p": 3},
        "signal": {"formula": "x1 * x2 + x3"},
        "vary": {"noise.snr": [1, 4]},
    }
    methods = {
        "ridge": {"kind": "ridge", "grid": {"lambda": [0, 1, 10, 1000]}, "tune": {"by": "cv"}},
        "svr": {"kind": "sklearn.svm.SVR", "grid": {"kernel": ["linear", "rbf"]}},
    }
    save(tmp_path, {"replicates": 8, "scenarios": {"s": scenario}, "methods": methods})
    biasvar_run(tmp_path, "--formats", "png")
    kinds = Counter(p.stem.split("_")[0] for p in (tmp_path / "out/study/figures").iterdir())
    assert kinds == {"sweep": 1, "mse": 1, "best": 2, "tradeoff": 4, "fits": 4}
