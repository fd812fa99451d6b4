package gascon

// A defect is what one case does to the counter's signals.
type defect struct {
	// These are sized by the paper's Tables 4 to 8. It measures the shifts and
	// explains few of them, so they are given here and not derived.
	current    float64    // mA more in the transport motor
	moreSlip   float64    // of a note on the belt, which lengthens T_IR11
	height     [2]float64 // µm more at each doubles sensor
	relief     [2]float64 // share by which each wheel follows a note's relief more
	dip        [2]float64 // µm by which each wheel dips once per turn; below 0 it jumps
	millivolts [2]float64 // more on Vint and Vaux
	energy     [2]float64 // share by which the tone in each band of the sound is louder

	// These follow from the mechanism, and are too weak to earn a grade.
	turn, uneven float64 // the belt's travel in a turn of the faulty part, and its mA of ripple
	dentTurn     float64 // that travel for the axle of a dented bearing
}

// defects holds the faults of the paper's Table 2. Normal operation has none.
var defects = map[string]defect{
	"1A": {current: 42, height: [2]float64{-20, -11}, relief: [2]float64{0, -0.28}, turn: axle2Turn, uneven: 5},
	"1B": {height: [2]float64{-20, -20}, relief: [2]float64{0, -0.28}, turn: axle2Turn, uneven: 12},
	"2A": {current: -25, moreSlip: 0.0043, height: [2]float64{10, 10}, turn: axle4Turn, uneven: 4},
	"2B": {current: -25, moreSlip: 0.0043, height: [2]float64{0, 8.5}, turn: axle4Turn, uneven: 10},
	"3A": {current: -19, height: [2]float64{10, 12.5}, dentTurn: axle2Turn},
	"3B": {height: [2]float64{20, 20}, millivolts: [2]float64{0, 1.5}, dentTurn: axle3Turn},
	"4A": {current: -42, height: [2]float64{20, 20}},
	"4B": {current: -42, height: [2]float64{10, 10}, energy: [2]float64{-0.2, -0.15}},
	"5A": {
		current: -54, height: [2]float64{48, 36}, relief: [2]float64{0.25, 0},
		millivolts: [2]float64{1, 0}, energy: [2]float64{0, -0.19},
	},
	"5B": {current: -26, height: [2]float64{18, -20}, relief: [2]float64{0, 0.8}, dip: [2]float64{70, 0}},
	"5C": {
		current: -36, height: [2]float64{36, -20}, relief: [2]float64{0, 0.8}, dip: [2]float64{140, 22},
		millivolts: [2]float64{4, 0},
	},
	"6A": {
		current: -42, height: [2]float64{12.5, 12.5}, millivolts: [2]float64{3.7, 0}, energy: [2]float64{-0.17, -0.15},
		turn: pulleyTurn, uneven: 10,
	},
	"6B": {
		current: -42, height: [2]float64{20, 20}, relief: [2]float64{0.25, 0}, dip: [2]float64{0, -29},
		energy: [2]float64{0, -0.15}, turn: beltTurn, uneven: 10,
	},
}
