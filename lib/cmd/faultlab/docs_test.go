package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/faultlab-go/faultlab/lib/experiment"
	"github.com/faultlab-go/faultlab/lib/sim"
)

var (
	fenced   = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")
	word     = regexp.MustCompile(`'[^']*'|"[^"]*"|#.*|\S+`)
	exitNote = regexp.MustCompile(`^# exits (\d)`)
)

// TestDocsExamples follows each page in a folder that holds only exampleRecordings.
//
//   - A toml block that begins with a name is saved as NAME.toml. It is run, unless the page does that.
//   - A block with a file's name after its language is saved under that name.
//   - Each faultlab line of an sh block is run. It must succeed, unless its comment says "# exits N".
func TestDocsExamples(t *testing.T) {
	pages, _ := filepath.Glob("../../../docs/*.md")
	texts := map[string]string{}
	for _, page := range append(pages, "../../../README.md") {
		texts[filepath.Base(page)] = strings.ReplaceAll(fileWith(t, page), "\r", "")
	}
	recordings := exampleRecordings(t)
	t.Setenv("FAULTLAB_CACHE", t.TempDir())
	t.Setenv("FAULTLAB_MIRROR", t.TempDir())
	references := []string{"catalog.md", "commands.md", "manifest.md", "results.md"}
	for page, text := range texts {
		t.Run(page, func(t *testing.T) {
			inFolderOf(t, recordings)
			lines := saveExamples(t, text)
			if len(lines) == 0 && slices.Contains(references, page) {
				t.Error("this reference has no example that is run")
			}
			for _, line := range lines {
				runExample(t, line)
			}
		})
	}
}

// saveExamples writes the files of a page, and returns its command lines.
func saveExamples(t *testing.T, page string) (lines []string) {
	t.Helper()
	var manifests []string
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		language, file, body := block[1], block[2], block[3]
		if language == "toml" && strings.HasPrefix(body, "name =") {
			m, err := experiment.Parse(body)
			if err != nil {
				t.Fatalf("%v in:\n%s", err, body)
			}
			file = m.Name + ".toml"
			manifests = append(manifests, file)
		}
		if file != "" {
			if err := os.WriteFile(file, []byte(body), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		for line := range strings.Lines(body) {
			if language == "sh" && strings.HasPrefix(line, "faultlab ") {
				lines = append(lines, line)
			}
		}
	}
	for _, file := range manifests {
		if !strings.Contains(strings.Join(lines, ""), " "+file) {
			lines = append(lines, "faultlab run "+file)
		}
	}
	return lines
}

// runExample runs a line with a shell's quotes, comments, * and final > FILE.
func runExample(t *testing.T, line string) {
	t.Helper()
	var args []string
	want := 0
	for _, w := range word.FindAllString(line, -1)[1:] {
		switch matches, _ := filepath.Glob(w); {
		case exitNote.MatchString(w):
			want, _ = strconv.Atoi(exitNote.FindStringSubmatch(w)[1])
		case w[0] == '#':
		case w[0] == '\'' || w[0] == '"':
			args = append(args, w[1:len(w)-1])
		case matches != nil:
			args = append(args, matches...)
		default:
			args = append(args, w)
		}
	}
	into := os.DevNull
	if n := len(args) - 2; n > 0 && args[n] == ">" {
		args, into = args[:n], args[n+1]
	}
	var stdout, stderr bytes.Buffer
	if got := execute(t.Context(), args, &stdout, &stderr); got != want {
		t.Errorf("%s: status %d, want %d:\n%s%s", strings.TrimSpace(line), got, want, &stdout, &stderr)
	}
	if err := os.WriteFile(into, stdout.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

// exampleRecordings returns the folders rig and new that docs/own-data.md describes.
func exampleRecordings(t *testing.T) map[string]string {
	t.Helper()
	fleet := sim.Bearings{Faults: []string{"healthy", "inner"}, Bearings: 4, Sizes: 1, Loads: 2}
	catalog, files := fleet.Catalog(1), map[string]string{}
	for _, r := range catalog.Recordings {
		signals, _, err := catalog.Source.Load(t.Context(), r, []string{"vibration"})
		if err != nil {
			t.Fatal(err)
		}
		bearing := strings.Replace(r.Attr["bearing"], "b0", "b", 1)
		name := fmt.Sprintf("rig/%s_%s_%s.wav", r.Attr["fault"], bearing, r.Attr["load"])
		if day, ok := map[string]string{"b7": "monday", "b8": "tuesday"}[bearing]; ok {
			name = "new/" + day + ".wav"
		}
		files[name] = wav(signals[0].Samples, uint32(signals[0].Rate))
	}
	return files
}

// wav returns a WAV file of one channel of 64-bit floats.
func wav(samples []float64, rate uint32) string {
	size := uint32(8 * len(samples))
	var file []byte
	for _, part := range []any{[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16), []uint16{3, 1}, rate, 8 * rate, []uint16{8, 64}, []byte("data"), size, samples} {
		file, _ = binary.Append(file, binary.LittleEndian, part) // which fails only for a type of no fixed size
	}
	return string(file)
}

func TestReferenceHasEveryCommandAndFlag(t *testing.T) {
	sections := strings.Split(fileWith(t, "../../../docs/commands.md"), "\n## `")
	var check func(c *cobra.Command, section string)
	check = func(c *cobra.Command, section string) {
		c.Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(sections[0]+section, "`--"+f.Name) {
				t.Errorf("docs/commands.md lacks --%s under %s", f.Name, c.Name())
			}
		})
		if !strings.Contains(section, c.CommandPath()) {
			t.Errorf("docs/commands.md lacks %s", c.CommandPath())
		}
		for _, sub := range c.Commands() {
			check(sub, section)
		}
	}
	for _, c := range commands() {
		own := ""
		for _, section := range sections[1:] {
			if strings.HasPrefix(section, c.Name()) {
				own = section
			}
		}
		check(c, own)
	}
}
