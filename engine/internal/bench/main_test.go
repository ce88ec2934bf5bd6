package main

import (
	"net/http/httptest"
	"strings"
	"testing"

	"nesso/engine/practice"
)

// Each lap fails unless its contender wrote what it was given, so this keeps the bench in step with the engine.
func TestEveryLapDoesItsWork(t *testing.T) {
	for picked, ratios := range map[string]int{"single,first,undo,load,night": 7, "undo,night": 4} {
		t.Run(picked, func(t *testing.T) {
			crm, err := practice.New(practice.Options{})
			if err != nil {
				t.Fatal(err)
			}
			server := httptest.NewServer(crm)
			defer server.Close()
			t.Setenv("NESSO_TEST_ESPO_URL", server.URL)
			t.Setenv("NESSO_TEST_ESPO_ADMIN", practice.Admin)
			t.Setenv("NESSO_TEST_ESPO_PASSWORD", practice.Password)

			var out strings.Builder
			args := strings.Fields("-script 2 -single 2 -first 20 -ceiling 1x20,2x7 -load 20 -night 100 -sample 10 -cases " + picked)
			if err := run(t.Context(), args, &out); err != nil {
				t.Fatal(err)
			}
			if got := strings.Count(out.String(), ": "); got != ratios {
				t.Errorf("%d ratios, want %d:\n%s", got, ratios, &out)
			}
		})
	}
}
