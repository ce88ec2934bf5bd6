package store

import (
	"path/filepath"
	"reflect"
	"testing"

	"nesso/engine/report"
)

// journaled opens a file whose one entry has some messages, and gives a way to read that entry.
func journaled(t *testing.T, messages ...report.Message) (*DB, func() report.Run) {
	t.Helper()
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "nesso.db"))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	must(t, db.Update(t.Context(), func(tx *Tx) {
		run := tx.BeginRun(tx.AddScope("espo", "accounts", "Account"), report.Run{Language: report.Italian})
		for _, message := range messages {
			tx.AddMessage(run, report.Italian, message)
		}
	}))
	return db, func() report.Run {
		runs, err := db.Journal(t.Context(), "espo", "", true, 1)
		must(t, err)
		return runs[0]
	}
}

func TestTheJournalKeepsAMessageWholeBesideItsText(t *testing.T) {
	cause := report.Say("row.key_on_several").Naming([]report.Record{{ID: "a1", Name: "Alba"}}).Offer(report.ListCloses, "accounts")
	said, killed := report.Say("closing.refused").With("key", "A").Because(cause), report.Say("run.killed")
	db, entry := journaled(t, said)
	must(t, db.Update(t.Context(), func(tx *Tx) { tx.EndKilledRuns(1) }))
	run := entry()
	if !reflect.DeepEqual(run.Messages, []report.Message{said, killed}) {
		t.Errorf("the messages are %#v", run.Messages)
	}
	if !reflect.DeepEqual(run.Lines, []string{said.In(report.Italian), killed.In(report.Italian)}) {
		t.Errorf("the lines are %q", run.Lines)
	}
}

func TestForgetRemovesTheMessagesAboutAKey(t *testing.T) {
	about := func(key string) report.Message {
		return report.Say("closing.refused").With("key", key).With("cause", "Alba")
	}
	db, entry := journaled(t, about("A"), report.Say("closing.not_judged").Because(about("A")), about("B"))
	must(t, db.Forget(t.Context(), Customer{Integrations: []string{"accounts"}, Identity: "A", Key: "accounts:A"}))
	if run := entry(); len(run.Lines) != 1 || !reflect.DeepEqual(run.Messages, []report.Message{about("B")}) {
		t.Errorf("what is left is %q, %#v", run.Lines, run.Messages)
	}
}
