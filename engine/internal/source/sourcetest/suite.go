// Package sourcetest is the conformance suite that every kind of source joins.
package sourcetest

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Table is what the suite wants served. Its columns are plain lower-case names and hold up to 200 characters of
// text. The first is the identity, and the rows are in its order. An empty cell may be stored as NULL.
type Table struct {
	Header []string
	Rows   [][]string
}

// CSV is the table as a clean file.
func (table Table) CSV() []byte {
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(append([][]string{table.Header}, table.Rows...)) // a buffer cannot fail
	return file.Bytes()
}

// Kind is how one kind of source joins the suite. The suite closes the sources that are io.Closers.
type Kind struct {
	// Serve makes a new source that has the table waiting, as one part.
	Serve func(t *testing.T, table Table) source.Source
	// Unreachable makes a source whose place is not there.
	Unreachable func(t *testing.T) source.Source
	// Secret, if any, must not show in Unreachable's errors.
	Secret string
	// Partial is true when parts never hold the whole list.
	Partial bool
	// Sparse is true when a column that is not there is Absent rather than a Fault.
	Sparse bool
	// Finishes and WritesBack say that parts are source.Finishers and source.BackWriters.
	Finishes, WritesBack bool
}

var customers = Table{
	Header: []string{"code", "name", "city"},
	Rows: [][]string{
		{"00184", "Caffè dell'Università", "Forlì"},
		{"00185", `Tubi 3/4"; raccordi, "Da Mario" | snc`, ""},
		{"00186", "first line\nsecond line", "NA"},
		{"00187", `=1+1 <b> \ 5 €`, "None"},
	},
}

// Run checks the contract of package source.
func Run(t *testing.T, kind Kind) {
	tests := []struct {
		name    string
		run     func(*testing.T)
		applies bool
	}{
		{"cells arrive as they are, in the order asked", kind.cellsArrive, true},
		{"the whole row follows the header", kind.wholeRow, true},
		{"column names match in any case and spacing", kind.namesMatch, true},
		{"a missing column is never read as empty", kind.missingColumn, true},
		{"no rows is no fault", kind.noRows, true},
		{"a long list arrives whole", kind.longList, true},
		{"reading changes nothing, even when stopped early", kind.readingChangesNothing, true},
		{"a cancelled read is an error", kind.cancelled, true},
		{"a sample shows the columns and first rows", kind.sample, true},
		{"an unreachable place is an error", kind.unreachable, true},
		{"a finished part waits no more", kind.finish, kind.Finishes},
		{"write-back changes only its cells", kind.writeBack, kind.WritesBack},
	}
	for _, test := range tests {
		if test.applies {
			t.Run(test.name, test.run)
		}
	}
}

func closedAfter(t *testing.T, s source.Source) source.Source {
	if closer, ok := s.(io.Closer); ok {
		t.Cleanup(func() {
			if err := closer.Close(); err != nil {
				t.Errorf("Close: %v", err)
			}
		})
	}
	return s
}

func (k Kind) serve(t *testing.T, table Table) source.Source {
	return closedAfter(t, k.Serve(t, table))
}

func wantTable(t *testing.T, from source.Source, want Table) {
	t.Helper()
	got := Texts(MustRead(t, OnlyPart(t, from, want.Header...)))
	if diff := cmp.Diff(want.Rows, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
}

// firstError is the error of Fetch, or else of the rows: a source may learn of a problem at either.
func firstError(ctx context.Context, t *testing.T, from source.Source, columns ...string) error {
	delivery, err := from.Fetch(ctx, source.Request{Columns: columns, Scratch: t.TempDir()})
	for _, part := range delivery.Parts {
		for _, err := range part.Rows(ctx) {
			if err != nil {
				return err
			}
		}
	}
	return err
}

func (k Kind) cellsArrive(t *testing.T) {
	part := OnlyPart(t, k.serve(t, customers), "city", "name", "code")
	var want, got [][]source.Cell
	for _, row := range customers.Rows {
		want = append(want, []source.Cell{{Text: row[2]}, {Text: row[1]}, {Text: row[0]}})
	}
	line := 0
	for _, row := range MustRead(t, part) {
		if row.Line <= line || row.Flaw != nil {
			t.Errorf("after line %d comes line %d with the flaw %v", line, row.Line, row.Flaw)
		}
		got, line = append(got, row.Cells), row.Line
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("cells (-want +got):\n%s", diff)
	}
	if info := part.Info(); info.Name == "" || info.Partial != k.Partial {
		t.Errorf("Info = %+v, want a name and Partial %t", info, k.Partial)
	}
}

func (k Kind) wholeRow(t *testing.T) {
	part := OnlyPart(t, k.serve(t, customers), "code")
	var got [][]string
	for row, err := range part.Rows(t.Context()) {
		if header := part.Info().Header; err != nil || !slices.EqualFunc(header, customers.Header, source.SameColumn) {
			t.Fatalf("header %q, error %v", header, err)
		}
		got = append(got, slices.Clone(row.All))
	}
	if diff := cmp.Diff(customers.Rows, got); diff != "" {
		t.Errorf("whole rows (-want +got):\n%s", diff)
	}
}

func (k Kind) namesMatch(t *testing.T) {
	wantTable(t, k.serve(t, customers), Table{[]string{"CODE", " Name ", "cItY"}, customers.Rows})
}

func (k Kind) missingColumn(t *testing.T) {
	from := k.serve(t, customers)
	if k.Sparse {
		if rows := MustRead(t, OnlyPart(t, from, "code", "region")); len(rows) == 0 || rows[0].Cells[1].Kind != source.Absent {
			t.Errorf("rows = %+v, want the cell Absent", rows)
		}
		return
	}
	rows, err := Read(t, OnlyPart(t, from, "code", "region"))
	if _, ok := errors.AsType[source.Fault](err); !ok || len(rows) > 0 || !strings.Contains(err.Error(), "region") {
		t.Errorf("%d rows and %v, want only a Fault that names the column", len(rows), err)
	}
}

func (k Kind) noRows(t *testing.T) {
	empty := Table{Header: customers.Header}
	wantTable(t, k.serve(t, empty), empty)
}

func (k Kind) longList(t *testing.T) {
	long := Table{Header: customers.Header}
	for i := range 1500 {
		long.Rows = append(long.Rows, []string{fmt.Sprintf("%05d", i), strings.Repeat("è", 1+i%90), "Udine"})
	}
	wantTable(t, k.serve(t, long), long)
}

func (k Kind) readingChangesNothing(t *testing.T) {
	from := k.serve(t, customers)
	first := OnlyPart(t, from, "code")
	for range first.Rows(t.Context()) {
		break
	}
	wantTable(t, from, customers)
	again := OnlyPart(t, from, "code")
	MustRead(t, again)
	if first.Info().Digest != again.Info().Digest {
		t.Errorf("the digest went from %q to %q", first.Info().Digest, again.Info().Digest)
	}
}

func (k Kind) cancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := firstError(ctx, t, k.serve(t, customers), "code")
	if _, fault := errors.AsType[source.Fault](err); err == nil || fault {
		t.Errorf("error = %v, want one that is no Fault", err)
	}
}

func (k Kind) sample(t *testing.T) {
	from := k.serve(t, customers)
	sample, err := from.Sample(t.Context(), 2)
	if err != nil || !slices.EqualFunc(sample.Columns, customers.Header, source.SameColumn) {
		t.Fatalf("columns %q, error %v", sample.Columns, err)
	}
	if diff := cmp.Diff(customers.Rows[:2], sample.Rows); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
	wantTable(t, from, customers)
}

func (k Kind) unreachable(t *testing.T) {
	from := closedAfter(t, k.Unreachable(t))
	_, sampleErr := from.Sample(t.Context(), 1)
	for _, err := range []error{firstError(t.Context(), t, from, "code"), sampleErr} {
		message, explained := errors.AsType[report.Message](err)
		if _, fault := errors.AsType[source.Fault](err); !explained || fault {
			t.Fatalf("error = %#v, want a Message that is no Fault", err)
		}
		for _, language := range []report.Language{report.English, report.Italian} {
			if text := message.In(language); text == message.Code || k.Secret != "" && strings.Contains(text, k.Secret) {
				t.Errorf("%q is no sentence, or shows the secret", text)
			}
		}
	}
}

func (k Kind) finish(t *testing.T) {
	from := k.serve(t, customers)
	wantWaiting(t, from, 1)
	part := OnlyPart(t, from, "code")
	MustRead(t, part)
	wantUnchanged(t, part)
	if moved, err := part.(source.Finisher).Finish(t.Context()); !moved || err != nil {
		t.Fatalf("Finish = %t, %v", moved, err)
	}
	wantWaiting(t, from, 0)
	if left := Fetch(t, from, "code").Parts; len(left) > 0 {
		t.Errorf("%d parts are still there", len(left))
	}
}

func wantWaiting(t *testing.T, from source.Source, want int) {
	t.Helper()
	if files, err := from.(source.Watchable).Waiting(t.Context()); len(files) != want || err != nil {
		t.Errorf("Waiting = %v, %v; want %d files", files, err, want)
	}
}

func wantUnchanged(t *testing.T, part source.Part) {
	t.Helper()
	if same, err := part.(source.Finisher).Unchanged(t.Context()); !same || err != nil {
		t.Errorf("Unchanged = %t, %v", same, err)
	}
}

func (k Kind) writeBack(t *testing.T) {
	from := k.serve(t, customers)
	part := OnlyPart(t, from, customers.Header...)
	rows := MustRead(t, part)
	want := Table{Header: customers.Header}
	var edits []source.Edit
	for i, city := range []string{"", `Sant'Agata; "centro", 1`, "NA", "Cantù"} {
		want.Rows = append(want.Rows, []string{customers.Rows[i][0], customers.Rows[i][1], city})
		if city != customers.Rows[i][2] {
			edits = append(edits, source.Edit{
				Line: rows[i].Line, Identity: rows[i].Cells[:1], Column: "city", Was: rows[i].Cells[2], Value: source.Cell{Text: city},
			})
		}
	}
	if err := part.(source.BackWriter).WriteBack(t.Context(), []string{"code"}, edits); err != nil {
		t.Fatalf("WriteBack: %v", err)
	}
	wantTable(t, from, want)
	if k.Finishes {
		wantUnchanged(t, part)
	}
}
