package folder

import (
	"testing"
	"time"

	"nesso/engine/rule"
)

func TestAnExampleNameIsOneThatTheConnectionTakes(t *testing.T) {
	for pattern, want := range map[string]string{
		"":                    "erp_20260601.csv",
		"clienti*":            "clienti20260601.csv",
		"clienti.*":           "clienti.csv",
		"*.txt":               "20260601.txt",
		"cli_????-??-??.xlsx": "cli_2026-06-01.xlsx",
		"[A-C]nag.ods":        "anag.ods",
		"clienti.csv":         "clienti.csv",
		"ordini*":             "Ordini 12.xls",
		"*.tmp":               "",
	} {
		seen := []string{"Ordini 12.xls"}
		if pattern == "" {
			seen = nil
		}
		if got := Example(rule.Connection{ID: "erp", Pattern: pattern}, seen, time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)); got != want {
			t.Errorf("%q: got %q, want %q", pattern, got, want)
		}
	}
}
