//go:build !(goexperiment.simd && amd64)

package vec

func centreWide([]float32, [][]float32) (int, float32)         { return 0, 0 }
func addToWide(_, _ []float32) int                             { return 0 }
func roundGapsWide(_ []int16, _, _ []float32, _ float32) int   { return 0 }
func countAboveWide(_ []int32, _, _, _, _ []int16) bool        { return false }
func addProductsWide(_ [][]float64, _, _ [][]int16) (int, int) { return 0, 0 }
