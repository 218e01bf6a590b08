# shellcheck shell=bash
# Sourced by the scripts in tools/. Creates the environment of environment.yml if it is missing and
# puts it first on PATH. Sets ASSAY_ROOT (the checkout), ASSAY_CACHE and ASSAY_ENV.

ASSAY_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
ASSAY_CACHE=${ASSAY_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/assay-build}
# Named by its pins, so checkouts at different versions never share one.
ASSAY_ENV=$ASSAY_CACHE/env-$(sha256sum <"$ASSAY_ROOT/environment.yml" | cut -c1-12)

create_environment() {
  local manager
  manager=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "Assay's build needs micromamba, mamba or conda to install its pinned tools, and none" \
      "is on PATH. Install one (https://mamba.readthedocs.io) and run this command again." >&2
    return 1
  }
  echo "Installing the build environment in $ASSAY_ENV (once)..." >&2
  rm -rf "$ASSAY_ENV"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --prefix "$ASSAY_ENV" \
    --file "$ASSAY_ROOT/environment.yml" >"$ASSAY_CACHE/install.log" 2>&1 || {
    tail -n 40 "$ASSAY_CACHE/install.log" >&2
    return 1
  }
  touch "$ASSAY_ENV/.complete"
}

if [[ ! -e $ASSAY_ENV/.complete ]]; then
  mkdir -p "$ASSAY_CACHE"
  (
    flock 9
    [[ -e $ASSAY_ENV/.complete ]] || create_environment
  ) 9>"$ASSAY_CACHE/lock"
fi

export ASSAY_ENV PATH=$ASSAY_ENV/bin:$PATH
