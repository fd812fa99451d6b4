// Package model provides the classifiers, and the interfaces that a new one must implement.
//
// The zero value of a learner has the same defaults as its kind has in a manifest. Each field that is left zero
// also takes its default. If zero is a valid setting, the field is a pointer.
package model

import (
	"context"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Data are the rows that a learner may see. It must not change them.
type Data struct {
	X       [][]float64 // one row per window; all values are finite
	Y       []int       // indices into Classes
	Units   []int       // the physical unit of each row, for learners that hold rows out themselves
	Classes []string    // sorted
	Columns []string    // the name of each feature
	// Target contains rows of the domain that will be tested, with no labels, if the split gives any. They are
	// never the test rows themselves. Only an [Adapter] gets them.
	Target [][]float64
}

// Subset returns the given rows of d. The rows of X are shared, not copied.
func (d Data) Subset(rows []int) Data {
	d.X, d.Y, d.Units = lists.Pick(d.X, rows), lists.Pick(d.Y, rows), lists.Pick(d.Units, rows)
	return d
}

// A Prediction contains a classifier's output for each row.
type Prediction struct {
	Class []int
	// Scores has one column per class; a higher score means more likely. It may be nil, and then AUROC is
	// undefined.
	Scores [][]float64
	// Measures are the model's own measurements for these rows, such as a map's quantisation error. They are
	// reported together with the metrics.
	Measures map[string]float64
	// Members contains the predictions of each member of a committee, or of each expert.
	Members []Member
}

// A Learner is a kind of model with its hyperparameters set. The same data and seed give the same classifier, bit
// for bit. Fit works on one goroutine, because folds run in parallel, and returns early when ctx is cancelled.
type Learner interface {
	Fit(ctx context.Context, train Data, seed uint64) (Classifier, error)
}

// A Classifier is a fitted model. Its prediction for a row depends on no other row.
type Classifier interface {
	Predict(x [][]float64) (Prediction, error)
}

// An Adapter is a Learner that may learn from [Data.Target] too.
type Adapter interface {
	// Adapts reports whether it does so with its present settings.
	Adapts() bool
}

// Adapts reports whether a learner needs [Data.Target].
func Adapts(l Learner) bool {
	a, ok := l.(Adapter)
	return ok && a.Adapts()
}

// A GridLearner shares work between the points of a grid.
type GridLearner interface {
	// PredictGrid returns what each learner in grid, all of the receiver's type,
	// predicts for test after fitting to train.
	PredictGrid(ctx context.Context, grid []Learner, train Data, seed uint64, test [][]float64) ([]Prediction, error)
}

// A Loader is a Learner whose classifiers can be stored: Load restores exactly the classifier that encoding/json
// wrote, and rejects one that does not match the given numbers of features and classes.
type Loader interface {
	Load(stored []byte, features, classes int) (Classifier, error)
}

// Kinds returns this package's models by the names that manifests use.
func Kinds() map[string]param.Kind[Learner] {
	return map[string]param.Kind[Learner]{
		"detector":  param.KindOf[Learner](Detector{}),
		"knn":       param.KindOf[Learner](KNN{}),
		"svm":       param.KindOf[Learner](SVM{}),
		"forest":    param.KindOf[Learner](Forest{}),
		"rbf":       param.KindOf[Learner](RBF{}),
		"lvq":       param.KindOf[Learner](LVQ{}),
		"som":       param.KindOf[Learner](SOM{}),
		"rocket":    param.KindOf[Learner](Rocket{}),
		"envelope":  param.KindOf[Learner](Envelope{}),
		"diagnoser": param.KindOf[Learner](Diagnoser{}),
	}
}
