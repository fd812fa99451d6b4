// Calibrate measures faultlab's intervals, tests and default split on simulated fleets whose truth
// is known. It prints the Markdown tables that docs/method.md summarises. Run it through make calibrate.
//
// The rows of a fleet are Gaussian: the centre of a class, plus the offset of a unit, plus noise.
// The learners are the nearest centroid and 3-NN. The truth is the score on over 1,200 new units
// of a model that was trained on the whole fleet.
//
// The first table is for balanced accuracy. Each row pools six kinds of fleet, which have 2 to 10 classes;
// equal units, unequal units or units that contain every class; offsets with 10% to 90% of the variance;
// and 1 or 10 rounds. Each kind has 160 studies with the default folds (80 with 60 units, and 40 with 200).
//
// "False" is how often a test gives p < 0.05 when there is nothing to find: for a model that sees only noise
// against chance, or for two equally good models. "Power" is how often it does so for a model that sees
// the signal, against chance or against a model that sees only noise.
//
// The second table summarises the same rows for each metric, and for the difference between two models.
// The third gives the false positives by the number of rounds, and those of the corrected t-test.
//
// The flag -each prints a row for each kind of fleet. The flags -seed and -studies give other fleets, or more.
package main
