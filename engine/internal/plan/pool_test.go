package plan

import (
	"testing"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestANameIsEnoughForARecordThatWasSentForACode(t *testing.T) {
	pool := NewPool(plannerFor(t, rule.Integration{Mapping: columns("name")}), false, []string{"sent"})
	for _, id := range []string{"sent", "typed"} {
		rec := crm.Record{}
		rec.Set("id", id)
		rec.Set("name", "Vite 4x20")
		pool.Add(rec)
	}
	rows := []Traits{pool.TraitsOf("A", []source.Cell{{Text: "A"}, {Text: "4X20 VITE"}}), pool.TraitsOf("B", []source.Cell{{Text: "B"}, {Text: "Vite 4x25"}})}
	found, err := pool.FindAll(t.Context(), rows, make([][]report.Record, len(rows)))
	if err != nil {
		t.Fatal(err)
	}
	same(t, "the first row's", found[0], []Alike{{Record: report.Record{ID: "sent", Name: "Vite 4x20", Reasons: "same_name was_sent"}}})
	same(t, "the second row's", len(found[1]), 0)
}
