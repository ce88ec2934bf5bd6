package scan

import (
	"hash/maphash"
	"math/bits"
)

// places finds a key by its identity. A map would repeat each identity's header, and take six times the memory.
type places struct {
	seed maphash.Seed
	// cells holds indexes into the keys plus one, and is kept at least half empty. Its length is a power of two.
	cells []int32
	// next is the key after the one last found. Rows often come in the keys' order, and trying it costs less than a search.
	next int32
}

func newPlaces(keys []key, room int) places {
	p := places{seed: maphash.MakeSeed(), cells: make([]int32, 2<<bits.Len(uint(room)))}
	for i := range keys {
		*p.cell(keys, keys[i].identity) = int32(i) + 1
	}
	return p
}

// cell gives the identity's cell, or the empty one that it would take.
func (p places) cell(keys []key, identity string) *int32 {
	for at := maphash.String(p.seed, identity); ; at++ {
		if cell := &p.cells[at&uint64(len(p.cells)-1)]; *cell == 0 || keys[*cell-1].identity == identity {
			return cell
		}
	}
}

func (x *Index) find(identity string) (i int32, found bool) {
	if i = x.places.next; int(i) >= len(x.keys) || x.keys[i].identity != identity {
		i = *x.places.cell(x.keys, identity) - 1
	}
	if i >= 0 {
		x.places.next = i + 1
	}
	return i, i >= 0
}

func (x *Index) add(k key) int32 {
	if 2*len(x.keys) >= len(x.places.cells) {
		x.places = newPlaces(x.keys, len(x.keys))
	}
	x.keys = append(x.keys, k)
	*x.places.cell(x.keys, k.identity) = int32(len(x.keys))
	return int32(len(x.keys) - 1)
}
