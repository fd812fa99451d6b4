package main

import (
	"encoding/json"
	"fmt"
)

// cellSource uses the engine, the networks and the figures, as the papers' cells do.
// Each cell gets a number of its own, so that it is compiled and linked afresh.
const cellSource = `%%noautoget
import (
	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/figure"
)
%%%%
fmt.Println(experiment.Run != nil)
figure.New("cell", "x", "y").Line("y", nil, []float64{0, %d}).Show()`

// cell times a notebook of one cell and a longer one, after a first run that
// fills Go's build cache. The difference is the time of the further cells.
func cell(w *workshop) ([]string, error) {
	const further = 4
	var runs []run
	for _, n := range []int{1, 1, 1 + further} {
		var cells []any
		for i := range n {
			cells = append(cells, map[string]any{"cell_type": "code", "id": fmt.Sprint("c", i), "metadata": struct{}{},
				"execution_count": nil, "outputs": []any{}, "source": fmt.Sprintf(cellSource, 10*len(runs)+i)})
		}
		text, err := json.Marshal(map[string]any{"cells": cells, "nbformat": 4, "nbformat_minor": 5,
			"metadata": map[string]any{"kernelspec": map[string]string{"name": "gonb", "display_name": "Go"}}})
		if err != nil {
			return nil, err
		}
		if err := w.write("cells.ipynb", string(text)); err != nil {
			return nil, err
		}
		r, err := w.exec("sh", "notebooks/jupyter/run.sh", "execute", "", w.path("cells.ipynb"))
		if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	each := run{seconds: (runs[2].seconds - runs[1].seconds) / further}
	return []string{each.time(), "", "", "", "", ""}, nil
}
