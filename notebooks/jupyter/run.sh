#!/bin/sh
# Runs Jupyter with the Go kernel, building in .tools/ whatever is missing.
#
#	run.sh lab [FLAG...]
#	run.sh check-links
#	run.sh execute DIR NOTEBOOK...    (an empty DIR saves each notebook in place; $JOBS run at a time)
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/notebooks/jupyter/env.sh"
export JUPYTER_PATH="$root/notebooks/jupyter${JUPYTER_PATH:+:$JUPYTER_PATH}"
pinned="python=3.14 jupyterlab=4.6.4 nbconvert-core=7.17.2 nbclient=0.11.0"

has_jupyter() { jupyter --help 2>/dev/null | sed -n '/^Available subcommands/,$p' | grep -qw "$1"; }

# need_jupyter puts on PATH a Jupyter that has the given subcommand.
need_jupyter() {
	has_jupyter "$1" && return
	PATH="$root/.tools/jupyter/bin:$PATH"
	has_jupyter "$1" && return
	for installer in micromamba mamba conda; do
		if command -v $installer >/dev/null; then
			echo "Installing Jupyter in .tools/jupyter with $installer" >&2
			rm -rf "$root/.tools/jupyter"
			# shellcheck disable=SC2086 # a word a package
			$installer create --yes --quiet --prefix "$root/.tools/jupyter" --override-channels --channel conda-forge $pinned
			return
		fi
	done
	echo "The notebooks need JupyterLab. Install it (pip install jupyterlab), or install micromamba," >&2
	echo "mamba or conda, with which this command builds a pinned one in .tools/." >&2
	exit 1
}

build_kernel() { (cd "$root" && GOBIN="$root/.tools/bin" go install tool); }

# load_extension makes the server load faultlab_links.py.
load_extension() {
	export JUPYTER_CONFIG_PATH="$root/notebooks/jupyter${JUPYTER_CONFIG_PATH:+:$JUPYTER_CONFIG_PATH}"
	export PYTHONPATH="$root/notebooks/jupyter${PYTHONPATH:+:$PYTHONPATH}"
}

mode=$1
shift
case $mode in
lab)
	need_jupyter lab
	build_kernel
	command -v gopls >/dev/null || GOBIN="$root/.tools/bin" go install golang.org/x/tools/gopls@v0.24.0 ||
		echo "gopls could not be installed: cells will run, without completion." >&2
	cd "$root"
	load_extension
	exec jupyter lab --FileContentsManager.preferred_dir=notebooks "$@"
	;;
check-links)
	need_jupyter server
	load_extension
	python3 "$root/notebooks/jupyter/check_links.py"
	;;
execute)
	need_jupyter nbconvert
	build_kernel
	dir=$1
	shift
	[ -z "$dir" ] || mkdir -p "$dir"
	printf '%s\0' "$@" | xargs -0 -n 1 -P "${JOBS:-1}" sh "$0" execute-one "$dir"
	;;
execute-one)
	notebook=$2
	to=${1:-$(dirname "$notebook")}
	echo "executing $notebook" >&2
	GONB_RAW_ERROR=true jupyter nbconvert --log-level=WARN --to notebook --execute "$notebook" \
		--output-dir "$to" --output "$(basename "$notebook")" \
		--ExecutePreprocessor.record_timing=False --Exporter.preprocessors=nbconvert.preprocessors.CoalesceStreamsPreprocessor || {
		echo "$notebook failed" >&2
		exit 1
	}
	if grep -v '"image/png"' "$to/$(basename "$notebook")" | grep -F -e "$root/" -e /gonb_ >&2; then
		echo "$notebook prints a path of this machine" >&2
		exit 1
	fi
	if grep -F "DIFFERS from the stored study" "$to/$(basename "$notebook")" >&2; then
		echo "$notebook does not agree with results/" >&2
		exit 1
	fi
	;;
*)
	echo "usage: run.sh lab [FLAG...] | check-links | execute DIR NOTEBOOK..." >&2
	exit 2
	;;
esac
