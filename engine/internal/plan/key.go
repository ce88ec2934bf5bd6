package plan

import (
	"encoding/binary"
	"strings"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
)

// MaxKeyBytes is the size of the key field in Espo.
const MaxKeyBytes = 150

var identityEscaper = strings.NewReplacer(`\`, `\\`, `|`, `\|`)

// Identity spells a row's identity cells. The spelling is permanent, since it is stored in Espo.
// It is empty when every cell is.
func Identity(cells []source.Cell) string {
	if len(cells) == 1 {
		return strings.TrimSpace(cells[0].Text)
	}
	parts := make([]string, len(cells))
	empty := true
	for i, cell := range cells {
		parts[i] = identityEscaper.Replace(strings.TrimSpace(cell.Text))
		empty = empty && parts[i] == ""
	}
	if empty {
		return ""
	}
	return strings.Join(parts, "|")
}

// hashVersion changes when the same cells and mapping could give other values, so that every row is compared again.
const hashVersion = "1"

// Hasher hashes rows under one mapping. It is not safe for concurrent use.
type Hasher struct {
	seed   uint64
	buffer []byte
}

// NewHasher starts a hasher for a mapping's fingerprint.
func NewHasher(fingerprint string) *Hasher {
	return &Hasher{seed: xxh3.HashString(hashVersion + fingerprint)}
}

// Cells hashes a row as it was read: converting first would cost more than the rest of an unchanged night.
func (h *Hasher) Cells(cells []source.Cell) Hash {
	h.buffer = h.buffer[:0]
	for _, cell := range cells {
		h.buffer = append(h.buffer, byte(cell.Kind))
		h.add(strings.TrimSpace(cell.Text))
		h.add(cell.Exact)
	}
	// The low bit keeps a real hash apart from zero.
	return Hash(xxh3.HashSeed(h.buffer, h.seed) | 1)
}

func (h *Hasher) add(text string) {
	h.buffer = append(binary.AppendUvarint(h.buffer, uint64(len(text))), text...)
}
