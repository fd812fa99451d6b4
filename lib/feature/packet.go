package feature

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/faultlab-go/faultlab/lib/internal/exact"
	"github.com/faultlab-go/faultlab/lib/param"
	"github.com/faultlab-go/faultlab/lib/wavelet"
)

// WaveletPacket is the strength of each leaf of a channel's wavelet-packet tree:
// the Euclidean norm of its coefficients, divided by their number.
type WaveletPacket struct {
	Wavelet string `json:"wavelet"`
	Level   int    `json:"level"` // there are 2^Level leaves
}

// Defaults returns the values that are used for fields that are left zero.
func (WaveletPacket) Defaults() any { return WaveletPacket{Wavelet: "db4", Level: 4} }

// Validate checks the wavelet's name and the level.
func (p WaveletPacket) Validate() error {
	p = param.Filled(p)
	_, err := p.filters()
	return err
}

func (p WaveletPacket) filters() (wavelet.Wavelet, error) {
	filters, err := wavelet.Named(p.Wavelet)
	return filters, errors.Join(err, param.Within("level", p.Level, 1, 10))
}

// Names returns each leaf's path through approximations and details, as in "CHANNEL.packet_aaad".
func (p WaveletPacket) Names(w Window) []string {
	p = param.Filled(p)
	letters := strings.NewReplacer("0", "a", "1", "d")
	names := make([]string, 1<<p.Level)
	for i := range names {
		names[i] = letters.Replace(fmt.Sprintf("packet_%0*b", p.Level, i))
	}
	return ChannelNames(w, names...)
}

// Extract appends the leaves' strengths of each channel to dst.
func (p WaveletPacket) Extract(dst []float64, w Window) ([]float64, error) {
	p = param.Filled(p)
	filters, err := p.filters()
	if err != nil {
		return dst, err
	}
	return eachChannel(dst, w, func(dst, x []float64) []float64 {
		filters.Packets(x, p.Level, func(leaf []float64) {
			dst = append(dst, math.Sqrt(exact.Dot(leaf, leaf))/float64(len(leaf)))
		})
		return dst
	})
}
