#!/usr/bin/env bash
# Installs the project outside the checkout, from a wheel or from git, and runs both lectures and
# a user's study without activating the environment. Usage: bash tests/installed.sh wheel|git
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"

package="git+file://$root"
if [ "$1" = wheel ]; then
    "$root/.venv/bin/python" -m build --outdir dist "$root" > build.log
    package=$(echo dist/*.whl)
fi
"$root/.venv/bin/python" -m venv env
env/bin/python -m pip install --quiet --constraint "$root/constraints.txt" "$package"
test -f env/lib/python*/site-packages/biasvar/py.typed
chmod -R a-w env
touch installed

for example in smoothing shrinkage study; do
    PATH=/usr/bin:/bin env/bin/biasvar new "$example"
    PATH=/usr/bin:/bin env/bin/biasvar run "$example.yaml" --out results
    test -s "results/$example/report.html"
done
env/bin/biasvar run study.yaml --out results -- --report "$work/snakemake.html"
test -s snakemake.html
if grep -E ',(fail|undecided|not applicable),' results/{smoothing,shrinkage}/checks.csv; then exit 1; fi
test -z "$(find env -newer installed -type f)" # nothing was written into the installation
