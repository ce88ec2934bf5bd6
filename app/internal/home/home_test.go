package home

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nesso/engine/report"
)

func create(t *testing.T, path string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestNobodyGetsAnEmptyFolderInPlaceOfTheirs(t *testing.T) {
	const roamingData, localData = "roaming/nesso/nesso.db", "local/nesso/nesso.db"
	for name, c := range map[string]struct {
		files      string
		redirected bool
		want       string
	}{
		"a new installation":              {"roaming/other", false, "local"},
		"a new one with a redirection":    {"roaming/other", true, "local"},
		"an earlier one":                  {roamingData, false, "roaming"},
		"an earlier one that practised":   {"roaming/nesso/practice/nesso.db", false, "roaming"},
		"an earlier one and a second":     {roamingData + " " + localData, false, "roaming"},
		"a stray file beside a new one":   {"roaming/nesso/note.txt " + localData, false, "local"},
		"an earlier one on the network":   {roamingData, true, "roaming"},
		"the same, once copied":           {roamingData + " " + localData, true, "local"},
		"the same, copied one level down": {roamingData + " local/nesso/nesso/nesso.db", true, "roaming"},
		"a profile that is off":           {"local/other", true, ""},
		"the same, once copied from":      {localData, true, "local"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file := range strings.FieldsSeq(c.files) {
				create(t, filepath.Join(dir, file))
			}
			got, err := usual(filepath.Join(dir, "local"), filepath.Join(dir, "roaming"), func(string) bool { return c.redirected })
			if c.want == "" && !errors.Is(err, report.Say("data.profile_silent")) || c.want != "" && got != filepath.Join(dir, c.want, "nesso") {
				t.Errorf("got %q (%v), want that in %q", got, err, c.want)
			}
		})
	}
}

func TestAFolderOfThisMachineIsAcceptedBeforeItExists(t *testing.T) {
	if err := Check(filepath.Join(t.TempDir(), "not", "yet")); err != nil {
		t.Error(err)
	}
}
