// Package widodo holds the rigs of Widodo et al. (2012), which [Thermal] simulates,
// and their feature set [HotSpot]: the shape of the hottest part of a thermal image.
//
// [Crop] cuts out a part, [Region] or [Segment] turns its hottest colours into a
// binary image, and [CountQuads] and [MomentsOf] measure that. A binary image is an
// [image.Gray] whose object is white (255) on black (0). Coordinates are pixels
// from the top left corner: x to the right and y down.
package widodo
