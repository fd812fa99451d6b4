package draft

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/faultlab-go/faultlab/lib/param"
)

// extensions are those of files that may be recordings. Some are there to be refused by name.
var extensions = strings.Fields(".mat .csv .tsv .txt .dat .asc .lvm .wav .npy .png .jpg .jpeg .bmp " +
	".tdms .uff .unv .h5 .hdf5 .npz .xlsx .xls .parquet .flac .mp3 .ogg .tif .tiff .zip .rar .7z")

var (
	digits     = regexp.MustCompile(`\d+`)
	document   = regexp.MustCompile(`(?i)^((readme|licen[cs]e|notes|copying|makefile)(\.txt)?|catalog\.csv|study\.toml)$`)
	noFileType = regexp.MustCompile(`^(\.\d.*)?$`) // no extension, or the end of a date such as 2004.02.12
)

// cutExtension returns a path without .gz and without a known extension, and that extension in lower case.
func cutExtension(file string) (stem, extension string) {
	if strings.EqualFold(path.Ext(file), ".gz") {
		file = file[:len(file)-len(".gz")]
	}
	extension = path.Ext(file)
	if !slices.Contains(extensions, strings.ToLower(extension)) {
		return file, ""
	}
	return strings.TrimSuffix(file, extension), strings.ToLower(extension)
}

func isText(file string) bool {
	_, extension := cutExtension(file)
	return slices.Contains([]string{"", ".csv", ".tsv", ".txt", ".dat", ".asc"}, extension)
}

// mayBeRecording goes by the name of a file.
func mayBeRecording(file string) bool {
	stem, extension := cutExtension(path.Base(file))
	return !document.MatchString(path.Base(file)) && (extension != "" || noFileType.MatchString(path.Ext(stem)))
}

// covers reports whether a pattern fits a file's name, one of its folders, or several of these in a row.
func covers(pattern, file string) bool {
	wanted := strings.Split(path.Clean(strings.Trim(strings.ReplaceAll(pattern, `\`, "/"), "/")), "/")
	parts := strings.Split(file, "/")
	for ; len(parts) >= len(wanted); parts = parts[1:] {
		if slices.EqualFunc(wanted, parts[:len(wanted)], param.Match) {
			return true
		}
	}
	return false
}

// listFiles returns the files below dir that the options select.
func (d *Draft) listFiles(dir string, o Options) ([]string, error) {
	files, err := walk(dir, "", nil)
	if err != nil {
		return nil, err
	}
	var unused []string
	for _, pattern := range slices.Concat(o.Include, o.Exclude) {
		if !slices.ContainsFunc(files, func(file string) bool { return covers(pattern, file) }) {
			unused = append(unused, pattern)
		}
	}
	if len(unused) > 0 {
		d.Notes = append(d.Notes, "no file or folder is named "+some(unused, 3))
	}
	return slices.DeleteFunc(files, func(file string) bool {
		fits := func(pattern string) bool { return covers(pattern, file) }
		if slices.ContainsFunc(o.Exclude, fits) {
			return true
		}
		if len(o.Include) > 0 {
			return !slices.ContainsFunc(o.Include, fits)
		}
		return !mayBeRecording(file)
	}), nil
}

// naturalKey sorts 2 before 10.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(name, func(n string) string { return fmt.Sprintf("%020s", n) })
}

// walk lists the files below root/dir in natural order. It follows links, but not back into a folder above.
func walk(root, dir string, above []os.FileInfo) (files []string, err error) {
	full := filepath.Join(root, filepath.FromSlash(dir))
	entries, err := os.ReadDir(full)
	if err != nil {
		return nil, err
	}
	self, err := os.Stat(full)
	if err != nil || slices.ContainsFunc(above, func(info os.FileInfo) bool { return os.SameFile(info, self) }) {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(full, "run.json")); err == nil && dir != "" {
		return nil, nil // a study's results
	}
	keys := map[string]string{}
	for _, entry := range entries {
		keys[entry.Name()] = naturalKey(entry.Name())
	}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(keys[a.Name()], keys[b.Name()]) })
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" {
			continue
		}
		info, err := os.Stat(filepath.Join(full, name))
		if err != nil || !info.IsDir() {
			files = append(files, path.Join(dir, name))
			continue
		}
		below, err := walk(root, path.Join(dir, name), append(above, self))
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, nil
}
