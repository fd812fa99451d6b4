// Package data describes the built-in data sets: their catalogs, and each file's size, checksum and addresses. It
// contains no recordings.
package data

import (
	"embed"
	"fmt"
	"strings"
)

// FS contains catalogs/NAME.csv, with one row per recording, and files/FOLDER.csv, with one row per file. A set
// whose labels are in its download has no catalog here.
//
//go:embed catalogs files
var FS embed.FS

// A Set is a public data set.
type Set struct {
	Name    string
	About   string
	Source  string // whom to credit
	Licence string

	// Folder is the folder of the set's files, in a mirror and in the cache.
	Folder string
	// Joins lists the folders of a set that has no folder of its own. Its catalog names files as FOLDER/FILE.
	Joins []string
	// Archive, if set, is the address of a .tar.gz that contains all the files, so that one request gets them.
	Archive string

	// Labels is the file that the catalog is made from, if the labels are in the download.
	Labels string
	// RowName, if set, identifies each recording by its row, as in "cycle 7".
	RowName string
	derive  func(labels []byte) ([]byte, error)
}

// Catalog returns the set's catalog as CSV. If the set has a file of labels, it takes that file's content.
func (s Set) Catalog(labels []byte) ([]byte, error) {
	if s.derive != nil {
		return s.derive(labels)
	}
	return FS.ReadFile("catalogs/" + s.Name + ".csv")
}

// Lookup returns the set called name.
func Lookup(name string) (Set, error) {
	var names []string
	for _, set := range Sets() {
		if set.Name == name {
			return set, nil
		}
		names = append(names, set.Name)
	}
	return Set{}, fmt.Errorf("unknown data set %q; choose from %s", name, strings.Join(names, ", "))
}
