// Package figure draws figures fit for a paper, and shows them and small tables
// in a GoNB notebook. It knows nothing of studies.
//
// A figure is made by [New] and filled by chained calls, one per series:
//
//	figure.New("Spectrum", "Hz", "g").Line("inner", hz, amplitude).Mark("BPFI", 162).Show()
//
// Series that share a name share a colour and an entry in the legend, which
// stands above the data; an empty name has no entry. The first eight colours are
// Okabe and Ito's, which the colour-blind can tell apart, and points differ in shape too.
// A value that is not finite is left out. A plot that cannot be drawn shows the
// reason instead: see [Figure.Err]. The same calls give the same bytes.
package figure
