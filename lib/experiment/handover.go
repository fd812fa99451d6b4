package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/faultlab-go/faultlab/lib/dataset"
	"github.com/faultlab-go/faultlab/lib/eval"
	"github.com/faultlab-go/faultlab/lib/internal/lists"
)

// ReadStored reads the manifest in a folder of results, so that someone else can run it again. It uses the copies
// of the catalog and of any outside predictions in that folder. It looks for the recordings in the folder data and
// its subfolders.
func ReadStored(results, data string) (*Manifest, error) {
	m, err := Read(filepath.Join(results, "manifest.toml"))
	if err != nil {
		return nil, err
	}
	m.Dir, m.results = data, results
	return m, nil
}

// Catalogs lists the user's own catalogs that the manifest names.
func (m *Manifest) Catalogs() []string {
	files := append(lists.Map(m.Data.Sources, func(s Source) string { return s.Catalog }), m.Data.Catalog)
	return lists.Keys(lists.Filter(files, func(file string) bool { return file != "" }), func(file string) string { return file })
}

// copyName returns the name in the results of a catalog, or a file of predictions, that the manifest names.
// Predictions keep the user's bytes, so they get a name that no spreadsheet opens.
func (m *Manifest) copyName(file string) string {
	stem, extension := "input-catalog", ".csv"
	at := slices.Index(m.Catalogs(), file)
	if at < 0 {
		stem, extension = "input-predictions", ".txt"
		var files []string
		for _, spec := range m.Models {
			if spec.Predictions != "" && !slices.Contains(files, spec.Predictions) {
				files = append(files, spec.Predictions)
			}
		}
		at = slices.Index(files, file)
	}
	if at == 0 {
		return stem + extension
	}
	return fmt.Sprintf("%s-%d%s", stem, at+1, extension)
}

// locate returns the path from which to read a catalog, or a file of predictions, that the manifest names.
func (m *Manifest) locate(file string) string {
	if m.results == "" {
		return m.path(file)
	}
	stored := filepath.Join(m.results, m.copyName(file))
	_, err := os.Stat(stored)
	if err != nil { // a feature table has no copy, and an earlier release made none
		return dataset.FindMoved(m.Dir, file)
	}
	return stored
}

// readCatalog reads one of the manifest's own catalogs.
func (m *Manifest) readCatalog(file string) (*dataset.Catalog, error) {
	c, err := dataset.ReadCatalog(m.locate(file))
	if err == nil && m.results != "" {
		c.Name = filepath.Base(m.path(file))
		c.Relocate(file, m.Dir)
	}
	return c, err
}

// catalogCopies returns the user's catalogs, whole. A feature table is data, as recordings are, and gets no copy.
func (m *Manifest) catalogCopies() (copies []eval.Copy, err error) {
	if len(m.Data.Channels) == 0 {
		return nil, nil
	}
	for _, file := range m.Catalogs() {
		c, err := m.readCatalog(file)
		if err != nil {
			return nil, err
		}
		channels := m.Data.Channels
		for _, s := range m.Data.Sources {
			channels = slices.Concat(channels, s.Channels)
		}
		copies = append(copies, eval.Copy{Name: m.copyName(file), Content: c.CSV(channels)})
	}
	return copies, nil
}
