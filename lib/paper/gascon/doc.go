// Package gascon provides the banknote counter of Gascón et al. (2022), and the gates of its board.
//
// The paper gives the variables, the cases, the bundles, the 610 ms between notes and the grades.
// Every other value is an assumption.
//
// # Model
//
// Notes pass long edge first at 1 m/s. In 16 bundles, each denomination passes in each orientation.
//
//   - IR1a, IR2, IR1b, IR3a and IR3b are 1 where a note covers the path at 0, 60, 300, 340 and 380 mm.
//   - A motor's current is the friction, which falls as the machine warms, plus the drag of each note
//     and the ripple of the turning parts.
//   - The encoder intervals have two modes, because the speed loop swings between two steps.
//   - The sound has belt teeth at 500 Hz, motor whine at 1,313 Hz, and cabinet modes near 520 and 1,400 Hz.
//   - The doubles sensors measure the height of the wheels at IR2: paper, hologram and raised print.
//   - The voltages drop with the load, and the temperature rises during a session.
//
// # Faults
//
// The paper measures what each fault does to the signals (Tables 4 to 8), but explains few of these shifts.
// So we do not derive them from a mechanism. Each is sized to give the paper's grade against our assumed variation
// between bundles. No score was used. defects.go lists the shifts of these cases:
//
//	1A, 1B  axle 2 off centre by 0.2 and 0.5 mm
//	2A, 2B  axle 4 off centre by 0.2 and 0.5 mm
//	3A, 3B  a dented bearing on axle 2 and on axle 3
//	4A, 4B  a loose spring at the feeder and at the safe
//	5A      a perforated doubles wheel
//	5B, 5C  the outer wheel off centre by 0.04 and 0.08 mm
//	6A      a deteriorated 32-tooth pulley
//	6B      a worn belt and exit pulley
//
// # Variation
//
// The log-normal spreads, in percent, are:
//
//	                                     machines  bundles
//	belt speed                           1         0.1
//	friction                             8         0.8
//	drag                                 8         3
//	feed load                            8         2
//	slip                                 20        10
//	slip at the exit                     20        20
//	timing of the pick                   15        5
//	doubles sensors: gain                2         0.3
//	doubles sensors: zero (200 µm)       1.5       1
//	doubles sensors: relief              5         8
//	tones                                15        4
//	microphone gain                      15        1
//	room noise                           20        5
//	cabinet modes: frequency             4         0.2
//	cabinet modes: damping and weight    15        2
//	room temperature                     5         2
//	supply voltages                      0.5       0.01
//
// # Agreement with the paper
//
// The tests check each cell of Table 4 (the direction, and the divergence within a factor of two), and what the text
// says about figures 13 to 15 and 17 to 21. There are two known differences:
//
//   - The kurtosis of Doubles2 has a grade in case 6B, which the paper does not list.
//   - The paper's text calls the means of the two doubles sensors "very similar" in 5B and 5C, but its Table 4
//     gives them opposite signs. We follow the table.
package gascon
