"""A hash of the code behind a result, so that a change to it is never missed."""

import ast
import hashlib
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from biasvar.import_graph import imported
from biasvar.labels import digest
from biasvar.shipped_files import PACKAGE
from biasvar.storage.files import checksum

# Of what our own code imports, these can change a number or a drawing.
OUR_LIBRARIES = {
    "numpy": "numpy",
    "scipy": "scipy",
    "numba": "numba",
    "sklearn": "scikit-learn",
    "matplotlib": "matplotlib",
}
# Our own modules that hold no arithmetic.
NEUTRAL = ("biasvar", "biasvar.errors", "biasvar.limits", "biasvar.study.document")
SOURCES = (".py", ".R", ".yaml", ".html", ".css", ".js", ".mplstyle")
INSTALLED = tuple(Path(sysconfig.get_path(name)).resolve() for name in ("purelib", "platlib"))


def spec_of(module: str) -> ModuleSpec | None:
    """Found without importing the module or its parents."""
    parent, _, _ = module.rpartition(".")
    if not parent:
        try:
            return find_spec(module)
        except ValueError:
            return None
    above = spec_of(parent)
    places = above and above.submodule_search_locations
    return PathFinder.find_spec(module, list(places)) if places else None


@cache
def imports_of(source: bytes, package: str) -> list[str]:
    def statements(node: ast.AST) -> Iterator[ast.AST]:
        for field in ("body", "orelse", "handlers", "finalbody", "cases"):
            for child in getattr(node, field, ()):
                yield child
                yield from statements(child)

    names = []
    for node in statements(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return names


version = cache(metadata.version)
_distributions = cache(metadata.packages_distributions)


@cache
def _release(distribution: str) -> str:
    """Its version and its installer's hashes of its files, as a version can be installed twice."""
    record = metadata.distribution(distribution).read_text("RECORD") or ""
    # Scripts, bytecode and the installer's notes differ between installations of one wheel.
    files = [
        line
        for line in record.splitlines()
        if not (line[:3] == "../" or ".pyc," in line or ".dist-info/" in line)
    ]
    return version(distribution) + hashlib.sha256("".join(sorted(files)).encode()).hexdigest()


def installation() -> str:
    """Of all of biasvar and its libraries: a job compares its own with the plan's."""
    files = []
    for folder, inner, names in os.walk(PACKAGE):
        inner[:] = set(inner) - {"__pycache__", "shipped"}
        files += [f"{folder}/{name}" for name in names if name.endswith(SOURCES)]
    # Whatever is installed or removed leaves its mark on the folder, in a forked job too.
    places = tuple((place, Path(place).stat().st_mtime_ns) for place in _library_folders())
    contents = (_checksum(file, _last_change(file)) for file in files)
    return digest([*sorted(contents), *_releases(places)])


def _last_change(file: str) -> tuple[int, ...]:
    """No program can set ctime back, as it can mtime."""
    with suppress(OSError):
        status = os.stat(file)  # noqa: PTH116  a Path takes longer to make than this call
        return status.st_ino, status.st_size, status.st_ctime_ns
    return ()


@cache
def _checksum(file: str, last_change: object) -> str:
    return checksum(Path(file))


@cache
def _library_folders() -> list[str]:
    found = (metadata.distribution(name).locate_file("") for name in OUR_LIBRARIES.values())
    return sorted(set(map(str, found)))


@lru_cache(maxsize=1)
def _releases(places: object) -> list[str]:
    _release.cache_clear()
    version.cache_clear()
    return list(map(_release, OUR_LIBRARIES.values()))


def _mark(module: str, by_us: bool) -> tuple[str, list[str]]:
    """What identifies one module, and the modules that it imports."""
    top = module.partition(".")[0]
    if top in OUR_LIBRARIES:
        return _release(OUR_LIBRARIES[top]), []
    if top in sys.stdlib_module_names or module in NEUTRAL or (by_us and top != "biasvar"):
        return "", []
    spec = spec_of(module)
    if not (spec and spec.origin and Path(spec.origin).is_file()):
        return "", []
    path = Path(spec.origin).resolve()
    source, released = path.read_bytes(), ""
    if top != "biasvar" and any(map(path.is_relative_to, INSTALLED)):
        # A file is hashed even here, as people do patch what they have installed.
        released = " ".join(map(_release, sorted(set(_distributions().get(top, ())))))
    imports: list[str] = []
    if top == "biasvar":
        imports = imported(source.decode())
    elif path.suffix == ".py" and not released:
        imports = imports_of(source, spec.parent or "")
    return released + hashlib.sha256(source).hexdigest(), [
        *imports,
        module.rpartition(".")[0] or top,
    ]


class Code:
    """Reads each module once, so make a new one for each plan."""

    def __init__(self) -> None:
        self._mark = cache(_mark)
        self._hash = cache(self._closure)

    def __call__(self, modules: Iterable[str]) -> str:
        """Of these modules and all that they import: by source, or by release if installed."""
        return self._hash(tuple(sorted(set(modules))))

    def _closure(self, modules: tuple[str, ...]) -> str:
        waiting = [(module, False) for module in modules]
        seen, marks = set(waiting), set()
        while waiting:
            module, by_us = waiting.pop()
            mark, imports = self._mark(module, by_us)
            marks.add(mark)
            new = {(name, module.partition(".")[0] == "biasvar") for name in imports} - seen
            seen |= new
            waiting += new
        return digest(sorted(marks))
