package formula

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func execute(t *testing.T, source, userType string) (map[string]any, error) {
	t.Helper()
	script, err := Parse(source)
	if err != nil {
		t.Fatalf("Parse(%q): %v", source, err)
	}
	record, user := map[string]any{}, map[string]any{"type": userType, "name": "Anna"}
	return record, script.Run(Env{
		Get:  func(name string) any { return record[name] },
		Set:  func(name string, value any) { record[name] = value },
		User: func(name string) any { return user[name] },
		Now:  time.Date(2025, 7, 1, 22, 30, 0, 0, time.UTC),
	})
}

func TestScriptsSetAttributes(t *testing.T) {
	const badge = `if (env\userAttribute('type') != 'api' && env\userAttribute('type') != 'system') {
		badge = string\concatenate('by ', env\userAttribute('name'), ' ', datetime\format(datetime\now(), 'Europe/Rome', 'DD/MM/YYYY HH:mm'));
	}`
	for name, c := range map[string]struct {
		source, user string
		want         map[string]any
	}{
		"a person, in local time":  {badge, "regular", map[string]any{"badge": "by Anna 02/07/2025 00:30"}},
		"an API user":              {badge, "api", map[string]any{}},
		"comment marks in strings": {"/* a = 1; */ b = 'it\\'s // kept'; // c = 2", "", map[string]any{"b": "it's // kept"}},
		"spare semicolons":         {"if (true) { a = 1 }\n;\n;b = 2", "", map[string]any{"a": 1.0, "b": 2.0}},
		"else and precedence":      {"$n = 1 + 2 * 3; if ($n < 7) { a = 1; } else if ($n >= 7 || b) { a = 2; }", "", map[string]any{"a": 2.0}},
	} {
		got, err := execute(t, c.source, c.user)
		if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
			t.Errorf("%s: error %v, diff:\n%s", name, err, diff)
		}
	}
}

func TestBadSyntaxIsRefused(t *testing.T) {
	for _, source := range []string{
		"a = 1\nif (a) { b = 2; }", "a = 'open", "a = ;", "if (a { }", "if (a) { b = 1;", "f(1,", "}", "ifThen(a)",
		strings.Repeat("(", 100_000),
	} {
		if _, err := Parse(source); err == nil {
			t.Errorf("Parse(%.30q) succeeded", source)
		}
	}
}

func TestUnknownFunctionStopsTheScriptWhereItIsCalled(t *testing.T) {
	got, err := execute(t, `a = 1; b = no\such(); c = 3;`, "")
	if diff := cmp.Diff(map[string]any{"a": 1.0}, got); diff != "" || err == nil {
		t.Errorf("error %v, diff:\n%s", err, diff)
	}
}

func TestScriptCanRefuseWithItsOwnText(t *testing.T) {
	_, err := execute(t, `recordService\throwBadRequest('No code');`, "")
	if want := (Thrown{Status: http.StatusBadRequest, Message: "No code"}); !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}
