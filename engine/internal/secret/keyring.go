package secret

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"nesso/engine/report"
)

const (
	keyringService = "Nesso"
	// keyringPatience leaves a person time to unlock the keyring, without hanging a night's run on the prompt.
	keyringPatience = 30 * time.Second
)

// ring is the system's keyring.
type ring struct {
	set      func(service, name, secret string) error
	find     func(service, name string) (string, error)
	remove   func(service, name string) error
	patience time.Duration
}

func systemRing() ring {
	return ring{set: keyring.Set, find: keyring.Get, remove: keyring.Delete, patience: keyringPatience}
}

// put uses a new name each time, so the old secret still opens if the new reference is never saved.
func (r ring) put(secret string) (string, error) {
	name := rand.Text()
	return r.ask(func() (string, error) {
		if err := r.set(keyringService, name, secret); err != nil {
			return "", err
		}
		return referencePrefix + name, nil
	})
}

func (r ring) get(reference string) (string, error) {
	return r.ask(func() (string, error) { return r.find(keyringService, entryName(reference)) })
}

func (r ring) discard(reference string) error {
	_, err := r.ask(func() (string, error) { return "", r.remove(keyringService, entryName(reference)) })
	if errors.Is(err, report.Say("secret.keyring_entry_missing")) {
		return nil
	}
	return err
}

func entryName(reference string) string { return strings.TrimPrefix(reference, referencePrefix) }

// ask abandons a call that takes too long, since the library has no way to cancel one.
func (r ring) ask(call func() (string, error)) (string, error) {
	type answer struct {
		text string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		text, err := call()
		answered <- answer{text, err}
	}()
	select {
	case a := <-answered:
		if a.err != nil {
			return "", explainKeyring(a.err)
		}
		return a.text, nil
	case <-time.After(r.patience):
		return "", report.Say("secret.keyring_silent")
	}
}

func explainKeyring(err error) report.Message {
	switch {
	case errors.Is(err, keyring.ErrNotFound):
		return report.Say("secret.keyring_entry_missing")
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return report.Say("secret.keyring_too_long")
	}
	// No bus, no service and a locked keyring share no type.
	return report.Say("secret.keyring_unavailable").Because(err)
}
