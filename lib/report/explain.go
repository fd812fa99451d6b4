package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/figure"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/model"
	"github.com/faultlab-go/faultlab/lib/task"
)

// MapFigure draws a task's rows on the first two principal components of their standardised features. It colours
// them by each of the columns in turn or, by default, by class and by unit. If the clusters match the units, a
// model can learn the units. If there are many rows, it draws an evenly spaced sample. It only describes the data:
// no model is fitted to it.
func MapFigure(t *task.Task, columns ...string) *figure.Figure {
	const mostRows, mostValues = 2000, 1 << 19
	if t.Len() < 3 || len(t.Columns()) < 2 {
		return figure.New("", "", "").Fail(cmp.Or(t.Err(), errors.New("a map needs at least three rows and "+
			"two features")))
	}
	kept := min(t.Len(), mostRows, max(100, mostValues/len(t.Columns())))
	t = t.Pick(lists.Map(lists.Count(kept), func(i int) int { return i * t.Len() / kept })...)
	x, y, shares := components(t.X())
	axis := func(i int) string { return fmt.Sprintf("component %d (%.0f%% of the variance)", i+1, 100*shares[i]) }
	if len(columns) == 0 {
		columns = []string{t.Spec().Label, t.Spec().Unit}
	}
	return figure.Panels("", 1, columns, func(column string) *figure.Figure {
		labels, err := t.Values(column)
		if err != nil {
			return figure.New("", "", "").Fail(err)
		}
		return figure.New("By "+column, axis(0), axis(1)).ScatterBy(labels, x, y)
	}).Size(7, 4*float64(len(columns))).Note(Note(t))
}

// components returns the rows' places on the first two principal components, and each one's share of the variance.
func components(rows [][]float64) (x, y []float64, shares [2]float64) {
	z := mat.NewDense(len(rows), len(rows[0]), slices.Concat(model.FitScaler(rows).Apply(rows)...))
	var svd mat.SVD
	var u mat.Dense
	svd.Factorize(z, mat.SVDThinU) // which fails only for values that are not finite
	svd.UTo(&u)
	singular := svd.Values(nil)
	total := lists.Sum(lists.Map(singular, func(s float64) float64 { return s * s }))
	place := func(i int) []float64 {
		shares[i] = singular[i] * singular[i] / total
		return lists.Map(mat.Col(nil, i, &u), func(v float64) float64 { return v * singular[i] })
	}
	x, y = place(0), place(1)
	return x, y, shares
}

// ImportanceFigure draws the largest of the importances that [eval.Job.Importances] found on a split.
func ImportanceFigure(p *eval.Plan, model string, found []eval.Importance) *figure.Figure {
	const most = 15
	found = found[:min(len(found), most)]
	var names []string
	var values, low, high []float64
	for _, i := range found {
		names, values = append(names, i.Feature), append(values, i.Value)
		low, high = append(low, i.Low), append(high, i.High)
	}
	return figure.New(fmt.Sprintf("Permutation importance for %s on %s",
		model, p.Name), "", "decrease in "+prose(p.Headline)+" when the feature is shuffled").
		Dots("", names, values, low, high).Level("no decrease", 0).Sideways().Size(7, 1.5+0.22*float64(len(names))).
		Note(strings.TrimSpace(Note(p.Task) + " The lines are 95% confidence intervals over the test units."))
}
