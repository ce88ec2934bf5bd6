package secret

import (
	"errors"
	"strings"
	"testing"

	"nesso/engine/report"
)

const (
	testKey       = "chiave di prova"
	testSecret    = "pàrola d’ordine"
	testReference = "keyring:ENTRY"
	// pinnedSeal was made outside Go, from the format's description. Data files hold seals like it.
	pinnedSeal = "enc1:AAECAwQFBgcICQoLDA0OD2RlZmdoaWprbG1ubx6R5eHZUDcIDJj12S6k0OAM35Zh9eSoYUBl8DThl40dk_Q"
)

func put(t *testing.T, k *Keeper, place report.SecretPlace, secret string) string {
	t.Helper()
	stored, err := k.Put(place, secret)
	if err != nil {
		t.Fatalf("Put(%s): %v", place, err)
	}
	if secret == "" {
		place = ""
	}
	if got := PlaceOf(stored); got != place {
		t.Fatalf("PlaceOf(%q) = %s, want %s", stored, got, place)
	}
	return stored
}

func wantSecret(t *testing.T, k *Keeper, stored, want string) {
	t.Helper()
	if got, err := k.Get(stored); got != want || err != nil {
		t.Fatalf("Get(%q) = %q, %v; want %q", stored, got, err, want)
	}
}

func wantRefusal(t *testing.T, text string, err error, code string) {
	t.Helper()
	if text != "" || !errors.Is(err, report.Say(code)) {
		t.Fatalf("got %q, %v; want only %s", text, err, code)
	}
	for _, hidden := range []string{testKey, testSecret, sealPrefix, testReference} {
		if strings.Contains(err.Error(), hidden) {
			t.Errorf("%q shows %q", err, hidden)
		}
	}
}

func TestClearSecretSurvivesWhateverItBeginsWith(t *testing.T) {
	k := New("")
	for _, secret := range []string{testSecret, "", " spaced ", pinnedSeal, "enc1:", "keyring:A", "clear:", "clear:enc1:x"} {
		wantSecret(t, k, put(t, k, report.ClearText, secret), secret)
	}
}

func TestSettingTheKeyLeavesClearSecretsReadable(t *testing.T) {
	stored := put(t, New(""), report.ClearText, testSecret)
	if stored != testSecret {
		t.Errorf("stored as %q", stored)
	}
	wantSecret(t, New(testKey), stored, testSecret)
}

func TestSealOfAnEarlierVersionStillOpens(t *testing.T) {
	wantSecret(t, New(testKey), pinnedSeal, testSecret)
}

func TestSealHidesTheSecretAndOpensInAnotherProcess(t *testing.T) {
	k := New(testKey)
	first, second := put(t, k, report.Sealed, testSecret), put(t, k, report.Sealed, testSecret)
	if first == second || strings.Contains(first, testSecret) {
		t.Errorf("seals %q and %q give the secret away", first, second)
	}
	wantSecret(t, New(testKey), second, testSecret)
}

func TestOpeningAndSealingDeriveOneKey(t *testing.T) {
	k := New(testKey)
	wantSecret(t, k, pinnedSeal, testSecret)
	wantSecret(t, k, put(t, k, report.Sealed, "another"), "another")
	if n := len(k.sealer.ciphers); n != 1 {
		t.Errorf("derived %d keys", n)
	}
}

func TestSealThatCannotOpenSaysWhy(t *testing.T) {
	for name, c := range map[string]struct{ key, stored, code string }{
		"no key":     {"", pinnedSeal, "secret.no_key_to_open"},
		"wrong key":  {"another key", pinnedSeal, "secret.wrong_key"},
		"altered":    {testKey, strings.Replace(pinnedSeal, "YUBl", "YUBm", 1), "secret.wrong_key"},
		"cut short":  {testKey, pinnedSeal[:13], "secret.damaged"},
		"not base64": {testKey, pinnedSeal + "!", "secret.damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := New(c.key).Get(c.stored)
			wantRefusal(t, got, err, c.code)
		})
	}
}

func TestSecretIsNeverStoredInAPlaceThatWasNotAskedFor(t *testing.T) {
	stored, err := New("").Put(report.Sealed, testSecret)
	wantRefusal(t, stored, err, "secret.no_key_to_seal")
	stored, err = New("").Put("vault", testSecret)
	wantRefusal(t, stored, err, "secret.unknown_place")
}
