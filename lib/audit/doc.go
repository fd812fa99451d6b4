// Package audit looks for leaks between the training and test rows of a fold, and for confounds: things
// other than the fault that could reveal the class. Package eval runs it before every study.
// docs/method.md lists the checks, their effects and what they miss. Their rules follow.
//
// # Values that reveal the class
//
// Each recording is given the most common class among the recordings of other units that have
// the same value, or the nearest number. The value reveals the class if this separates some
// classes from the rest with a balanced accuracy of at least 0.9. The mean and the RMS of a
// channel count once per unit and class.
//
// Measured numbers count only in two cases: wide gaps separate them, or the classes have at least
// three of them and at most 1 of 200 shuffles scores as well. Empty cells are ignored. So are
// columns that differ in most rows, unless they are operating conditions.
//
// # Names
//
// A column that repeats the label looks the same as a day on which all the faulty units were
// recorded. So the name of the column decides; names.go and package naming list the words. If a column that no model
// reads reveals the class, the finding is:
//
//   - a confound, for an operating condition (rpm, speed, load, torque, temperature);
//   - a confound, for a circumstance of the recording (day, session, sensor, rig);
//   - none, for a description of the fault (severity, size, state, code);
//   - for any other name, a warning if the column only repeats the label, and otherwise a confound.
//
// A channel is an operating condition if it has such a name, and its standard deviation within a
// recording is less than the range of its means. A channel of any name is one if that deviation
// is below a tenth of the range, and another channel vibrates around zero.
//
// # False units
//
// The audit removes from each unit's name its value in any column of an operating condition. It also
// removes numbers next to words such as rpm or HP, and numbers from 300 to 6,000 that occur in several
// classes, unless they count upward or a column such as size explains them. Names that are then equal
// are one unit. Bearings that are named by the size of their fault remain separate units.
//
// # Nested classes
//
// The setting must be visible in the features of the first model by name. That is, it explains over
// half of some feature's variance between the units of a class, at p < 0.005 after Bonferroni's
// correction. An operating condition needs no such evidence from 50% of the test rows. A description of
// the fault is not a setting. Neither is a column of another name that only subdivides a second
// column, as run numbers do.
//
// # Copies
//
// Each of the four searches takes about as long as sorting the recordings.
//
//   - Rescaled, shifted, inverted or shortened: all channels agree to 1% (for clean tones, to a
//     tenth of their noise), or their first 4,096 samples do.
//   - An excerpt: two recordings share about 1,000 noisy samples anywhere, in any one channel that
//     does not repeat itself.
//   - Resampled, filtered or with added noise, under another unit: the spectra of the first 512 to
//     4,096 samples, at the study's rate, rise and fall together at 224 of 256 consecutive
//     frequencies, in a band that is not periodic.
//   - Rows of a feature table: they are equal, and have 8 different values, or 3 values of at least
//     five digits.
//
// If more than four recordings share a signal in only some of their channels, it is assumed to
// be a signal that drives the rig.
//
// # Nearness
//
// Nearness is the median, over the test rows, of the distance to the nearest training row of another unit,
// divided by the distance to the nearest training row of any unit. It uses the first fold, the
// standardised features of the first model by name, and at most 200 test rows, 20,000 training rows
// and 64 features.
//
// # Measurements
//
// A simulated fleet has 2 to 4 classes of 3 to 6 units, a vibration channel and a speed channel.
// This command counts how many of 100 such fleets are stopped or marked:
//
//	go test ./lib/audit -run SeededFleets -v -fleets 100
//
//	100  one copy under another unit: resampled to 48 or 5 kHz, low-passed
//	     at 1 kHz, or with 3% or 10% noise (100 in each case)
//	100  a speed channel that reveals the class, named rpm or ch2
//	100  units that are the label and a load, a speed or a power
//	 96  classes nested in a setting that shifts the signals
//	  2  clean, with two columns that repeat the label, a random speed per unit, and a shuffle
//	  1  clean, with classes nested in a setting that has no effect
//	  0  clean, with units named by fault size or serial number
//
// Each recording of the public bearing sets was altered at its own rate: with noise, with a low-pass filter at
// 1/12 of the rate, and by resampling to a quarter of the rate. The table counts the copies that were found.
// No pair of unaltered recordings was reported as a copy.
//
//	set             recordings  3% noise  10% noise  low-pass  resampled
//	cwru-drive-end          64        62         43        64         60
//	mfpt                     8         8          8         8          7
//	hit                     21        18         18        20         12
//	uestc                   16        14         13        15          9
//	ims                    200       200        200       200        200
//	femto                  136       132        126       133        119
//
// No study in experiments/ is stopped, marked as confounded or found to have false units. Their audits fail only
// for real reasons: classes with one unit, only leaky splits, the day on which the faulty actuators were
// recorded, and two identical thermal images. With accumulator as the label of the hydraulic set and its runs
// as the units, 69% of the test rows are nested in cooler, and the score is marked.
//
// The search for altered copies takes about 0.07 ms of CPU time per channel of a recording. Comparing 1,000,
// 10,000 and 100,000 recordings takes 0.008, 0.10 and 1.3 s of CPU time on one x86-64 core.
package audit
