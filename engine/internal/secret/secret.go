// Package secret turns a secret into what the data file keeps for it, and back.
package secret

import (
	"strings"

	"nesso/engine/report"
)

const (
	sealPrefix      = "enc1:"
	referencePrefix = "keyring:"
	// escapePrefix marks a clear secret that begins with one of these three prefixes.
	escapePrefix = "clear:"
	// LeftOut is what a backup holds in the place of a secret. Put never gives it.
	LeftOut = escapePrefix + "left-out"
)

// Keeper stores and opens secrets. It is safe for concurrent use, and its errors hold no secret, seal or reference.
type Keeper struct {
	sealer *sealer
	ring   ring
}

// New takes the value of NESSO_SECRET_KEY, which may be empty.
func New(key string) *Keeper {
	return &Keeper{sealer: newSealer(key), ring: systemRing()}
}

// HasKey says whether secrets can be sealed.
func (k *Keeper) HasKey() bool { return k.sealer.key != "" }

// Put gives what the data file keeps for secret. An empty secret is no secret, and stays empty in every place.
func (k *Keeper) Put(place report.SecretPlace, secret string) (stored string, err error) {
	switch {
	case place != report.ClearText && place != report.Sealed && place != report.Keyring:
		return "", report.Say("secret.unknown_place").With("place", string(place))
	case secret == "":
		return "", nil
	case place == report.Sealed && !k.HasKey():
		return "", report.Say("secret.no_key_to_seal")
	case place == report.Sealed:
		return k.sealer.seal(secret)
	case place == report.Keyring:
		return k.ring.put(secret)
	case PlaceOf(secret) != report.ClearText || strings.HasPrefix(secret, escapePrefix):
		return escapePrefix + secret, nil
	}
	return secret, nil
}

// Get gives back the secret that Put stored, wherever it is.
func (k *Keeper) Get(stored string) (string, error) {
	switch place := PlaceOf(stored); {
	case place == report.LeftOut:
		return "", report.Say("secret.left_out")
	case place == report.Sealed && !k.HasKey():
		return "", report.Say("secret.no_key_to_open")
	case place == report.Sealed:
		return k.sealer.open(stored)
	case place == report.Keyring:
		return k.ring.get(stored)
	}
	return strings.TrimPrefix(stored, escapePrefix), nil
}

// Discard removes whatever stored holds outside the data file. What is already gone is no error.
func (k *Keeper) Discard(stored string) error {
	if PlaceOf(stored) != report.Keyring {
		return nil
	}
	return k.ring.discard(stored)
}

// PlaceOf says where the secret behind a stored value is. No secret has no place.
func PlaceOf(stored string) report.SecretPlace {
	switch {
	case stored == "":
		return ""
	case stored == LeftOut:
		return report.LeftOut
	case strings.HasPrefix(stored, sealPrefix):
		return report.Sealed
	case strings.HasPrefix(stored, referencePrefix):
		return report.Keyring
	}
	return report.ClearText
}

// IsMissing says whether there is no secret behind a stored value.
func IsMissing(stored string) bool { return stored == "" || stored == LeftOut }
