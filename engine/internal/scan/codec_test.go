package scan

import (
	"reflect"
	"slices"
	"testing"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

func TestASpooledRowComesBackWholeOrNotAtAll(t *testing.T) {
	row := plan.Row{
		Identity: "C|è", Part: 2, Line: 70_000, Hash: -3, Known: true, Untrusted: true, Doubts: plan.Doubts, Problem: new(report.Say("row.repeated").With("key", "C")),
		Cells: []source.Cell{{Text: "1,5", Exact: "1.5", Kind: source.Number, Earlier: "1.5"}, {}}, All: []string{"", "\x00\n"},
	}
	addedAfterTheSpool := []string{"Sent", "Listed", "AsBefore", "Again"}
	for field, value := range reflect.ValueOf(row).Fields() {
		if value.IsZero() && !slices.Contains(addedAfterTheSpool, field.Name) {
			t.Fatalf("%s is new: add it to the codec and to this row", field.Name)
		}
	}
	data, err := rowCodec{}.Encode(nil, row)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := (rowCodec{}).Decode(data); err != nil || !reflect.DeepEqual(got, row) {
		t.Errorf("got %+v, %v", got, err)
	}
	row.Problem = nil
	data, _ = rowCodec{}.Encode(nil, row)
	for size := range data {
		if _, err := (rowCodec{}).Decode(data[:size]); err == nil {
			t.Errorf("%d bytes of %d were taken for a row", size, len(data))
		}
	}
}
