package eval

// Where a claim comes from. Only a paper's own claims count for or against it.
const (
	FromPaper = "paper"
	Extension = "extension" // ours, beyond what the paper says
	Control   = "control"   // a check of our own data or method
)

// An Outcome says how a claim fared.
type Outcome string

// The outcomes of a claim.
const (
	Holds         Outcome = "holds"
	Fails         Outcome = "fails"
	Undecided     Outcome = "undecided" // our figure misses the bound, but the evidence cannot tell it from one that does not
	PremiseNotMet Outcome = "premise not met"
	Untestable    Outcome = "cannot be tested"
	Undefined     Outcome = "undefined"
)

// InSimulation follows the outcome of a claim that was judged on simulated data.
const InSimulation = " in simulation"

// A Verdict is a claim about a result, with our figure for it. NaN stands for an undefined or absent number.
type Verdict struct {
	Text, Origin        string
	Section, Conditions string // where the paper makes the claim, and under which conditions
	Paper               string // the paper's figure
	Measure             string // what our figure is: a score, an error, a difference
	Value, Low, High    float64
	AtLeast, AtMost     float64
	Leaky               bool // it reads a score with units on both sides
	Simulated           bool
	Outcome             Outcome
	Reason              string // for the outcome, where it is not plain
}

// String returns the outcome, and says where it was reached in simulation.
func (v Verdict) String() string {
	if v.Simulated && v.Outcome != Untestable && v.Outcome != Undefined {
		return string(v.Outcome) + InSimulation
	}
	return string(v.Outcome)
}
