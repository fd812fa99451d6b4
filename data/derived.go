package data

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// hydraulicCatalog lists the rig's cycles. Each line of the profile holds a cycle's
// four settings and a flag. A run is a stretch of cycles in which a target keeps its setting.
func hydraulicCatalog(profile []byte) ([]byte, error) {
	targets := []string{"cooler", "valve", "pump", "accumulator"}
	header := []string{"row", "rate", "unstable"}
	for _, target := range targets {
		header = append(header, target, target+"_run")
	}
	var files []string
	for _, sensor := range strings.Fields("EPS1 FS1 FS2 PS1 PS2 PS3 PS4 PS5 PS6") {
		header = append(header, "file."+sensor)
		files = append(files, "mirror-1hz/"+sensor+"_normalized.csv")
	}
	for _, sensor := range strings.Fields("CE CP SE TS1 TS2 TS3 TS4 VS1") {
		header = append(header, "file."+sensor)
		files = append(files, "original/"+sensor+".txt")
	}

	reader := csv.NewReader(bytes.NewReader(profile))
	reader.Comma = '\t'
	reader.FieldsPerRecord = len(targets) + 1
	cycles, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	rows := [][]string{header}
	runs := make([]int, len(targets))
	for i, cycle := range cycles {
		row := []string{strconv.Itoa(i + 1), "1", cycle[len(targets)]}
		for j := range targets {
			if i == 0 || cycle[j] != cycles[i-1][j] {
				runs[j]++
			}
			row = append(row, cycle[j], fmt.Sprintf("run-%03d", runs[j]))
		}
		rows = append(rows, append(row, files...))
	}
	return encode(rows)
}

// mafauldaCatalog returns the feature table with a column for the rig's set-up:
// the condition and its severity, which are the first two columns.
func mafauldaCatalog(table []byte) ([]byte, error) {
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		setup := "setup"
		if i > 0 {
			setup = row[0] + "-" + row[1]
		}
		rows[i] = slices.Insert(row, 2, setup)
	}
	return encode(rows)
}

func encode(rows [][]string) ([]byte, error) {
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}
