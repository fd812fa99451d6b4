package gascon

import (
	"fmt"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/feature"
	"github.com/faultlab-go/faultlab/lib/param"
)

// Board returns the gates of the paper's banknote counter, which give 70 indicators of each note.
func Board() feature.Board {
	board := param.Filled(feature.Board{Item: feature.Span{From: "IR1a+", To: "IR3b-"}})
	seven := func(more ...string) []string { return slices.Concat(board.Bundle, more) }
	whole, feeder := board.Item, feature.Span{From: "IR1a+", To: "IR1a-"}
	bands := param.Filled(feature.Bands{Hz: [][]float64{{400, 650}, {1200, 1600}}})
	board.Gates = []feature.Gate{
		{Span: whole, Channels: []string{"I_trans"}, Use: seven("rms")},
		{Span: feeder, Channels: []string{"I_feed"}, Use: seven("rms")},
		{From: "IR1a+", To: "IR1b+", Time: "T_IR11"},
		{From: "IR1b+", To: "IR3a+", Time: "T_IR31"},
		{From: "IR3a+", To: "IR3b+", Time: "T_IR33"},
		{Span: whole, Channels: []string{"N_pul_trans"}, Use: seven()},
		{Span: feeder, Channels: []string{"N_pul_feed"}, Use: seven()},
		{From: "IR2+", To: "IR2-", Channels: []string{"Doubles1", "Doubles2"}, Use: seven()},
		{Span: whole, Channels: []string{"Temp", "Vint", "Vaux"}, Use: seven()},
		{Span: whole, Channels: []string{"Mic"}, Bands: &bands},
	}
	return board
}

// Passages returns what [Board] keeps of one channel of a bundle: a signal for
// each note, over the span of the gate that reads the channel.
func Passages(bundle feature.Window, channel string) ([]dataset.Signal, error) {
	board := Board()
	at := slices.IndexFunc(board.Gates, func(g feature.Gate) bool { return slices.Contains(g.Channels, channel) })
	if at < 0 {
		return nil, fmt.Errorf("no gate reads the channel %q", channel)
	}
	gater, err := board.Gater(bundle.Channels)
	if err != nil {
		return nil, err
	}
	var passages []dataset.Signal
	err = gater.Replay(bundle, func(note feature.Item) error {
		from, to, ok := note.Find(board.Gates[at].Span)
		if ok {
			s := note.Cut(channel, from, to)
			s.Samples = slices.Clone(s.Samples) // the gater reuses its own
			passages = append(passages, s)
		}
		return nil
	})
	return passages, err
}
