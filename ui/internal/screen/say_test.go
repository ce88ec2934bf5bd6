package screen_test

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"nesso/assets"
	"nesso/engine/report"
	"nesso/ui/internal/screen"
)

func TestNoSentenceOfTheWindowNamesACommandOrAKeyOfTheConfiguration(t *testing.T) {
	// These are said only in a terminal, or on the handover page, which is for both.
	elsewhere := []string{"cli", "service", "handover"}
	jargon := regexp.MustCompile("nesso [a-z]|`|\\(--|\\b[a-z]+_[a-z]+\\b")
	files, _ := fs.Glob(assets.Messages, "messages/*.en.toml")
	for _, file := range files {
		var sentences map[string]toml.Primitive
		if _, err := toml.DecodeFS(assets.Messages, file, &sentences); err != nil {
			t.Fatal(err)
		}
		if area, _, _ := strings.Cut(path.Base(file), "."); slices.Contains(elsewhere, area) || area == "ui" || area == "form" {
			continue
		}
		for code := range sentences {
			for _, lang := range []report.Language{report.English, report.Italian} {
				if text := (&screen.Env{Lang: lang}).Say(report.Say(code).Count(2).With("key", "").With("setting", "")); text == code || jargon.MatchString(text) {
					t.Errorf("%s reads %q", code, text)
				}
			}
		}
	}
}

func TestACauseIsSaidWithLabelsAndWithoutRecordIDs(t *testing.T) {
	cause := report.Say("row.may_exist").Naming([]report.Record{{ID: "69a8f0c2b1d4e7a01", Name: "Alba", Field: "cVatNumber", Reasons: report.SameField}}).
		And(report.Say("rule.key_of.match_by"))
	env := screen.Env{Lang: report.English, FieldLabel: func(string) string { return "VAT number" }}
	got := env.Say(report.Say("run.would_be_held").Because(cause))
	if !strings.HasPrefix(got, "This record may already exist: Alba (same VAT number).") || !strings.Contains(got, "“Records already in Espo”") {
		t.Errorf("got %q", got)
	}
}
