# The Go settings of the kernel and its tools, given the checkout's path in $root.
GOTOOLCHAIN=go$(sed -n 's/^go \([0-9.]*\).*/\1/p' "$root/go.mod")
export GOTOOLCHAIN GOEXPERIMENT=simd GOCOMPILEDEBUG=fmahash=qn PATH="$root/.tools/bin:$PATH"
