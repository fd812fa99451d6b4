package model

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/internal/vec"
	"github.com/faultlab-go/faultlab/lib/param"
)

// KNN gives a row the most frequent class of its K nearest training rows, by Euclidean distance between
// standardised features. Its scores are the fractions of the votes. If two rows are equally distant, the earlier
// one counts as nearer.
type KNN struct {
	K int `json:"k"` // where there are fewer training rows, all vote
}

// Defaults returns the values that are used for fields that are left zero.
func (KNN) Defaults() any { return KNN{K: 5} }

// Validate checks that K is positive.
func (k KNN) Validate() error {
	k = param.Filled(k)
	if k.K < 1 {
		return fmt.Errorf("k is %d; it must be at least 1", k.K)
	}
	return nil
}

// Fit stores the training rows.
func (k KNN) Fit(ctx context.Context, train Data, _ uint64) (Classifier, error) {
	k = param.Filled(k)
	if err := errors.Join(k.Validate(), train.Check(), ctx.Err()); err != nil {
		return nil, err
	}
	return newNeighbours(k.K, train), nil
}

// PredictGrid searches once, for the largest K.
func (KNN) PredictGrid(ctx context.Context, grid []Learner, train Data, _ uint64, test [][]float64) ([]Prediction, error) {
	points, err := gridPoints[KNN](grid, train, test)
	if err != nil {
		return nil, err
	}
	return newNeighbours(0, train).vote(ctx, points, test)
}

// Load restores a stored classifier.
func (KNN) Load(stored []byte, features, classes int) (Classifier, error) {
	m := new(neighbours)
	if err := json.Unmarshal(stored, m); err != nil {
		return nil, err
	}
	if m.K < 1 || m.Classes != classes || len(m.X) == 0 || len(m.X) != len(m.Y) {
		return nil, errors.New("the stored k-NN model is damaged")
	}
	if err := errors.Join(m.Scaler.Check(features), CheckRows(m.X, features), checkLabels(m.Y, classes)); err != nil {
		return nil, err
	}
	m.index()
	return m, nil
}

// neighbours is a fitted KNN. Its search is exact. It packs like rows into panels,
// and passes over each panel whose enclosing ball lies beyond the neighbours found so far.
type neighbours struct {
	K       int         `json:"k"`
	Classes int         `json:"classes"`
	Scaler  Scaler      `json:"scaler"`
	X       [][]float64 `json:"x"` // standardised
	Y       []int       `json:"y"`

	order   []int // the rows as the panels hold them
	panels  []vec.Panel
	centres []vec.Panel // of the panels' balls
	radii   []float64
}

func newNeighbours(k int, train Data) *neighbours {
	scaler := FitScaler(train.X)
	m := &neighbours{K: k, Classes: len(train.Classes), Scaler: scaler}
	m.X, m.Y = scaler.Apply(train.X), slices.Clone(train.Y)
	m.index()
	return m
}

func (m *neighbours) index() {
	m.order = lists.Count(len(m.X))
	// In many dimensions no cut does as well as the order of time, in which
	// consecutive windows are alike.
	if len(m.X[0]) <= 10 {
		m.cut(m.order, 0)
	}
	x := lists.Pick(m.X, m.order)
	m.panels = vec.Panels(x)
	m.radii = make([]float64, len(m.panels))
	centres := make([][]float64, len(m.panels))
	var squares [1]vec.Block
	for p, panel := range m.panels {
		rows := x[p*vec.Width : min((p+1)*vec.Width, len(x))]
		centres[p] = columnMeans(rows)
		panel.Distances(squares[:], centres[p])
		m.radii[p] = math.Sqrt(slices.Max(squares[0][:len(rows)]))
	}
	m.centres = vec.Panels(centres)
}

// cut arranges rows as the leaves of a k-d tree, a panel a leaf.
func (m *neighbours) cut(rows []int, depth int) {
	if len(rows) <= vec.Width {
		return
	}
	j := depth % len(m.X[0])
	keys := make([]uint64, 2*len(rows))
	for i, row := range rows {
		keys[i] = sortKey(m.X[row][j], row)
	}
	for i, key := range sortByHighHalf(keys[:len(rows)], keys[len(rows):], 0, math.MaxUint32) {
		rows[i] = int(uint32(key))
	}
	half := (len(rows)/vec.Width + 1) / 2 * vec.Width
	m.cut(rows[:half], depth+1)
	m.cut(rows[half:], depth+1)
}

func (m *neighbours) Predict(x [][]float64) (Prediction, error) {
	if err := CheckRows(x, len(m.Scaler.Mean)); err != nil {
		return Prediction{}, err
	}
	return only(m.vote(context.Background(), []KNN{{m.K}}, x))
}

// vote returns the prediction of each point of a grid.
func (m *neighbours) vote(ctx context.Context, grid []KNN, x [][]float64) ([]Prediction, error) {
	most, scores := 1, make([][][]float64, len(grid))
	for g, point := range grid {
		most, scores[g] = max(most, point.K), lists.Matrix(len(x), m.Classes)
	}
	s := newSearch(m, min(most, len(m.X)))
	for from := 0; from < len(x); from += searchBatch {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, nearest := range s.run(x[from:min(from+searchBatch, len(x))]) {
			for g, point := range grid {
				shares, voters := scores[g][from+i], nearest[:min(point.K, len(nearest))]
				for _, voter := range voters {
					shares[m.Y[voter.row]]++
				}
				for class := range shares {
					shares[class] /= float64(len(voters))
				}
			}
		}
	}
	return lists.Map(scores, FromScores), nil
}

// searchBatch is the number of rows that share each reading of a panel from memory.
const searchBatch = 32

type neighbour struct {
	square float64 // of the distance
	row    int
}

func (a neighbour) nearer(b neighbour) bool {
	return a.square < b.square || a.square == b.square && a.row < b.row
}

// A search is the workspace for finding the neighbours of a batch of rows.
type search struct {
	*neighbours
	rows     [][]float64   // standardised
	nearest  [][]neighbour // of each row, nearest first
	reach    []float64     // the distance to the last of nearest
	toCentre [][]vec.Block // squared, by panel of centres and row
	squares  []vec.Block
}

func newSearch(m *neighbours, k int) *search {
	s := &search{neighbours: m, rows: lists.Matrix(searchBatch, len(m.X[0])),
		reach: make([]float64, searchBatch), squares: make([]vec.Block, searchBatch)}
	for range searchBatch {
		s.nearest = append(s.nearest, make([]neighbour, k))
	}
	for range m.centres {
		s.toCentre = append(s.toCentre, make([]vec.Block, searchBatch))
	}
	return s
}

// run returns the neighbours of each row of x. They are valid until the next run.
func (s *search) run(x [][]float64) [][]neighbour {
	rows := s.rows[:len(x)]
	for i, row := range x {
		s.Scaler.Append(rows[i][:0], row)
		for j := range s.nearest[i] {
			s.nearest[i][j] = neighbour{math.Inf(1), len(s.X) - 1}
		}
	}
	for c, centres := range s.centres {
		centres.Distances(s.toCentre[c], rows...)
	}
	toCentre := func(i, p int) float64 { return s.toCentre[p/vec.Width][i][p%vec.Width] }

	// Starting from the nearest panel makes the reach short at once.
	var first [searchBatch]int
	for i, row := range rows {
		least := math.Inf(1)
		for p := range s.panels {
			if square := toCentre(i, p); square < least {
				first[i], least = p, square
			}
		}
		s.panels[first[i]].Distances(s.squares, row)
		s.admit(i, first[i], &s.squares[0])
	}
	const margin = 1 + 1e-9 // for rounding
	var who [searchBatch]int
	var near [searchBatch][]float64
	for p, panel := range s.panels {
		n := 0
		for i, row := range rows {
			if limit := s.reach[i] + s.radii[p]; toCentre(i, p) <= limit*limit*margin && p != first[i] {
				who[n], near[n] = i, row
				n++
			}
		}
		panel.Distances(s.squares, near[:n]...)
		for j, i := range who[:n] {
			s.admit(i, p, &s.squares[j])
		}
	}
	return s.nearest[:len(x)]
}

// admit adds the points of panel p that are near enough to the neighbours of row i.
func (s *search) admit(i, p int, squares *vec.Block) {
	nearest := s.nearest[i]
	last := len(nearest) - 1
	for mask := vec.Within(squares, nearest[last].square); mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask)
		if p*vec.Width+lane >= len(s.order) {
			break // the rest fill up the last panel
		}
		next := neighbour{squares[lane%vec.Width], s.order[p*vec.Width+lane]}
		if !next.nearer(nearest[last]) {
			continue
		}
		j := last
		for ; j > 0 && next.nearer(nearest[j-1]); j-- {
			nearest[j] = nearest[j-1]
		}
		nearest[j] = next
	}
	s.reach[i] = math.Sqrt(nearest[last].square)
}
