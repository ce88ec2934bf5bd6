package likeness

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// A key is something that a row and a record may share, by which the record is found without comparing it.
// Two keys with one hash only bring a needless candidate.
type key struct {
	hash   uint32
	weight float32
	span
}

// The weights of keys: a fragment of a name, a word, and what all but identifies.
const fragmentKey, wordKey, strongKey = 1, 4, 1000

// keys lists the subject's keys, each once, in the memory of an earlier list.
func (s *subject) keys(keys []key) []key {
	const fragment, mostFragments = 4, 48
	keys = keys[:0]
	add := func(weight float32, kind uint64, text string) {
		if text != "" {
			keys = append(keys, key{hash: uint32(xxh3.HashStringSeed(text, kind)), weight: weight})
		}
	}
	var joined strings.Builder
	for _, w := range s.name.words {
		if w.kind != linkWord {
			add(wordKey, 'w', w.text)
		}
		joined.WriteString(w.text)
	}
	if whole := joined.String(); whole != "" {
		add(strongKey, 'j', whole)
		padded := " " + whole + " "
		for i := 0; i+fragment <= len(padded) && i < mostFragments; i++ {
			add(fragmentKey, 'f', padded[i:i+fragment])
		}
		// These tell one "Bar Centrale" or "Mario Rossi" from the hundred others.
		named := xxh3.HashString(s.name.sorted)
		add(strongKey, 'n', s.name.sorted)
		add(strongKey, named, strings.Join(s.town, " "))
		add(strongKey, named, s.company)
		if words := s.street.words; len(words) > 0 {
			add(strongKey, named, words[len(words)-1]+s.street.number)
		}
	}
	add(strongKey, 'c', s.code)
	add(strongKey, 't', s.vat.number)
	add(strongKey, 't', s.fiscal.number)
	for _, email := range s.emails {
		add(strongKey, 'e', email)
	}
	for _, phone := range s.phones {
		add(strongKey, 'p', phone[len(phone)-phoneTail:])
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(b.weight, a.weight)) })
	return slices.CompactFunc(keys, func(a, b key) bool { return a.hash == b.hash })
}
