package gascon

import "strings"

// A Graded is an indicator with its grade, in the letters of the
// paper's Table 3, for each fault of [Cases] against normal operation.
type Graded struct {
	Indicator string // as [Board] names it
	Grades    []string
}

// Table4 returns the paper's Table 4. The table lists the standard deviation, skewness or kurtosis of a doubles
// sensor only where it has a grade; the other entries are "=" here.
func Table4() []Graded {
	row := func(indicator, grades string) Graded { return Graded{indicator, strings.Fields(grades)} }
	return []Graded{
		//                        1A  1B  2A  2B  3A  3B  4A  4B  5A  5B  5C  6A  6B
		row("I_trans.mean", "     SSS =   II  II  I   =   III III III II  III III III"),
		row("I_feed.mean", "      =   =   =   =   =   =   =   =   =   =   =   =   ="),
		row("T_IR11", "           =   =   S   S   =   =   =   =   =   =   =   =   ="),
		row("T_IR31", "           =   =   =   =   =   =   =   =   =   =   =   =   ="),
		row("T_IR33", "           =   =   =   =   =   =   =   =   =   =   =   =   ="),
		row("N_pul_trans.mean", " =   =   =   =   =   =   =   =   =   =   =   =   ="),
		row("N_pul_feed.mean", "  =   =   =   =   =   =   =   =   =   =   =   =   ="),
		row("Doubles1.mean", "    III III S   =   S   SSS SSS S   SSS SSS SSS SS  SSS"),
		row("Doubles1.std", "     =   =   =   =   =   =   =   =   S   SSS SSS =   S"),
		row("Doubles1.skewness", "=   =   =   =   =   =   =   =   =   III III =   ="),
		row("Doubles1.kurtosis", "=   =   =   =   =   =   =   =   =   SSS SSS =   ="),
		row("Doubles2.mean", "    I   III S   LS  SS  SSS SSS S   SSS III III SS  SSS"),
		row("Doubles2.std", "     II  II  =   =   =   =   =   =   =   SSS SSS =   SSS"),
		row("Doubles2.skewness", "=   =   =   =   =   =   =   =   =   =   I   =   SS"),
		row("Vint.mean", "        =   =   =   =   =   =   =   =   =   =   LS  LS  ="),
		row("Vaux.mean", "        =   =   =   =   =   S   =   =   =   =   =   =   ="),
		row("Mic.band1", "        =   =   =   =   =   =   =   I   =   =   =   LI  ="),
		row("Mic.band2", "        =   =   =   =   =   =   =   I   II  =   =   I   I"),
	}
}
