package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) wholeInput() *engine.Input {
	w.t.Helper()
	sample, err := w.Sample(w.ctx, w.conn, engine.SampleOptions{})
	w.must(err)
	input, err := w.WholeInput(w.ctx, w.conn, engine.SampleOptions{}, sample)
	w.must(err)
	w.t.Cleanup(func() { w.must(input.Close()) })
	return input
}

func (w *world) fit(input *engine.Input) report.Fit {
	w.t.Helper()
	fit, err := w.FitMapping(w.ctx, w.in, input)
	w.must(err)
	return fit
}

func TestAMappingFitsAsManyRowsAsItsRunWrites(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping = []rule.MappingRow{{Column: "name", Field: "name"}, {Column: "city"}, {Column: "note", Field: "type"}}
		w.in.Only = &rule.Only{Expression: `text("city") != "Roma"`}
		w.save()
		var rows []string
		for i := range 60 {
			rows = append(rows, fmt.Sprintf("X%d;Altrove;Roma;;Boh", i))
		}
		w.drop(append(rows, "A;Alfa;Udine;;Customer", `B;Beta;Udine;;"a, ""b"" (c)"`, "C;Gamma;Udine;;CLIENTI", "D;;Udine;;clienti ")...)
		input := w.wholeInput()
		fit := w.fit(input)
		equal(w, []int{fit.Rows, fit.Failed, fit.Fields[0].Failed, fit.Fields[2].Failed, fit.Fields[2].Line}, []int{4, 3, 1, 3, 63})
		equal(w, fit.Fields[2].Cell, `a, "b" (c)`)
		equal(w, w.preview().Counts, report.Counts{Create: 1, Reject: 3})

		values, err := w.Values(w.ctx, w.in, w.in.Mapping[2], input)
		w.must(err)
		equal(w, values, []report.Value{
			{Text: "CLIENTI", Rows: 2, Refused: true, Proposed: "Customer"}, {Text: "Customer", Rows: 1, Gives: "Customer"}, {Text: `a, "b" (c)`, Rows: 1, Refused: true},
		})
		w.in.Mapping[2].Transform = rule.ValueMap{Pairs: []rule.Pair{{From: values[0].Text, To: "Customer"}, {From: values[2].Text, To: "Partner"}}}.Transform()
		equal(w, w.fit(input).Failed, 1)
		w.save()
		w.run(report.Counts{Create: 3, Reject: 1})
		w.holds("B", "type", "Partner")

		// The file has moved to elaborati by now.
		w.in.Mapping[2].Transform = `map("x"="Partner", *="")`
		emptied := w.fit(w.wholeInput()).Fields[2]
		equal(w, []any{emptied.Failed, emptied.Emptied, emptied.Cell}, []any{0, 4, "Customer"})
	})
}

func TestOneUnusableMappingRowDoesNotKeepTheOthersFromBeingTried(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping = []rule.MappingRow{
			{Column: "name", Field: "name"}, {Column: "city", Field: "nonesuch"}, {Column: "gone", Field: "sicCode"},
			{Column: "twice", Field: "description"}, {Column: "city", Field: "type"},
		}
		rows := []string{"code;name;city;twice;Twice", "A;Alfa;Udine;;", "B;Beta;Udine;;;;too many", ";No code;Udine;;"}
		for i := range 5000 { // more than one block of the private copy
			rows = append(rows, fmt.Sprintf("C%d;Name %d;;;", i, i))
		}
		w.put("clienti.csv", append(rows, "Z;;;;")...)
		fit := w.fit(w.wholeInput())
		var codes []string
		for _, field := range fit.Fields[1:4] {
			codes = append(codes, report.Explain(field.Err).Code)
		}
		equal(w, codes, []string{"convert.field_unknown", "source.missing_column", "fit.column_twice"})
		equal(w, []int{fit.Rows, fit.Untried, fit.Fields[0].Failed, fit.Fields[0].Line, fit.Fields[4].Failed}, []int{5002, 2, 1, 5005, 1})
	}, espotest.PracticeOnly())
}

func TestTheAssigneeAndTheTeamsAreFieldsLikeOtherLinks(t *testing.T) {
	scenario(t, func(w *world) {
		fields, err := w.Fields(w.ctx, "Account", report.English)
		w.must(err)
		for name, target := range map[string]string{"assignedUser": "User", "teams": "Team"} {
			equal(w, slices.ContainsFunc(fields, func(f report.Field) bool { return f.Name == name && f.Target == target }), true)
		}
	})
}
