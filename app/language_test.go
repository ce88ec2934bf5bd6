package app

import (
	"testing"

	"nesso/app/internal/service"
	"nesso/engine/report"
)

func TestAServiceSpeaksTheLanguageThatItWasInstalledWith(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	for _, lang := range []report.Language{report.Italian, report.English} {
		t.Setenv(service.LanguageVariable, string(lang))
		if got := SystemLanguage(); got != lang {
			t.Errorf("told %s, it speaks %s", lang, got)
		}
	}
}
