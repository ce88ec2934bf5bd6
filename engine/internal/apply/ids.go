package apply

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
)

const shortIDLength = 17

// idMaker picks the ids of new records, in the form that the installation uses.
type idMaker struct {
	uuids bool
	// spare ids go back to their keys, so that an import which Espo carries out late creates nothing.
	spare map[string]string
	// serial starts anywhere, to keep apart the runs of one second.
	serial uint64
}

// newIDMaker goes by an id that Espo made, and gives nil for a form that it does not know.
func newIDMaker(sample string, spare map[string]string) *idMaker {
	uuids := uuid.Validate(sample) == nil
	if !uuids && len(sample) != shortIDLength {
		return nil
	}
	return &idMaker{uuids: uuids, spare: spare, serial: rand.Uint64N(1 << 35)}
}

// next starts a short id with the time, as Espo does, so that new rows go to the end of its table.
func (m *idMaker) next(identity string, now time.Time) string {
	if id := m.spare[identity]; id != "" {
		return id
	}
	if m.uuids {
		return uuid.NewString()
	}
	m.serial++
	return fmt.Sprintf("%08x%09x", uint32(now.Unix()), m.serial)
}
