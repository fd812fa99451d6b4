package widodo

import (
	"image"
	"image/color"
	"math"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/param"
)

// The simulated camera has a fixed scale, on which a healthy housing is partly red.
const (
	Coldest = 20.0      // °C at the cold end of [Palette]
	Hottest = 45.0      // °C at its hot end
	Red     = "#c80e62" // the coldest colour of [Palette] that is red, by its hue of 333°

	frameSize = 256
	netd      = 0.03 // the camera's noise in kelvin
)

// Palette returns the simulated camera's colours, from dark blue through red to pink.
func Palette() color.Palette {
	return blend([][3]uint8{{0, 0, 60}, {70, 0, 150}, {180, 0, 120}, {255, 50, 40}, {255, 180, 210}})
}

// A warmth is how far the parts of one housing lie above the room, in kelvin.
type warmth struct{ seat, body, foot float64 }

// warm solves the heat balance of the left and right housings: friction heats a
// lump of metal, which loses heat to the air and through its foot.
func (t Thermal) warm(seed uint64, s shot) (housings [2]warmth) {
	const (
		capacity = 360.0             // J/K: 0.4 kg of aluminium
		toAir    = 0.15              // W/K
		toBase   = 0.2               // W/K, with tight bolts
		seat     = 0.6               // K/W from the bearing's seat to the body
		base     = 1.5               // K/W from under the foot to the room
		drag     = 0.02              // N·m of grease and seals
		friction = 0.002 * 0.019 / 2 // N·m for each newton of load, on a 19 mm bore
	)
	unit, session := param.Rand(seed, s.name, "heat"), param.Rand(seed, s.name, s.session, "heat")
	seconds := 1800*t.vary(session, 0.1) + float64(s.frame)
	draught := t.vary(session, 0.1)
	loads := [2]float64{25 + 50*s.unbalance + 600*s.misalignment, 25 + 50*s.unbalance + 200*s.misalignment}
	rubs := [2]float64{0, 0.005*s.looseness + 0.015*s.bearing}
	bolts := [2]float64{1, 1 / (1 + 1.5*s.looseness)}
	for i := range housings {
		power := (drag*t.vary(unit, 0.08) + friction*loads[i] + rubs[i]) * rigRPM * math.Pi / 30
		down := toBase * bolts[i] * t.vary(unit, 0.1)
		loss := toAir*draught + down
		body := power / loss * (1 - exact.Exp(-seconds*loss/capacity))
		housings[i] = warmth{seat: seat * power, body: body, foot: base * down * body}
	}
	return housings
}

// A patch of the scene adds across(x)·down(y) kelvin to the room's temperature.
type patch struct{ across, down func(float64) float64 }

// band is 1 within half of centre and 0 outside, with edges blurred by the lens.
func band(at, centre, half float64) float64 { return min(max((half-math.Abs(at-centre))/3+0.5, 0), 1) }

// scene lays out the rig as the camera sees it from the side: a coupling at the
// left, and a shaft through two housings that stand on a base.
func (t Thermal) scene(seed uint64, s shot) []patch {
	const axis, top, floor, half = 120, 92, 176, 26
	centres, housings := [2]float64{72, 192}, t.warm(seed, s)
	bell := func(d, sigma float64) float64 { return exact.Exp(-d * d / (2 * sigma * sigma)) }
	tall := func(y float64) float64 { return band(y, (top+floor)/2, (floor-top)/2) }
	coupling := 2 + 8*s.misalignment // its insert flexes
	patches := []patch{{
		func(x float64) float64 { return coupling * band(x, 14, 10) },
		func(y float64) float64 { return band(y, axis, 14) },
	}}
	marks := param.Rand(seed, s.name, "marks")
	for i, h := range housings {
		c := centres[i]
		markX, markY := c+half*(2*marks.Float64()-1), top+(floor-top)*marks.Float64()
		mark := 0.05 * (*t.Spread) * marks.NormFloat64()
		patches = append(patches, patch{ // the body, which cools towards its foot
			func(x float64) float64 { return band(x, c, half) },
			func(y float64) float64 { return tall(y) * (h.body - h.foot*max(y-axis, 0)/(floor-axis)) },
		}, patch{ // the seat
			func(x float64) float64 { return h.seat * band(x, c, half) * bell(x-c, 14) },
			func(y float64) float64 { return tall(y) * bell(y-axis, 14) },
		}, patch{ // oil or worn paint, which changes the emissivity
			func(x float64) float64 { return mark * h.body * band(x, c, half) * bell(x-markX, 10) },
			func(y float64) float64 { return tall(y) * bell(y-markY, 10) },
		}, patch{ // the shaft, a fin of bright steel
			func(x float64) float64 {
				bare := 1 - band(x, centres[0], half) - band(x, centres[1], half) - band(x, 0, 24)
				return 0.5 * h.body * bare * exact.Exp(-max(math.Abs(x-c)-half, 0)/45)
			},
			func(y float64) float64 { return band(y, axis, 6) },
		}, patch{ // the base
			func(x float64) float64 { return h.foot * exact.Exp(-max(math.Abs(x-c)-half, 0)/25) },
			func(y float64) float64 { return band(y, floor+10, 10) },
		})
	}
	return patches
}

// photograph returns the camera's frame. The room's temperature, and the
// camera's aim and distance, change from session to session.
func (t Thermal) photograph(seed uint64, s shot) image.Image {
	session, noise := param.Rand(seed, s.name, s.session, "camera"), param.Rand(seed, s.name, s.session, s.frame, "camera")
	spread := *t.Spread
	room := 25 + spread*session.NormFloat64()
	aimX, aimY, zoom := 2*spread*session.NormFloat64(), 2*spread*session.NormFloat64(), t.vary(session, 0.015)
	place := func(pixel int, aim float64) float64 { return frameSize/2 + aim + (float64(pixel)-frameSize/2)/zoom }

	rise := make([][frameSize]float64, frameSize)
	for _, p := range t.scene(seed, s) {
		var across [frameSize]float64
		for x := range across {
			across[x] = p.across(place(x, aimX))
		}
		for y := range rise {
			if down := p.down(place(y, aimY)); down != 0 {
				for x, v := range &across {
					rise[y][x] += down * v
				}
			}
		}
	}
	img := image.NewPaletted(image.Rect(0, 0, frameSize, frameSize), Palette())
	for y := range rise {
		for x, kelvin := range &rise[y] {
			level := (room + kelvin + netd*noise.NormFloat64() - Coldest) * (256 / (Hottest - Coldest))
			img.Pix[y*img.Stride+x] = uint8(min(max(int(level), 0), 255))
		}
	}
	return img
}
