package gascon

import (
	"slices"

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
