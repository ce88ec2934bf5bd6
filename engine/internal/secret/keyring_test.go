package secret

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"nesso/engine/report"
)

func TestRealKeyringHoldsTheSecretUntilItIsDiscarded(t *testing.T) {
	if os.Getenv("NESSO_TEST_KEYRING") != "1" {
		t.Skip("needs an unlocked keyring: see .ci/servers/keyring, which sets NESSO_TEST_KEYRING=1")
	}
	k := New("")
	first, second := put(t, k, report.Keyring, testSecret), put(t, k, report.Keyring, "another")
	if strings.Contains(first, testSecret) {
		t.Errorf("the reference %q holds the secret", first)
	}
	wantSecret(t, New(""), first, testSecret)
	wantSecret(t, New(""), second, "another")
	for _, stored := range []string{first, first, second} {
		if err := k.Discard(stored); err != nil {
			t.Fatal(err)
		}
	}
	got, err := k.Get(first)
	wantRefusal(t, got, err, "secret.keyring_entry_missing")
}

func TestAbsentKeyringIsAnErrorAndNeverClearText(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can be without a keyring")
	}
	// A process keeps its first connection to the bus, so the test runs in one of its own.
	const marker = "NESSO_TEST_WITHOUT_BUS"
	if os.Getenv(marker) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), marker+"=1", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(t.TempDir(), "bus"))
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	k := New(testKey)
	stored, err := k.Put(report.Keyring, testSecret)
	wantRefusal(t, stored, err, "secret.keyring_unavailable")
	got, err := k.Get(testReference)
	wantRefusal(t, got, err, "secret.keyring_unavailable")
	wantRefusal(t, "", k.Discard(testReference), "secret.keyring_unavailable")
	if err := k.Discard(pinnedSeal); err != nil {
		t.Errorf("discarding a seal: %v", err)
	}
}

func TestKeyringThatWaitsForItsPasswordTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := New("")
		k.ring.set = func(_, _, _ string) error {
			<-t.Context().Done()
			return nil
		}
		stored, err := k.Put(report.Keyring, testSecret)
		wantRefusal(t, stored, err, "secret.keyring_silent")
	})
}
