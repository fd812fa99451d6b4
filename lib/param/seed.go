package param

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// Seed derives a seed from a parent seed and from names or numbers that describe its purpose. It depends on nothing
// else, so work may be done in any order.
func Seed(parent uint64, purpose ...any) uint64 {
	text := binary.LittleEndian.AppendUint64(nil, parent)
	for _, p := range purpose {
		text = fmt.Appendf(text, "%v\x00", p)
	}
	sum := sha256.Sum256(text)
	return binary.LittleEndian.Uint64(sum[:])
}

// Rand returns the random stream of Seed(parent, purpose...).
func Rand(parent uint64, purpose ...any) *rand.Rand {
	return rand.New(rand.NewPCG(Seed(parent, purpose...), parent))
}
