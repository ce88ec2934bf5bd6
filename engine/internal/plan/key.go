package plan

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/source"
)

// MaxKeyBytes is the size of the key field in Espo.
const MaxKeyBytes = 150

// Identity spells a row's identity cells. It is empty when every cell is. The spelling is stored in Espo, so
// StoredKeys has to find each one that it ever gave.
func Identity(cells []source.Cell) string {
	return join(cells, func(cell source.Cell) string { return convert.Code(cell.Text) })
}

// EarlierIdentity gives what the first release made of the same cells, or nothing when that is their identity.
func EarlierIdentity(cells []source.Cell, identity string) string {
	earlier := join(cells, func(cell source.Cell) string { return strings.TrimSpace(cmp.Or(cell.Earlier, cell.Text)) })
	if earlier == identity {
		return ""
	}
	return earlier
}

func join(cells []source.Cell, read func(source.Cell) string) string {
	if len(cells) == 1 || convert.IsRecalled(cells) {
		return read(cells[0])
	}
	parts := make([]string, len(cells))
	for i, cell := range cells {
		parts[i] = read(cell)
	}
	return convert.JoinCodes(parts)
}

// hashVersion changes when the same cells and mapping could give other values, so that every row is compared again.
const hashVersion = "1"

// Hasher hashes rows under one mapping. It is not safe for concurrent use.
type Hasher struct {
	seed   uint64
	buffer []byte
	// skipped is the place of a cell that counts for nothing, or a negative number.
	skipped int
}

// NewHasher starts a hasher for a mapping's fingerprint.
func NewHasher(fingerprint string) *Hasher {
	return &Hasher{seed: xxh3.HashString(hashVersion + fingerprint), skipped: -1}
}

// Without leaves the cell at one place out of every hash.
func (h *Hasher) Without(place int) *Hasher {
	h.skipped = place
	return h
}

// Cells hashes a row as it was read: converting first would cost more than the rest of an unchanged night.
func (h *Hasher) Cells(cells []source.Cell) Hash {
	h.buffer = h.buffer[:0]
	for i, cell := range cells {
		if i == h.skipped {
			continue
		}
		h.buffer = append(h.buffer, byte(cell.Kind))
		h.add(strings.TrimSpace(cell.Text))
		h.add(cell.Exact)
	}
	// The low bit keeps a real hash apart from zero.
	return Hash(xxh3.HashSeed(h.buffer, h.seed) | 1)
}

// Earlier gives the hash that the first release made of the same row.
func (h *Hasher) Earlier(cells []source.Cell) Hash {
	earlier := slices.Clone(cells)
	for i, cell := range cells {
		switch earlier[i].Text = cmp.Or(cell.Earlier, cell.Text); {
		case cell.Earlier == "":
		case cell.Earlier == source.EarlierBlank:
			earlier[i] = source.Cell{}
		case cell.Kind == source.Instant: // it was taken for a wall time
			earlier[i].Kind = source.WallTime
			earlier[i].Exact, _, _ = strings.Cut(cell.Earlier, ".")
		case cell.Kind == source.Number && cell.Text == cell.Exact: // it was rounded
			earlier[i].Exact = cell.Earlier
		}
	}
	return h.Cells(earlier)
}

func (h *Hasher) add(text string) {
	h.buffer = append(binary.AppendUvarint(h.buffer, uint64(len(text))), text...)
}
