// Package tiboni simulates the pneumatic bench of Tiboni and Remino (2024): a double-acting cylinder
// at 4 bar makes two cycles in a test of 3 s. Its faults are loose mounting screws and leaks of 1 mm.
//
// The paper gives the diameter, the pressure, the holes, the rates and two spectral peaks (13 and about 39 Hz).
// Every other value is an assumption, chosen so that the signals match its sections 2.4 and 2.5.
//
// # Model
//
// The equations are integrated at 16 kHz.
//
//   - The cylinder has a 50 mm bore, a 20 mm rod, a 100 mm stroke and a moving mass of 3 kg. Its chambers are
//     polytropic (n = 1.2). The valve switches every 0.7 s, with a jitter of 10 ms.
//   - The flow follows ISO 6358, with a critical ratio of 0.35. The conductance in dm³/(s bar) is 0.3 for the
//     supply line, 1.2 for each vent and 0.128 for a leak. The supply line limits the speed, so a leak slows
//     the piston and softens its impacts. Turbulence shakes the body.
//   - The piston has static, Coulomb (60 N), viscous (200 N·s/m) and rough friction. Its end stops are
//     elastic, with Hunt-Crossley loss.
//   - The frame is an upright plate, with modes at 13 Hz (vertical), 39 Hz (at right angles to the plate)
//     and 60 Hz (along the rod).
//   - The body weighs 2 kg and stands on two feet. A loose foot can lift by 0.2 mm against the 15 N of a
//     washer, and rattles. If both feet are loose, the body can also slide.
//
// # Sensors
//
// Mr measures along the rod, and Mb on the body at right angles to the frame. Both have an anti-alias filter.
// Az is the Arduino's axis in the direction of Mb, and Axyz is the length of its vector, including gravity.
// Each axis of the Arduino has a lag of 211 Hz, 0.02 g of noise, steps of 0.01 g and a range of 4 g, and it
// aliases. Its vertical axis also gets 30% of the motion at right angles to the frame. The gauge pressures
// have steps of 0.005 bar, and the position has steps of 0.1 mm.
//
// # Variation
//
// The log-normal spreads, in percent, are:
//
//	                            cylinder  session  test
//	supply pressure             0         2        0.5
//	Coulomb friction            20        5        3
//	viscous friction            20        5        2
//	supply line and vents       8         1        0
//	leak                        5         5        0
//	stiffness of the end stops  15        3        0
//	stiffness of the feet       15        5        0
//	frame frequencies           8         0.5      0
//	frame damping               20        5        0
//	moving mass                 3         0        0
//	misalignment                30        10       0
//	position of the sensor      10        0        0
//	play of a loose screw       0         30       3
//	gain of an accelerometer    3         0.5      0
//	gain of a pressure sensor   1         0.1      0
//
// # Agreement with the paper
//
// signals_test.go tests these statements of the paper, with no variation. All hold, with the exceptions in brackets.
//
//   - High frequencies matter on the body, and not on the rod.
//   - Loose screws raise the body's high frequencies, and those near 20 Hz.
//   - Leaks lower the rod's RMS and the whole spectrum, and two leaks lower them most.
//     (They do so by 1 to 2 dB, but not on the rod above 500 Hz.)
//   - The Arduino's spectra are highest with all screws loose, and lowest with two leaks.
//   - Axyz has a peak at 13 Hz, except with all screws loose. (The peak is weak with one loose end.)
//   - A peak near 39 Hz is strong in Az, and weaker in Axyz. (Loose screws hide it in Axyz.)
//   - Az has the intensity of Mb, and varies more between tests. (Az measures only half of a rattle.)
//   - Leaks skew the rod's signal, and loose screws skew the body's. The kurtosis is far above 3.
package tiboni
