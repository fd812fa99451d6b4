package feature

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/param"
)

// conveyor draws two light barriers at 10 Hz, # where they are covered, beside a
// clock at 30 Hz whose samples are their own numbers.
func conveyor(in, out string) Window {
	w := Window{Channels: []dataset.Signal{{Name: "in", Rate: 10}, {Name: "out", Rate: 10}, {Name: "clock", Rate: 30}}}
	for c, marks := range []string{in, out} {
		for _, mark := range marks {
			w.Channels[c].Samples = append(w.Channels[c].Samples, float64(strings.Count(string(mark), "#")))
		}
	}
	for i := range 3 * len(in) {
		w.Channels[2].Samples = append(w.Channels[2].Samples, float64(i))
	}
	return w
}

func conveyorBoard() Board {
	return Board{Item: Span{"in+", "out-"}, Longest: 1, Bundle: []string{"min", "max"}, Gates: []Gate{
		{Span: Span{"in+", "out+"}, Time: "transit"},
		{Span: Span{"out+", "out-"}, Channels: []string{"clock"}, Use: []string{"min", "max"}},
	}}
}

func TestBoardCutsEachChannelAtItsOwnRate(t *testing.T) {
	// The first and last items are cut off by the ends of the recording.
	w := conveyor(
		"#.....##......##.......##.",
		"..##.....##.......###.....")
	b := conveyorBoard()
	got, err := b.Extract(nil, w)
	if want := []float64{0.3, 0.4, 27, 54, 32, 62}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if names := b.Names(w); len(names) != len(got) || names[0] != "transit.min" || names[5] != "clock.max.max" {
		t.Errorf("the names are %v", names)
	}
}

func TestGaterDropsJamsAndCollisions(t *testing.T) {
	w := conveyor(
		".#.............#.#......#.....",
		"............##.....##.....##..")
	g, err := conveyorBoard().Gater(w.Channels)
	if err != nil {
		t.Fatal(err)
	}
	var starts []float64
	err = g.Replay(w, func(it Item) error { starts = append(starts, it.Start); return nil })
	if err != nil || g.Dropped != 2 || !slices.Equal(starts, []float64{1.7, 2.4}) {
		t.Errorf("items at %v and %d dropped, with the error %v", starts, g.Dropped, err)
	}
}

func TestGaterIgnoresChunkingAndStaysSmall(t *testing.T) {
	marks := rapid.StringOfN(rapid.RuneFrom([]rune("#...")), 200, 200, -1)
	rapid.Check(t, func(t *rapid.T) {
		w, b := conveyor(marks.Draw(t, "in"), marks.Draw(t, "out")), conveyorBoard()
		var rows [2][][]float64
		collect := func(into int) func(Item) error {
			return func(it Item) error {
				row, _ := b.Indicators([]float64{it.Start}, it)
				rows[into] = append(rows[into], row)
				return nil
			}
		}
		whole, _ := b.Gater(w.Channels)
		if err := whole.Replay(w, collect(0)); err != nil {
			t.Fatal(err)
		}
		g, _ := b.Gater(w.Channels)
		random, done := param.Rand(rapid.Uint64().Draw(t, "seed")), make([]int, 3)
		for tenth := range 201 {
			chunk := make([][]float64, 3)
			for c, s := range w.Channels {
				end := max(done[c], min(tenth*int(s.Rate)/10+random.IntN(4), len(s.Samples)))
				chunk[c], done[c] = s.Samples[done[c]:end], end
			}
			if err := g.Push(chunk, collect(1)); err != nil {
				t.Fatal(err)
			}
			if held := len(g.held.Channels[2].Samples); held > 40 {
				t.Fatalf("it holds %d samples of 30 a second", held)
			}
		}
		if !reflect.DeepEqual(rows[0], rows[1]) || g.Dropped != whole.Dropped {
			t.Fatalf("whole: %v\nin chunks: %v", rows[0], rows[1])
		}
	})
}

func TestBoardNamesWhatIsWrong(t *testing.T) {
	for want, spoil := range map[string]func(*Board, *Window){
		"is not an edge":                         func(b *Board, _ *Window) { b.Item.To = "out" },
		"needs the channel door":                 func(b *Board, _ *Window) { b.Gates[0].To = "door+" },
		"needs the channel amps":                 func(b *Board, _ *Window) { b.Gates[1].Channels[0] = "amps" },
		"needs the rate":                         func(_ *Board, w *Window) { w.Channels[2].Rate = 0 },
		"one channel stops":                      func(_ *Board, w *Window) { w.Channels[2].Samples = nil },
		"0 of 0 items":                           func(_ *Board, w *Window) { clear(w.Channels[0].Samples) },
		"the edge out- followed by the edge in+": func(b *Board, _ *Window) { b.Gates[0].Span = Span{"out-", "in+"} },
		"give it a time":                         func(b *Board, _ *Window) { b.Gates[1].Use = nil },
		"more than one indicator":                func(b *Board, _ *Window) { b.Gates[1].Time = "transit" },
		"no statistic":                           func(b *Board, _ *Window) { b.Bundle[0] = "mode" },
	} {
		b, w := conveyorBoard(), conveyor(".##...........", "....##........")
		spoil(&b, &w)
		if _, err := b.Extract(nil, w); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBoardTakesItsGatesFromSettings(t *testing.T) {
	gate := map[string]any{"from": "in+", "to": "out+", "time": "transit"}
	settings := param.Values{"item": map[string]any{"from": "in+", "to": "out-"}, "bundle": []any{"max"}, "gates": []any{gate}}
	b, err := param.KindOf(Board{})(settings)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := b.Extract(nil, conveyor(".##.....", "....##..")); err != nil || !slices.Equal(got, []float64{0.3}) {
		t.Errorf("got %v, %v, want 0.3 s", got, err)
	}
	gate["chanels"] = []any{"clock"}
	if _, err := param.KindOf(Board{})(settings); err == nil || !strings.Contains(err.Error(), `gates: unknown key "chanels"`) {
		t.Errorf("a misspelt key in a gate gave %v", err)
	}
}

func TestBandsSeeAToneAndNotTheFloor(t *testing.T) {
	const rate, frame = 4000.0, 256
	random, x := param.Rand(1), make([]float64, 400*frame)
	for i := range x {
		x[i] = 10*math.Sin(2*math.Pi*500*float64(i)/rate) + 0.1*random.NormFloat64()
	}
	b := Bands{Hz: [][]float64{{400, 650}, {1200, 1600}}, Frame: frame, Floor: 16}
	w := Window{Channels: []dataset.Signal{{Name: "mic", Rate: rate, Samples: x}}}
	got, err := b.Extract(nil, w)
	// Under a Hann window a tone of power P on a bin has the density P/(1.5·step),
	// and half the root of that in each neighbour.
	step := rate / frame
	if want := 2 * math.Sqrt(50/(1.5*step)) * step; err != nil || math.Abs(got[0]/want-1) > 0.005 || got[1] > 0.001*want {
		t.Errorf("got %v, %v, want %v and about 0", got, err, want)
	}
	b.Frame = 2 * len(x)
	if _, err := b.Extract(nil, w); err == nil {
		t.Error("a frame longer than the signal was accepted")
	}
}

// How long do parts take from one light barrier to the next?
func ExampleBoard() {
	board := Board{
		Item: Span{From: "in+", To: "out+"}, Longest: 1, Bundle: []string{"median", "max"},
		Gates: []Gate{{Span: Span{From: "in+", To: "out+"}, Time: "transit"}},
	}
	w := conveyor(
		".##.....##.....##.........",
		"....##.....##.......##....")
	row, err := board.Extract(nil, w)
	fmt.Println(board.Names(w), row, err)
	// Output: [transit.median transit.max] [0.3 0.5] <nil>
}
