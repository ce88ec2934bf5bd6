package main

import (
	"net/http/httptest"
	"testing"

	"nesso/engine/practice"
)

// Each lap fails unless its contender wrote what it was given, so this keeps the bench in step with the engine.
func TestEveryLapDoesItsWork(t *testing.T) {
	crm, err := practice.New(practice.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(crm)
	defer server.Close()
	t.Setenv("NESSO_TEST_ESPO_URL", server.URL)
	t.Setenv("NESSO_TEST_ESPO_ADMIN", practice.Admin)
	t.Setenv("NESSO_TEST_ESPO_PASSWORD", practice.Password)

	if err := run(t.Context(), sizes{script: 2, single: 2, load: 20, night: 100, sample: 10}); err != nil {
		t.Fatal(err)
	}
}
