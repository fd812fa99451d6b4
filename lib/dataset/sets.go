package dataset

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/faultlab-go/faultlab/data"
	"github.com/faultlab-go/faultlab/lib/dataset/sigfile"
)

// Names lists the built-in sets.
func Names() []string {
	var names []string
	for _, set := range data.Sets() {
		names = append(names, set.Name)
	}
	return names
}

// Open returns the catalog of a built-in set. Its recordings are fetched when
// they are needed, but a set whose labels are in its download fetches those now.
func Open(ctx context.Context, name string) (*Catalog, error) { return Store{}.Open(ctx, name) }

// Open is the function [Open] for a store of your choice.
func (s Store) Open(ctx context.Context, name string) (*Catalog, error) {
	p, err := s.pinned(name)
	if err != nil {
		return nil, err
	}
	from := &source{files: p}
	var t *Table
	switch name {
	case "hydraulic":
		t, err = hydraulic(ctx, p, from)
	case "mafaulda-features":
		t, err = mafaulda(ctx, from)
	default:
		t, err = embedded("catalogs/" + name + ".csv")
	}
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(name, t, from)
	if err == nil && name == "hydraulic" {
		for i, r := range c.Recordings {
			c.Recordings[i].ID = "cycle " + r.Attr["row"]
		}
	}
	return c, err
}

func embedded(name string) (*Table, error) {
	raw, err := data.FS.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parseTable(raw, "file")
}

// readLabels decodes the file that a set's catalog is made from.
func (s *source) readLabels(ctx context.Context, name string, decode func(io.Reader, int64) error) error {
	digest, err := read(ctx, s.files, name, decode)
	s.table = []Input{{name, digest}}
	return err
}

// hydraulic lists the rig's cycles. A run is a stretch of cycles in which a
// target keeps its setting.
func hydraulic(ctx context.Context, p *pinned, s *source) (*Table, error) {
	var profile []Signal
	if err := s.readLabels(ctx, "original/profile.txt", func(r io.Reader, size int64) (err error) {
		profile, err = sigfile.DecodeRows(r, size, "")
		return err
	}); err != nil {
		return nil, err
	}
	targets := []string{"cooler", "valve", "pump", "accumulator"}
	t := &Table{Header: []string{"row", "rate", "unstable"}}
	for _, target := range targets {
		t.Header = append(t.Header, target, target+"_run")
	}
	var sensors []string
	for _, name := range p.names {
		sensor, _, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".txt"), "_")
		if sensor == strings.ToUpper(sensor) { // the rest are the labels and the documents
			t.Header, sensors = append(t.Header, ownFile+sensor), append(sensors, name)
		}
	}
	runs := make([]int, len(targets))
	for i, cycle := range profile {
		row := []string{strconv.Itoa(i + 1), "1", fmt.Sprint(cycle.Samples[len(targets)])}
		for j := range targets {
			if i == 0 || cycle.Samples[j] != profile[i-1].Samples[j] {
				runs[j]++
			}
			row = append(row, fmt.Sprint(cycle.Samples[j]), fmt.Sprintf("run-%03d", runs[j]))
		}
		t.Rows, t.Lines = append(t.Rows, append(row, sensors...)), append(t.Lines, i+1)
	}
	return t, nil
}

// mafaulda returns the feature table, with a column for the rig's set-up: the
// condition and its severity, which are the first two.
func mafaulda(ctx context.Context, s *source) (t *Table, err error) {
	if err := s.readLabels(ctx, "data.csv", func(r io.Reader, _ int64) error {
		raw, err := io.ReadAll(r)
		if err == nil {
			t, err = parseTable(raw)
		}
		return err
	}); err != nil {
		return nil, err
	}
	t.Header = slices.Insert(t.Header, 2, "setup")
	for i, row := range t.Rows {
		t.Rows[i] = slices.Insert(row, 2, row[0]+"-"+row[1])
	}
	return t, nil
}
