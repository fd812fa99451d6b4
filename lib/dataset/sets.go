package dataset

import (
	"context"
	"io"

	"github.com/faultlab-go/faultlab/data"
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

// Open is like the function [Open], but uses this store.
func (s Store) Open(ctx context.Context, name string) (*Catalog, error) {
	p, err := s.pinned(name)
	if err != nil {
		return nil, err
	}
	from := &source{files: p}
	var labels []byte
	if p.Labels != "" {
		digest, err := read(ctx, p, p.Labels, func(r io.Reader, _ int64) (err error) {
			labels, err = io.ReadAll(r)
			return err
		})
		if err != nil {
			return nil, err
		}
		from.table = []Input{{p.Labels, digest}}
	}
	t, err := parseBuiltIn(p.Catalog(labels))
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(name, t, from)
	if err == nil && p.RowName != "" {
		for i, r := range c.Recordings {
			c.Recordings[i].ID = p.RowName + " " + r.Attr["row"]
		}
	}
	return c, err
}

// parseBuiltIn parses a table as package data returns it.
func parseBuiltIn(raw []byte, err error) (*Table, error) {
	if err != nil {
		return nil, err
	}
	return parseTable(raw, "file")
}
