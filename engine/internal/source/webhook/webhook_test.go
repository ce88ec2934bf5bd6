package webhook_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/sourcetest"
	"nesso/engine/internal/source/webhook"
	"nesso/engine/report"
)

func store(t *testing.T, dir, name, body string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(body), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func asJSON(table sourcetest.Table) string {
	var objects []string
	for _, row := range table.Rows {
		var properties []string
		for i, text := range row {
			value, _ := json.Marshal(text)
			properties = append(properties, fmt.Sprintf("%q: %s", table.Header[i], value))
		}
		objects = append(objects, "{"+strings.Join(properties, ",")+"}")
	}
	return "[" + strings.Join(objects, ",\n") + "]"
}

func TestWebhookKeepsTheContract(t *testing.T) {
	sourcetest.Run(t, sourcetest.Kind{
		Serve: func(t *testing.T, table sourcetest.Table) source.Source {
			dir := t.TempDir()
			store(t, dir, "1.json", asJSON(table))
			return webhook.New("shop", dir)
		},
		Unreachable: func(t *testing.T) source.Source {
			if runtime.GOOS == "windows" {
				t.Skip("Windows takes a file for a missing folder")
			}
			return webhook.New("shop", store(t, t.TempDir(), "not-a-folder", ""))
		},
		Partial: true, Sparse: true, Finishes: true,
	})
}

func read(t *testing.T, body string, columns ...string) ([]source.Row, error) {
	return sourcetest.Read(t, sourcetest.OnlyPart(t, webhook.Example("example", []byte(body)), columns...))
}

func TestPropertiesBecomeCells(t *testing.T) {
	const body = "\uFEFF" + `{"id": 12345678901234567890.10, "big": 1.2e3, "huge": 1e999999999, "ok": false, "none": null, "empty": "",
		"address": {"City": "Udine"}, "a.b": "flat", "tags": [ "x", 2 ], "phones": [{"n": "040"}], "Name": "upper", "name": "lower"}`
	for column, want := range map[string]source.Cell{
		"id":           {Text: "12345678901234567890.10", Exact: "12345678901234567890.10", Kind: source.Number},
		"big":          {Text: "1200", Exact: "1200", Kind: source.Number},
		"huge":         {Text: "1e999999999"},
		"ok":           {Text: "false", Exact: "false", Kind: source.Bool},
		"none":         {},
		"none.city":    {},
		"empty":        {},
		"address.city": {Text: "Udine"},
		"address.zip":  {Kind: source.Absent},
		"other":        {Kind: source.Absent},
		"a.b":          {Text: "flat"},
		"tags":         {Text: `["x",2]`},
		"tags.0":       {Text: "x"},
		"phones.0.n":   {Text: "040"},
		"Name":         {Text: "upper"},
		"name":         {Text: "lower"},
	} {
		rows, err := read(t, body, column)
		if err != nil || len(rows) != 1 || rows[0].Flaw != nil || rows[0].Cells[0] != want {
			t.Errorf("%s: %+v, %v; want %+v", column, rows, err, want)
		}
	}
}

func TestAValueThatIsNotThereToReadFlawsItsRow(t *testing.T) {
	for _, body := range []string{`{"a": {"b": 1}}`, `{"a": [{"b": 1}]}`, `{"a": "\ud800"}`} {
		if rows, err := read(t, body, "a"); err != nil || rows[0].Flaw == nil {
			t.Errorf("%s: %+v, %v", body, rows, err)
		}
	}
}

func TestABodyThatIsNotObjectsIsRejectedWhole(t *testing.T) {
	for body, code := range map[string]string{
		``:                      "source.webhook_not_json",
		`[{"a": 1}, {"a": `:     "source.webhook_not_json",
		`{"a": 1} {"a": 2}`:     "source.webhook_not_json",
		"{\"a\": \"Forl\xec\"}": "source.webhook_not_json",
		`null`:                  "source.webhook_not_object",
		`[{"a": 1}, [2]]`:       "source.webhook_not_object",
		`{"a": 1, "a": 2}`:      "source.webhook_ambiguous",
		`{"A": 1, " a": 2}`:     "source.webhook_ambiguous",
		strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40):     "source.webhook_too_complex",
		`{"a": [` + strings.Repeat("1,", webhook.MaxProperties) + `1]}`: "source.webhook_too_complex",
	} {
		rows, err := read(t, body, "a")
		if fault, _ := errors.AsType[source.Fault](err); fault.Message.Code != code || len(rows) > 0 {
			t.Errorf("%.30q: %d rows and %v, want %s", body, len(rows), err, code)
		}
	}
}

func TestASampleOffersEveryPathOfTheBody(t *testing.T) {
	got, err := webhook.Example("", []byte(`[{"z": 1, "t": [1]}, {}, {"a": {"b": true}}]`)).Sample(t.Context(), 5)
	want := report.Sample{Columns: []string{"z", "t", "a.b"}, Rows: [][]string{{"1", "[1]", ""}, {"", "", "true"}}}
	absent := report.TypedCell{Kind: uint8(source.Absent)}
	want.Typed = map[[2]int]report.TypedCell{
		{0, 0}: {Kind: uint8(source.Number), Exact: "1"}, {0, 2}: absent, {1, 0}: absent, {1, 1}: absent, {1, 2}: {Kind: uint8(source.Bool), Exact: "true"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestBodiesComeInNameOrderWhateverTheirAge(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"2.json", "1.json", "3.json.tmp"} {
		store(t, dir, name, `{"a": "`+name+`"}`)
	}
	delivery, err := webhook.New("shop", dir).Fetch(t.Context(), source.Request{Columns: []string{"a"}})
	var got []string
	for _, part := range delivery.Parts {
		got = append(got, sourcetest.MustRead(t, part)[0].Cells[0].Text)
	}
	if diff := cmp.Diff([]string{"1.json", "2.json"}, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestNothingWaitsBeforeTheFirstCall(t *testing.T) {
	from := webhook.New("shop", filepath.Join(t.TempDir(), "never-made"))
	if parts := sourcetest.Fetch(t, from).Parts; len(parts) > 0 {
		t.Errorf("%d parts", len(parts))
	}
	if _, err := from.Sample(t.Context(), 1); !errors.Is(err, report.Say("source.webhook_nothing")) {
		t.Errorf("Sample: %v", err)
	}
}
