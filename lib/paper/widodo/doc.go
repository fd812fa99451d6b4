// Package widodo provides the rigs of Widodo et al. (2012), which [Thermal] simulates,
// and their feature set [HotSpot]: the shape of the hottest part of a thermal image.
//
// [Crop] cuts out a part, [Region] or [Segment] turns its hottest colours into a
// binary image, and [CountQuads] and [MomentsOf] measure that. A binary image is an
// [image.Gray] whose object is white (255) on black (0). Coordinates are pixels
// from the top left corner: x to the right and y down.
//
// # The model of Thermal
//
// The rigs have run for about 30 minutes, and frames are one second apart. Each housing is a mass of 360 J/K that
// friction heats. It loses 0.15 W/K to the air and 0.2 W/K through its foot. Friction is 0.02 N·m of drag, plus a
// coefficient of 0.002 on the load. The vibration is that of package sim, for an ER12K bearing.
// These values and the sizes of the faults are assumed, because the paper gives none.
//
//   - Unbalance adds 50 N to each bearing, which is 5% more friction. It raises the shaft line.
//   - Misalignment adds 600 N to the left bearing and 200 N to the right, and warms the coupling.
//     It vibrates at twice the shaft speed, and also at one and three times that speed.
//   - With looseness, the right housing rubs with 0.005 N·m, and its foot conducts 60% less.
//     It adds harmonics, a half order and one impact per revolution.
//   - A bearing fault adds 0.015 N·m to the right bearing, and the impacts of its defect.
//     Its rigs have an outer, inner, ball and cage defect in turn.
//
// Rigs differ in severity, drag, foot contact, emissivity and housing modes. Sessions differ in the room's
// temperature and draught, the running time, the camera's aim and distance, and the sensor's gain.
//
// signals_test.go tests three statements of the paper. Both housings of the nominal rig have a red region, which a
// fault enlarges. The areas of different conditions overlap. Vibration separates the conditions better.
// In a cool room, a healthy housing may have no red region.
package widodo
