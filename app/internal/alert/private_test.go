package alert

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"nesso/assets"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestNoSentenceOfTheCatalogueCanCarryACustomersData(t *testing.T) {
	const name, phone = "Rossi", "0432555123"
	code, argument := regexp.MustCompile(`^"([\w.]+)" =`), regexp.MustCompile(`\{\{[^.}]*\.(\w+)\}\}`)
	files, _ := fs.Glob(assets.Messages, "messages/*.en.toml")
	tried := 0
	for _, file := range files {
		content, _ := fs.ReadFile(assets.Messages, file)
		for line := range strings.Lines(string(content)) {
			if !code.MatchString(line) {
				continue
			}
			m := report.Say(code.FindStringSubmatch(line)[1]).Naming([]report.Record{{Name: name}})
			for _, found := range argument.FindAllStringSubmatch(line, -1) {
				m = m.With(found[1], name)
			}
			m = report.Say("alert.failed").Because(m.With("key", phone).With("value", phone).With("name", phone).With("cause", phone))
			tried++
			if said := (Situation{}).withoutData(m).Error(); strings.Contains(said, name) || strings.Contains(said, phone) {
				t.Error(said)
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d sentences were tried", tried)
	}
}

func TestACauseKeepsItsCountsAndWhatWasConfigured(t *testing.T) {
	s := Situation{Config: rule.Config{Integrations: []rule.Integration{{Mapping: []rule.MappingRow{{Column: "Città"}, {Column: "nome"}}}}}}
	for want, m := range map[string]report.Message{
		`The columns "città", "nome" are missing. The file has: ….`: report.Say("source.missing_column").Count(2).
			With("column", `"città", "nome"`).With("found", "33100"),
		"The last line, 7, is cut short: it has 2 of 5 cells.": report.Say("source.cut_short").Num("line", 7).Num("found", 2).Num("expected", 5),
	} {
		if got := s.withoutData(m).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
