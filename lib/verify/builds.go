package verify

import (
	"fmt"

	"github.com/faultlab-go/faultlab/lib"
)

// builds holds the [lib.Arithmetic] of the build that made some results, and of this one.
type builds struct {
	stored, here string
	trusted      bool // whether the user believes the stored name
}

func (b builds) String() string {
	return fmt.Sprintf("made with the arithmetic %s, and recomputed with %s", b.stored, b.here)
}

// mayRound reports whether the last digits of the results may differ.
func (b builds) mayRound() bool {
	if lib.Exact(b.stored) {
		return !lib.Exact(b.here)
	}
	return b.trusted
}

// advice says what to do about a difference that a build that fuses may have caused. It is empty if both builds are exact.
func (b builds) advice() string {
	const rebuild = "GOCOMPILEDEBUG=fmahash=qn, as `make install` does"
	switch {
	case !lib.Exact(b.here) && b.here != b.stored:
		return b.String() + "; this build fuses multiplications with additions, which can change predictions: " +
			"build it again with " + rebuild
	case lib.Exact(b.stored) || b.here == b.stored:
		return ""
	case !b.trusted:
		return b.String() + "; if you trust what run.json says, --tolerant allows for the different rounding"
	}
	return b.String() + "; the first of these fuses multiplications with additions, which can change predictions: " +
		"ask for results from a build with " + rebuild
}
