package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// expect runs a command line, and checks its status and that it prints each of texts.
func expect(t *testing.T, line string, status int, texts ...string) {
	t.Helper()
	var out strings.Builder
	if got := execute(t.Context(), strings.Fields(line), &out, &out); got != status {
		t.Errorf("%s: status %d, want %d:\n%s", line, got, status, &out)
	}
	for _, text := range texts {
		if !strings.Contains(out.String(), text) {
			t.Errorf("%s: no %q in:\n%s", line, text, &out)
		}
	}
}

// inFolderOf moves the test into a new folder that holds the files.
func inFolderOf(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestData(t *testing.T) {
	inFolderOf(t, map[string]string{"mirror/cwru/105.mat": "cut off"})
	t.Setenv("FAULTLAB_CACHE", "cache")
	t.Setenv("FAULTLAB_MIRROR", "mirror")
	expect(t, "data", 0, "1 of 107", "0 of 369", "CC BY-NC-SA 4.0")
	expect(t, "data check", 1, "cwru: 0 good, 1 altered, 106 missing", "105.mat is altered", "thermal-motor: 0 good")
	expect(t, "data check mfpt", 1, "faultlab data fetch mfpt")
	expect(t, "data fetch cwru mfpt", 1, "replace it in the mirror", "the mirror mirror has no mfpt/")
	expect(t, "data fetch crwu", 1, "choose from actuator, cwru")
	expect(t, "data fletch", 2)

	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "86400")
		http.Error(w, "busy", http.StatusServiceUnavailable)
	}))
	defer busy.Close()
	t.Setenv("FAULTLAB_MIRROR", busy.URL)
	expect(t, "data fetch", 1, "cannot download actuator/", "cannot download thermal-motor/", "503")
	expect(t, "data check", 0, "cwru: 0 good, 0 altered, 107 missing")
}
