//go:build !(goexperiment.simd && amd64)

package vec

// Without vector instructions, the kernels do none of the work.

var wide = false

func totalWide(*totalLanes, []float64) int                                    { return 0 }
func powersWide(*[3]lanes, []float64, float64) int                            { return 0 }
func insideWide(_ []float64, _, _ float64) int                                { return 0 }
func signedStepsWide(*[16]float64, *uint64, []float64) int                    { return 0 }
func filterPairWide(_, _, _, _, _ []float64) int                              { return 0 }
func radix4Wide(_, _ []complex128, _ [][3]complex128, _ int) int              { return 0 }
func untangleWide(_, _, _ []complex128) int                                   { return 0 }
func largestStepWide(x []float64, _ float64) (from, to int)                   { return 0, len(x) - 1 }
func magnitudesWide([]float64, []complex128) int                              { return 0 }
func addDistancesWide(*Block, Panel, []float64, bool)                         {}
func addDotsWide(*Block, Panel, []float64) int                                { return 0 }
func withinWide(*Block, float64) uint32                                       { return 0 }
func narrowWide([]float32, []Block) int                                       { return 0 }
func combineWide(*Block, []float32, []int, []float64) int                     { return 0 }
func gaussianWide(_, _ []float32, _ float32) int                              { return 0 }
func descendWide(_ *Best, _ int, _, _, _, _, _ []float32, _ float32) int      { return 0 }
func partnerWide(_ *Best, _ int, _, _, _ []float32, _ float32) (int, float32) { return 0, 0 }
