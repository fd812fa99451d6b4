package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/faultlab-go/faultlab/lib"
	"github.com/faultlab-go/faultlab/lib/dataset"
)

func TestVersionAndCitation(t *testing.T) {
	expect(t, "--version", 0, "faultlab version "+lib.Version, lib.Identity())
	citation := fileWith(t, "../../../CITATION.cff")
	if !strings.Contains(citation, "\nversion: "+lib.Version+"\n") {
		t.Errorf("CITATION.cff does not state version %s", lib.Version)
	}
	for _, name := range dataset.Names() {
		if !regexp.MustCompile(`Data sets?:.* ` + name + `[,.]`).MatchString(citation) {
			t.Errorf("CITATION.cff does not credit %s", name)
		}
	}
}
