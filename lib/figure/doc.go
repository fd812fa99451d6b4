// Package figure draws publication-quality figures, and shows them and small tables in a GoNB notebook. It does not
// depend on studies.
//
// A figure is made by [New] and filled by chained calls, one per series:
//
//	figure.New("Spectrum", "Hz", "g").Line("inner", hz, amplitude).Mark("BPFI", 162).Show()
//
// Series that share a name share a colour and an entry in the legend, which is above the data; an empty name has no
// entry. The first eight colours are Okabe and Ito's, which colour-blind readers can distinguish, and points differ
// in shape too. A value that is not finite is not drawn. A plot that cannot be drawn shows the reason instead: see
// [Figure.Err]. The same calls give the same bytes.
package figure
