package eval

// Where a claim comes from. Only a paper's own claims count for or against it.
const (
	FromPaper = "paper"
	Extension = "extension" // ours, beyond what the paper says
	Control   = "control"   // a check of our own data or method
)

// An Outcome is the result of checking a claim.
type Outcome string

// The outcomes of a claim.
const (
	Holds         Outcome = "holds"
	Fails         Outcome = "fails"
	Undecided     Outcome = "undecided" // our value misses the bound, but the evidence is too weak to reject the claim
	PremiseNotMet Outcome = "premise not met"
	Untestable    Outcome = "cannot be tested"
	Undefined     Outcome = "undefined"
)

// InSimulation follows the outcome of a claim that was judged on simulated data.
const InSimulation = " in simulation"

// A Verdict is a claim about a result, with our value for it. NaN means an undefined or absent number.
type Verdict struct {
	Text, Origin        string
	Section, Conditions string // where the paper makes the claim, and under which conditions
	Paper               string // the paper's value
	Measure             string // what our value is: a score, an error or a difference
	Value, Low, High    float64
	AtLeast, AtMost     float64
	Leaky               bool // it uses a leaky score
	Simulated           bool
	Outcome             Outcome
	Reason              string // for the outcome, if it is not obvious
}

// String returns the outcome, and says if it is from simulated data.
func (v Verdict) String() string {
	if v.Simulated && v.Outcome != Untestable && v.Outcome != Undefined {
		return string(v.Outcome) + InSimulation
	}
	return string(v.Outcome)
}
