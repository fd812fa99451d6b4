export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
export GOAMD64 := v1
# No fused multiply-adds, so that arm64 gives the same bytes as x86-64.
export GOCOMPILEDEBUG := fmahash=qn

# The studies of reproduce and results; the default is all of them.
MANIFESTS ?=

.PHONY: reproduce results build install cluster check-exact check-arm64 check-install check-builds test lint bench bench-scale calibrate

reproduce: build
	bin/faultlab verify --results results $(if $(filter-out 0,$(STRICT)),--strict) $(MANIFESTS)

results: build
	bin/faultlab run --out results $(or $(MANIFESTS),$(sort $(wildcard experiments/*/*.toml)))
	bin/faultlab index results

build:
	go build -o bin/faultlab ./lib/cmd/faultlab

install:
	go install ./lib/cmd/faultlab

# These five are slower than test, or need more than Go: see docs/cluster.md, reproduce.md and install.md.
cluster: build
	.ci/cluster

check-exact: build
	.ci/exact

check-arm64:
	.ci/arm64 $(MANIFESTS)

check-install:
	.ci/install

check-builds:
	for target in darwin/arm64 windows/amd64 linux/arm64; do GOOS=$${target%/*} GOARCH=$${target#*/} go build ./... || exit; done

test:
	go test ./...

lint:
	go vet ./...
	@test -z "$$(gofmt -l bench data lib)" || { gofmt -d bench data lib; exit 1; }
	golangci-lint run ./...

# ROWS picks some rows of a table, as in ROWS='svm* rerun'. PYTHON is the peers' interpreter.
bench: bin/bench
	@python="$(PYTHON)"; [ -n "$$python" ] || python=$$(sh bench/python.sh) || exit; set -f; bin/bench compare "$$python" $(ROWS)

bench-scale: bin/bench
	@set -f; bin/bench scale $(ROWS)

# Measures the intervals, the tests and the default split on fleets whose truth is known; see docs/method.md.
calibrate:
	@go run ./bench/calibrate

bin/bench: build
	go build -o $@ ./bench

include notebooks/notebooks.mk
