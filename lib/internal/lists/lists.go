// Package lists holds the small functions on slices that the standard library lacks.
package lists

import (
	"cmp"
	"slices"
)

// Pick returns the items of s at the given indices, or nil where s is nil.
func Pick[T any](s []T, indices []int) []T {
	if s == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for i, at := range indices {
		picked[i] = s[at]
	}
	return picked
}

// Gather groups the numbers 0 to n-1 by their key, in order of first appearance.
func Gather[K comparable](n int, key func(i int) K) [][]int {
	var groups [][]int
	place := map[K]int{}
	for i := range n {
		k := key(i)
		at, ok := place[k]
		if !ok {
			at, place[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], i)
	}
	return groups
}

// GroupBy groups the items that share a key, in order of first appearance.
func GroupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	for _, same := range Gather(len(items), func(i int) K { return key(items[i]) }) {
		groups = append(groups, Pick(items, same))
	}
	return groups
}

// Matrix returns rows of zeros that lie side by side in memory.
func Matrix(rows, columns int) [][]float64 {
	cells := make([]float64, rows*columns)
	m := make([][]float64, rows)
	for i := range m {
		m[i] = cells[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return m
}

// Argmax returns the index of the largest item of s. Ties go to the first.
func Argmax[T cmp.Ordered](s []T) int {
	best := 0
	for i, v := range s {
		if v > s[best] {
			best = i
		}
	}
	return best
}

// Map returns f of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// Filter returns the items that keep accepts.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Keys returns the keys of the items, once each, in order of first appearance.
func Keys[T any, K comparable](items []T, key func(T) K) []K {
	return Map(GroupBy(items, key), func(same []T) K { return key(same[0]) })
}

// Distinct returns the values of s, sorted, once each.
func Distinct[T cmp.Ordered](s []T) []T {
	s = slices.Compact(slices.Clone(s))
	slices.Sort(s)
	return slices.Compact(s)
}

// Count returns the numbers 0 to n-1.
func Count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Sum adds from left to right. The last bits of gonum's floats.Sum depend on alignment.
func Sum(x []float64) float64 {
	total := 0.0
	for _, v := range x {
		total += v
	}
	return total
}

// Mean returns [Sum] divided by the number of values.
func Mean(x []float64) float64 { return Sum(x) / float64(len(x)) }

// Column returns one column of a matrix.
func Column(rows [][]float64, at int) []float64 {
	return Map(rows, func(row []float64) float64 { return row[at] })
}
