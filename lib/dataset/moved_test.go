package dataset

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/faultlab-go/faultlab/lib/dataset/internal/testdir"
)

func TestCSVReadsBackAsTheSameCatalog(t *testing.T) {
	const want = "file,rate,rpm,fault,load,note,x\n" +
		"a/1.csv,12000,1.2340,inner,1.500,'=1+1,V\n" +
		"a/2.csv,12000,,inner,2.25,\"a,b; \"\"c\"\"\",v\n" +
		"a/2.csv,12000,1800,inner,3,#3,w\n"
	for _, text := range []string{want, "\ufeffOur rig\r\nFile;Rate (Hz);rpm;fault;load;note;x\r\n\r\n" +
		"a\\1.csv;12 kHz;1,2340;Inner;1,500;=1+1;V\r\n" +
		"a\\2.csv;12 kHz;;inner;2,25;\"a,b; \"\"c\"\"\";v\r\n" +
		"a\\2.csv;12 kHz;1800;inner;3;#3;w\r\n",
	} {
		c := catalogOf(t, map[string]string{"c.csv": text})
		got := string(c.CSV([]string{"X"}))
		if got != want {
			t.Errorf("got:\n%s", got)
		}
		again := catalogOf(t, map[string]string{"c.csv": got})
		if !reflect.DeepEqual(again.Recordings, c.Recordings) {
			t.Errorf("read back %v, want %v", again.Recordings, c.Recordings)
		}
	}
}

func TestRelocate(t *testing.T) {
	root := testdir.Of(t, map[string]string{
		"project/rig/catalog.csv": "",
		"project/raw/a/1.csv":     "x\n1\n",
		"project/raw/b/1.csv":     "x\n2\n",
		"flat/1.csv":              "x\n3\n",
	})
	for _, c := range []struct {
		prefix, dir string
		found       bool
	}{
		{"../raw/", "project", true},
		{"../raw/", "project/rig", true},
		{"../raw/", "project/raw", true},
		{"/home/author/raw/", "project/raw", true},
		{`D:\work\raw\`, "project", true},
		{filepath.Join(root, "project/raw") + "/", "elsewhere", true},
		{"../raw/", "flat", false}, // the folder that tells two files apart is never dropped
	} {
		catalog := catalogOf(t, map[string]string{"c.csv": "file\n" + c.prefix + "a/1.csv\n" + c.prefix + "b/1.csv\n"})
		catalog.Relocate("rig/catalog.csv", filepath.Join(root, c.dir))
		signals, _, err := catalog.Source.Load(t.Context(), catalog.Recordings[1], []string{"x"})
		if (err == nil) != c.found || c.found && signals[0].Samples[0] != 2 {
			t.Errorf("%v: got %v, %v", c, signals, err)
		}
	}
}
