package lib

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// A source file that Identity leaves out could change a result and leave the cache stale.
func TestEverySourceCounts(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{"cmd", "figure", "nb", "report", "verify", "testdata"}, path.Base(name)) {
			return fs.SkipDir
		}
		computes := strings.Contains(name, "/") && (path.Ext(name) == ".go" || path.Ext(name) == ".s") && !strings.HasSuffix(name, "_test.go")
		if _, missing := fs.Stat(sources, name); computes && missing != nil {
			t.Errorf("%s is not embedded", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func ExampleIdentity() {
	fmt.Println(len(Identity()), "hex digits name this build's folder in the cache")
	// Output: 24 hex digits name this build's folder in the cache
}
