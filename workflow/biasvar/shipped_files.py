"""Where the Snakefile, the rules and the examples are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; in a checkout the package is inside it.
ROOT = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
