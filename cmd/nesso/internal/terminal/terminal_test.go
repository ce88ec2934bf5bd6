package terminal

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPlainLeavesNothingForATerminalToObey(t *testing.T) {
	for text, want := range map[string]string{
		"Società 名前":          "Società 名前",
		"\x1b[2Jgone\a":       "�[2Jgone�",
		"a\r\nb\tc\rd":        "a↵b c�d",
		"\u009b31m \u202egpj": "�31m �gpj",
		"\x9b31m":             "�31m",
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTableCutsLongCellsButNotSentences(t *testing.T) {
	var out strings.Builder
	long := strings.Repeat("è", widestCell+1)
	table := NewScreen(&out).Table("Code", "Why").EndingInProse()
	table.Add(long, long)
	table.Add("C1", "")
	table.Print()
	want := "  Code" + strings.Repeat(" ", widestCell-2) + "Why\n  " + strings.Repeat("è", widestCell-1) + "…  " + long + "\n  C1\n"
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestTableLeavesOutTheColumnsThatNoRowReaches(t *testing.T) {
	var out strings.Builder
	table := NewScreen(&out).Table("Code", "What", "Field")
	table.Add("C1", "New")
	table.Print()
	if diff := cmp.Diff("  Code  What\n  C1    New\n", out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestTableWrapsItsCellsOnANarrowTerminal(t *testing.T) {
	var out strings.Builder
	table := (&Screen{out: &out, width: 40}).Table()
	table.Add("billingAddressCity", "San Daniele del Friuli", "C1")
	table.Print()
	if diff := cmp.Diff("  billingAddressCity  San Daniele    C1\n                      del Friuli\n", out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestALongTableIsPrintedAsItGoes(t *testing.T) {
	var out strings.Builder
	table := NewScreen(&out).Table("Code")
	for range rowsAtOnce + 1 {
		table.Add("C1")
	}
	early := strings.Count(out.String(), "C1")
	table.Print()
	if all := out.String(); early != rowsAtOnce || strings.Count(all, "C1") != rowsAtOnce+1 || strings.Count(all, "Code") != 1 {
		t.Errorf("%d rows early, then:\n%s", early, all)
	}
}

func TestProgressStaysOutOfAPipe(t *testing.T) {
	var out strings.Builder
	NewProgress(&out).Show("Reading")
	if out.Len() > 0 {
		t.Errorf("printed %q", out.String())
	}
}

func TestCancellingEndsAQuestion(t *testing.T) {
	silent, unused := io.Pipe()
	defer unused.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewKeyboard(silent, io.Discard).Line(ctx, "?"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
