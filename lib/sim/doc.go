// Package sim simulates machines, so that every study runs with no download.
// Scores on simulated data show only how a method performs in simulation.
//
// The zero value of a simulator has the same defaults as its kind has in a manifest. Each field that
// is left zero also takes its default. If zero is a valid setting, the field is a pointer.
//
// # The model of Bearings
//
// A housing has modes near 0.7, 1.6, 2.9, 4.2, 8, 15 and 27 kHz, with 4% damping. Modes above 0.45 of the
// sampling rate are omitted. Frequency, damping, weight, gain and sensor noise are log-normal between units.
//
// A healthy machine has rolling noise that passes through the modes, tones at 1, 2, 3 and about 37 times
// the shaft speed, a hum at 100 Hz, and a rub once per revolution. Its true speed differs from the
// catalog's by about 0.1%.
//
// A fault adds impacts at its order, which pass through the modes and grow as size^0.7. The cage lags by 0 to 1%,
// and each interval varies by 0.5%. An inner fault passes through the load zone once per shaft
// revolution, and a ball fault once per cage revolution. A ball's defect meets the two races in turn,
// and drifts on and off the track.
package sim
