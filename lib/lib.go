// Package lib identifies this build of faultlab, so that finished work is reused only by the code that made it. The
// library itself is in the packages below; start with packages task and eval.
package lib

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"
)

// The packages that compute. Those that only present results are left out.
//
//go:embed audit/*.go monitor/*.go task/*.go trained/*.go work/*.go
//go:embed bearing/*.go dataset/*.go dataset/*/*.go dataset/*/*/*.go dsp/*.go eval/*.go eval/internal/infer/*.go experiment/*.go feature/*.go
//go:embed internal/*/*.go model/*.go model/*/*.go model/*/*/*/*.go model/*/*/*/*.s paper/*/*.go param/*.go sim/*.go wavelet/*.go
var sources embed.FS

// The modules that those packages compute with. A program's other modules must
// not count, since each notebook cell links its own choice of them.
var modules = []string{
	"codeberg.org/sbinet/npyio", "github.com/gomlx/compute", "github.com/gomlx/gomlx",
	"golang.org/x/image", "golang.org/x/text", "gonum.org/v1/gonum",
}

// Identity returns a hash of the library's sources, the versions of its
// dependencies, the toolchain and the [Arithmetic].
func Identity() string { return identity() }

var identity = sync.OnceValue(func() string {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.Version(), runtime.GOOS, Arithmetic())
	for _, m := range build().Deps {
		if slices.Contains(modules, m.Path) {
			fmt.Fprintln(hash, m.Path, m.Version, m.Replace)
		}
	}
	_ = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, _ error) error { // embedded files always open
		if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			text, _ := sources.ReadFile(name)
			fmt.Fprintf(hash, "%s %x\n", name, sha256.Sum256(text))
		}
		return nil
	})
	return fmt.Sprintf("%.12x", hash.Sum(nil))
})

// Arithmetic names how this build rounds, such as "amd64/v1+fma" or "arm64/v8.0+unfused".
// All builds for which [Exact] is true give the same bytes.
func Arithmetic() string {
	name := runtime.GOARCH
	for _, s := range build().Settings {
		if s.Key == "GO"+strings.ToUpper(runtime.GOARCH) {
			name += "/" + s.Value
		}
	}
	if cpu.X86.HasAVX && cpu.X86.HasFMA {
		name += "+fma"
	}
	if name != referenceArithmetic && !fuses(1+0x1p-30, 1-0x1p-30, -1) {
		name += unfused
	}
	return name
}

const (
	referenceArithmetic = "amd64/v1+fma" // of x86-64 with AVX2; the compiler fuses nothing for GOAMD64=v1
	unfused             = "+unfused"
)

// Exact reports whether an [Arithmetic] rounds every product before it adds to it. On arm64
// and from GOAMD64=v3, that needs a build with GOCOMPILEDEBUG=fmahash=qn.
func Exact(arithmetic string) bool {
	return arithmetic == referenceArithmetic || strings.HasSuffix(arithmetic, unfused)
}

// fuses reports whether the compiler skipped the rounding of x*y. It must not be inlined,
// or the compiler would compute it from the constants.
//
//go:noinline
func fuses(x, y, z float64) bool { return x*y+z != 0 }

func build() *debug.BuildInfo {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info
	}
	return &debug.BuildInfo{}
}

// CacheDir returns the folder of downloads and finished work: FAULTLAB_CACHE, or
// a folder in the user's cache folder or, with no home, in the working folder.
func CacheDir() string {
	if dir := os.Getenv("FAULTLAB_CACHE"); dir != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "faultlab")
	}
	return ".faultlab-cache"
}
