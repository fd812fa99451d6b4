package report

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/tasktest"
	"github.com/faultlab-go/faultlab/lib/model"
)

func TestPaperTableMarksWhatIsSignificant(t *testing.T) {
	r, err := eval.Compare(t.Context(), tasktest.Fleet([]int{8, 8}, 2, 0), nil, model.KNN{K: 1}, model.KNN{K: 999})
	succeed(t, err)
	rows := Of(r).PaperTable().Rows
	if !strings.HasPrefix(rows[0][1], "1.000 (0.") || !strings.HasSuffix(rows[0][1], "1.00)*") || !strings.HasSuffix(rows[1][1], ")†") {
		t.Errorf("got %q", rows)
	}
}

func TestTransferTableSaysWhetherUnitsAreNew(t *testing.T) {
	splits := eval.Splitters(append(eval.Transfer("load", 0, 1), eval.Transfer("size", "00", "01", "02")...))
	r, err := eval.Compare(t.Context(), tasktest.Fleet([]int{3, 3}, 2, 0), splits, model.KNN{K: 1})
	succeed(t, err)
	dir := filepath.Join(t.TempDir(), "study")
	succeed(t, Write(r, dir))
	v, err := Open(dir)
	succeed(t, err)
	got := fmt.Sprint(v.TransferTable("by-load", "knn").Rows, v.TransferTable("by-size", "knn").Rows[1])
	if want := "[[0  1.000 (leaky)] [1 1.000 (leaky) ]] [01 1.000 (new units)  1.000 (new units)]"; got != want {
		t.Errorf("got %s", got)
	}
}

// Two standardised features with correlation r have the variances 1 + r and 1 - r along their components.
func TestComponents(t *testing.T) {
	x, y, shares := components([][]float64{{1, 10}, {2, 30}, {3, 20}, {4, 40}}) // r is 0.8
	if math.Abs(shares[0]-0.9)+math.Abs(shares[1]-0.1)+math.Abs(math.Abs(x[0])-3/math.Sqrt(2.5))+math.Abs(y[0]) > 1e-12 {
		t.Errorf("got %v, %v and the shares %v", x, y, shares)
	}
}
