package engine_test

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"nesso/engine"
	"nesso/engine/report"
)

func TestAnEspoUnderAPrivateAuthorityIsReachedOnceItsCertificateIsSet(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"user": {"id": "1"}}`)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	e, err := engine.Open(t.Context(), t.TempDir(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	_, err = e.Connect(t.Context(), server.URL, "key", "")
	if remedies := report.Remedies(report.Explain(err)); len(remedies) != 1 || remedies[0].Kind != report.SetCertificates {
		t.Fatalf("got %v", err)
	}
	file, der := filepath.Join(t.TempDir(), "ca.cer"), server.Certificate().Raw
	set := func(content []byte) error {
		return errors.Join(os.WriteFile(file, content, 0o600), e.Set(t.Context(), "ca_file", file))
	}
	if err := set([]byte("not one")); !errors.Is(err, report.Say("setting.ca_empty")) {
		t.Errorf("got %v", err)
	}
	for _, content := range [][]byte{der, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})} {
		setErr := set(content)
		if _, err := e.Connect(t.Context(), server.URL, "key", ""); errors.Join(setErr, err) != nil {
			t.Error(setErr, err)
		}
	}
}
