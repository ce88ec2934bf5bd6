package report_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"nesso/engine/report"
)

var window = report.Wording{Language: report.English, Field: strings.ToUpper, Setting: func(key string, _ report.Language) string { return "label of " + key }}

func TestTheTerminalGetsKeysAndIDsAndTheWindowGetsLabels(t *testing.T) {
	twin := report.Say("row.may_exist").Naming([]report.Record{{ID: "a1", Name: "Alba", Field: "sicCode", Reasons: "similar_name same_field", Against: "other_town"}})
	for _, c := range []struct {
		message          report.Message
		terminal, window string
	}{
		{
			report.Say("closing.not_judged").Because(twin),
			"Nothing is closed this time. This record may already exist: Alba [a1] (similar name, same sicCode, but another town). Link the row, or create it anyway.",
			"Nothing is closed this time. This record may already exist: Alba (similar name, same SICCODE, but another town). Link the row, or create it anyway.",
		},
		{
			report.Say("rule.key_of.match_by"), "An integration that borrows keys (key_of) never creates records. Remove “match_by”.",
			"An integration that borrows keys never creates records. Remove “label of match_by”.",
		},
		{report.Say("rule.connection.no_path"), "Give the folder where the files arrive (path).", "Give the folder where the files arrive."},
		{
			report.Say("closing.doubt_rejected").With("file", "a (drop_last) [69a8f0c2b1d4e7a01] match_by.csv"),
			"a (drop_last) [69a8f0c2b1d4e7a01] match_by.csv is rejected.", "a (drop_last) [69a8f0c2b1d4e7a01] match_by.csv is rejected.",
		},
	} {
		if got := c.message.In(report.English); got != c.terminal {
			t.Errorf("the terminal reads %q", got)
		}
		if got := window.Say(c.message); got != c.window {
			t.Errorf("the window reads %q", got)
		}
	}
}

func TestOnlyTheFirstRecordsAreNamed(t *testing.T) {
	for count, want := range map[int]string{5: "A, A, A, A, A.", 6: "A, A, A, A, A, ….", 60: "A, A, A, A, A, …."} {
		m := report.Say("row.key_on_several").Naming(slices.Repeat([]report.Record{{Name: "A"}}, count))
		if got := window.Say(m); !strings.Contains(got, ": "+want+" ") {
			t.Errorf("%d records read %q", count, got)
		}
	}
}

func TestAJournalEntryKeepsItsLanguageAndFallsBackOnItsText(t *testing.T) {
	gone := report.Say("row.gone_from_the_catalogue")
	run := report.Run{
		Language: report.Italian,
		Lines:    []string{"as stored", "text alone", "unknown code", "unknown cause"},
		Messages: []report.Message{report.Say("row.needed_to_create").With("field", "name"), {}, gone, report.Say("closing.not_judged").Because(gone)},
	}
	want := []string{report.Say("row.needed_to_create").With("field", "NAME").In(report.Italian), "text alone", "unknown code", "unknown cause"}
	if got := window.Lines(run); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRemediesAreFoundInCausesAndListedOnce(t *testing.T) {
	lacks := func(id string) report.Message { return report.Say("source.sftp_no_secret").Offer(report.SetSecret, id) }
	got := report.Remedies(report.Say("run.held"), report.Say("closing.not_judged").Because(lacks("erp")), lacks("erp"), lacks("shop"))
	if want := []report.Remedy{*lacks("erp").Remedy, *lacks("shop").Remedy}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
