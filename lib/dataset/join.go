package dataset

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
	"github.com/faultlab-go/faultlab/lib/work"
)

// SourceColumn is the column of a joined catalog that contains the name of each recording's part.
const SourceColumn = "source"

// A Part is a catalog to be joined with others. It may use its own names for the shared channels, columns and
// values.
type Part struct {
	Name     string // default: the catalog's; parts may share one
	Catalog  *Catalog
	Channels map[string]string            // from a channel's name in the study to its name here
	Columns  map[string]string            // the same for columns
	Values   map[string]map[string]string // by the study's name of a column: from a value here to that in the study
	Prefixes map[string]string            // by the study's name of a column: text to put before its values
}

// Join combines several catalogs into one, which has all their columns and [SourceColumn]. Values with the same
// spelling are one value, so units with the same name are one unit. If different units have the same name, give
// them a prefix.
func Join(parts ...Part) (*Catalog, error) {
	source := &joined{parts: parts, origins: map[string]origin{}}
	all := &Catalog{Columns: []string{SourceColumn}, Source: source}
	var recipe []any
	for i, p := range parts {
		p.Name = cmp.Or(p.Name, p.Catalog.Name)
		source.parts[i] = p
		if err := source.add(all, i); err != nil {
			return nil, fmt.Errorf("source %s: %w", p.Name, err)
		}
		all.Simulated = all.Simulated || p.Catalog.Simulated
		recipe = append(recipe, p.recipe())
	}
	all.Name = strings.Join(lists.Keys(source.parts, func(p Part) string { return p.Name }), " + ")
	all.Recipe = recipe
	for _, column := range all.Columns {
		if !isFile(column) {
			spellAlike(all.Recordings, column)
		}
	}
	return all, nil
}

// recipe stands for all that the part's samples depend on, beside its files.
func (p Part) recipe() work.Key {
	c := p.Catalog
	if _, readsFiles := c.Source.(*source); !readsFiles && c.Recipe == nil {
		return work.Uncached
	}
	cells := lists.Map(c.Recordings, func(r Recording) []string { return lists.Map(c.Columns, r.Cell) })
	return work.NewKey(work.TypeKey(c.Source), c.Recipe, p.Channels, fmt.Sprintf("%q %q", c.Columns, cells))
}

// spellAlike gives the values that differ only in case or spaces their commonest spelling.
func spellAlike(recordings []Recording, column string) {
	counts := map[string]int{}
	for _, r := range recordings {
		counts[r.Attr[column]]++
	}
	usual := usualSpellings(counts)
	for _, r := range recordings {
		r.Attr[column] = cmp.Or(usual[r.Attr[column]], r.Attr[column])
	}
}

// joined loads each recording from its own part.
type joined struct {
	parts   []Part
	origins map[string]origin // by ID
}

type origin struct {
	part int
	Recording
}

// add appends the recordings of a part to all.
func (j *joined) add(all *Catalog, part int) error {
	p := j.parts[part]
	own, err := p.ownColumns(all)
	if err != nil {
		return err
	}
	values := map[string]map[string]string{}
	for column, renamed := range p.Values {
		values[column] = map[string]string{}
		for _, from := range slices.Sorted(maps.Keys(renamed)) {
			holders, err := p.Catalog.Where(map[string][]string{cmp.Or(own[column], column): {from}})
			if err != nil {
				return err
			}
			values[column][holders.Recordings[0].Cell(own[column])] = renamed[from]
		}
	}
	for _, r := range p.Catalog.Recordings {
		id, attr := p.Name+"/"+r.ID, map[string]string{SourceColumn: p.Name}
		if _, twice := j.origins[id]; twice {
			return fmt.Errorf("two sources with this name list %s; rename one source, or restrict it with where", r.ID)
		}
		for column, name := range own {
			if text := r.Cell(name); text != "" {
				attr[column] = p.Prefixes[column] + cmp.Or(values[column][text], text)
			}
		}
		j.origins[id] = origin{part, r}
		all.Recordings = append(all.Recordings, Recording{ID: id, Attr: attr})
	}
	return nil
}

// ownColumns adds the part's columns to all, and returns the part's own name for each.
func (p Part) ownColumns(all *Catalog) (map[string]string, error) {
	own := map[string]string{}
	add := func(column, name string) {
		if at := cell.Find(all.Columns, column); at >= 0 {
			column = all.Columns[at]
		} else {
			all.Columns = append(all.Columns, column)
		}
		if _, taken := own[column]; !taken && column != SourceColumn {
			own[column] = name
		}
	}
	for _, column := range slices.Sorted(maps.Keys(p.Columns)) {
		name, err := p.Catalog.Column(p.Columns[column])
		if err != nil {
			return nil, err
		}
		add(column, name)
	}
	renamed := slices.Collect(maps.Values(own))
	for _, column := range p.Catalog.Columns {
		if !slices.Contains(renamed, column) {
			add(column, column)
		}
	}
	return own, nil
}

func (j *joined) Load(ctx context.Context, r Recording, channels []string) ([]Signal, []Input, error) {
	return j.load(ctx, r, channels, nil, nil)
}

func (j *joined) load(ctx context.Context, r Recording, channels []string,
	keep func(int, float64) int, allocate func(int) []float64,
) ([]Signal, []Input, error) {
	from, ok := j.origins[r.ID]
	if !ok {
		return nil, nil, fmt.Errorf("no source has the recording %s", r.ID)
	}
	p := j.parts[from.part]
	own := lists.Map(channels, func(name string) string { return cmp.Or(p.Channels[name], name) })
	signals, inputs, err := p.Catalog.LoadStart(ctx, from.Recording, own, keep, allocate)
	if err != nil {
		return nil, nil, fmt.Errorf("source %s: %w", p.Name, err)
	}
	for i := range signals {
		signals[i].Name = channels[i]
	}
	return signals, lists.Map(inputs, func(in Input) Input { return Input{p.Name + "/" + in.Name, in.SHA256} }), nil
}

func (j *joined) Digest(ctx context.Context, name string) (digest string, err error) {
	err = fmt.Errorf("no source has the file %s", name)
	for _, p := range j.parts {
		if own, ok := strings.CutPrefix(name, p.Name+"/"); ok && err != nil {
			digest, err = p.Catalog.Source.Digest(ctx, own)
		}
	}
	return digest, err
}

// fetch downloads what the recordings need, part by part.
func (j *joined) fetch(ctx context.Context, recordings []Recording) error {
	origins := lists.Map(recordings, func(r Recording) origin { return j.origins[r.ID] })
	for _, same := range lists.GroupBy(origins, func(o origin) int { return o.part }) {
		needed := *j.parts[same[0].part].Catalog
		needed.Recordings = lists.Map(same, func(o origin) Recording { return o.Recording })
		if err := needed.Fetch(ctx); err != nil {
			return err
		}
	}
	return nil
}
