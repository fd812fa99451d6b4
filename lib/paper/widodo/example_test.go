package widodo_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"

	"github.com/faultlab-go/faultlab/lib/paper/widodo"
)

// How large is the hot part of a warm housing, and where is it?
func Example() {
	frame := image.NewRGBA(image.Rect(0, 0, 100, 100))
	fill := func(r image.Rectangle, c color.RGBA) {
		draw.Draw(frame, r, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(frame.Rect, color.RGBA{0, 0, 60, 255})
	fill(image.Rect(20, 20, 60, 80), color.RGBA{150, 0, 120, 255})
	fill(image.Rect(30, 30, 50, 40), color.RGBA{255, 180, 40, 255})

	housing, err := widodo.Crop(frame, image.Rect(10, 10, 70, 90))
	if err != nil {
		log.Fatal(err)
	}
	stages, err := widodo.Segment(housing, 3, nil)
	if err != nil {
		log.Fatal(err)
	}
	m := widodo.MomentsOf(stages.Binary)
	fmt.Println(widodo.CountQuads(stages.Binary).Area(), "pixels about", m.X, m.Y)
	// Output: 200 pixels about 29.5 24.5
}
