#!/bin/sh
# Prints the paths of the Pythons that have the peers' packages, separated by a colon. It builds them in .tools/ if need be.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)

# Usage: environment FOLDER FILE
environment() {
	prefix=$root/.tools/$1
	if [ ! -e "$prefix/.complete" ]; then
		installer=$(command -v micromamba || command -v mamba || command -v conda) || {
			echo "Install micromamba, mamba or conda, or set PYTHON to an interpreter with the packages of bench/$2." >&2
			exit 1
		}
		rm -rf "$prefix"
		"$installer" env create --yes --quiet --prefix "$prefix" --file "$root/bench/$2" >&2
		touch "$prefix/.complete"
	fi
	printf %s "$prefix/bin/python"
}

environment peer environment.yml
if [ "$(uname -sm)" = "Linux x86_64" ]; then
	printf :
	environment peer-fast environment-fast.yml
fi
