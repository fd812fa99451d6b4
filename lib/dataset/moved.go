package dataset

import (
	"bytes"
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/cell"
)

// CSV returns a catalog of files in a standard form, which [ReadCatalog] reads back as the same recordings. Cells
// that name the given channels keep their letter case.
func (c *Catalog) CSV(channels []string) []byte {
	var spelled map[[2]string]string
	if s, ok := c.Source.(*source); ok {
		spelled = s.spelled
	}
	rows := make([][]string, 1+len(c.Recordings))
	for _, column := range c.Columns {
		rows[0] = append(rows[0], Inert(column))
		isChannel := cell.Find(channels, column) >= 0
		for i, r := range c.Recordings {
			text, ok := spelled[[2]string{r.ID, column}]
			if !ok || !isChannel {
				text = r.Attr[column]
			}
			if (column == "rate" || column == "rpm") && cell.Doubtful(text) {
				text += "0"
			}
			rows[i+1] = append(rows[i+1], Inert(text))
		}
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a buffer takes all
	return text.Bytes()
}

// Relocate makes a user's catalog read its files from dir, on a machine other than the one that it was written for.
// The argument was is the path that the catalog had on that machine. The folder dir may correspond to the folder
// that this path is relative to, or to any folder between that one and the folder that contains all the files.
func (c *Catalog) Relocate(was, dir string) {
	s, ok := c.Source.(*source)
	if !ok {
		return
	}
	var shared []string
	for i, r := range c.Recordings {
		for j, file := range c.files(r) {
			folders := parentOf(file)
			if i+j == 0 {
				shared = folders
			}
			for len(shared) > len(folders) || !slices.Equal(shared, folders[:len(shared)]) {
				shared = shared[:len(shared)-1]
			}
		}
	}
	s.files = moved{dir: dir, from: parentOf(was), shared: len(shared)}
}

// FindMoved returns the path of a file that was called name on another machine, and is now in or
// below dir. It drops folders from the start of name until the file is found.
func FindMoved(dir, name string) string {
	return moved{dir: dir, shared: len(parentOf(name))}.find(name)
}

// moved holds a user's files that are no longer where their catalog says.
type moved struct {
	folder // whose files need no fetching or checking
	dir    string
	from   []string // the folders that led to the catalog
	shared int      // how many folders begin the name of every file
}

func (m moved) locate(_ context.Context, name string) (string, error) { return m.find(name), nil }

func (m moved) find(name string) string {
	parts := slices.Concat(m.from, partsOf(name))
	var paths []string
	for dropped := range len(m.from) + m.shared + 1 {
		paths = append(paths, filepath.Join(m.dir, filepath.Join(parts[dropped:]...)))
	}
	if filepath.IsAbs(name) {
		paths = append(paths, name)
	}
	for _, path := range paths {
		_, err := os.Stat(path)
		if err == nil {
			return path
		}
	}
	return paths[len(paths)-1]
}

func partsOf(name string) []string { return strings.Split(strings.ReplaceAll(name, `\`, "/"), "/") }

func parentOf(name string) []string {
	parts := partsOf(name)
	return parts[:len(parts)-1]
}
