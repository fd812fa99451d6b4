package sigfile

import (
	"bufio"
	"bytes"
	"image"
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // for image.Decode
	"io"

	_ "golang.org/x/image/bmp" // for image.Decode
)

// image reads a picture as the one channel "image".
func (d *decoder) image(r *bufio.Reader, _ int64) error {
	var head bytes.Buffer
	config, kind, err := image.DecodeConfig(io.TeeReader(r, &head))
	if err != nil {
		return damaged("a %s image that cannot be read (%v); %s", kind, err, toPNG)
	}
	if int64(config.Width)*int64(config.Height) > MaxPixels {
		return tooMany("pixels per image", MaxPixels)
	}
	picture, _, err := image.Decode(io.MultiReader(&head, r))
	if err != nil {
		return damaged("a %s image that cannot be read (%v)", kind, err)
	}
	if picture.Bounds().Empty() {
		return damaged("the image has no pixels")
	}
	d.Channels = []Channel{{Signal: Signal{Name: "image", Image: picture}}}
	return nil
}
