package figure_test

import (
	"fmt"

	"github.com/faultlab-go/faultlab/lib/figure"
)

// Made-up scores with their intervals, ready to be saved for a paper.
func Example() {
	splits := []string{"shuffled", "by bearing"}
	f := figure.New("Two ways to split", "", "balanced accuracy").
		Dots("k-NN", splits, []float64{0.99, 0.45}, []float64{0.98, 0.25}, []float64{1, 0.65}).
		Level("chance", 1.0/3).YRange(0, 1).Sideways()
	fmt.Printf("%s\n", f.SVG()[:4])
	// Output: <svg
}

func ExampleTable_LaTeX() {
	fmt.Print(figure.NewTable("split", "share in %").Row("by_load", 66.7).LaTeX())
	// Output:
	// % Needs \usepackage{booktabs,graphicx}
	// \providecommand{\resizebox}[3]{#3}%
	// \noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
	// \begin{tabular}{ll}
	// \toprule
	// split & share in \% \\
	// \midrule
	// by\_load & 66.7 \\
	// \bottomrule
	// \end{tabular}}
}

func ExampleTable() {
	figure.NewTable("split", "score").Row("by_load", 2.0/3).Show()
	// Output:
	// | split | score |
	// |:--|:--|
	// | by\_load | 0.667 |
}
