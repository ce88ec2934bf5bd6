package guard

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/convert"
)

// Pairing finds the record that each new code stands for, among those whose codes have left the list.
type Pairing struct {
	// Targets are the places of the mapping's fields that tell records apart.
	Targets []int

	targets []convert.Target
	// tests go from the surest to the least sure, so that a row that was also edited still finds its record.
	tests          []test
	leaving, added []candidate
}

// test compares some targets and, with digits, the numbers in the two codes.
type test struct {
	targets []int
	digits  bool
}

// candidate has a digest for each test, which is 0 when all that the test compares is empty.
type candidate struct {
	digests []uint64
	paired  bool
}

// NewPairing takes the mapping's targets, and says which of them keep their value from night to night.
func NewPairing(targets []convert.Target, steady func(target int) bool) *Pairing {
	p := &Pairing{targets: targets}
	var names, uniques []int
	for i, target := range targets {
		if !steady(i) {
			continue
		}
		p.Targets = append(p.Targets, i)
		if target.Unique {
			uniques = append(uniques, i)
		} else if slices.Contains([]string{"name", "firstName", "lastName"}, target.Name()) {
			names = append(names, i)
		}
	}
	p.tests = []test{{p.Targets, true}, {p.Targets, false}}
	for _, unique := range uniques {
		p.tests = append(p.tests, test{targets: []int{unique}})
	}
	if len(names) > 0 {
		p.tests = append(p.tests, test{names, true}, test{targets: slices.Concat(names, uniques)})
	}
	return p
}

// Leaving adds a record whose code has left the list.
func (p *Pairing) Leaving(code string, mark func(target int) convert.Mark) {
	p.leaving = append(p.leaving, p.candidate(code, mark))
}

// Added adds a row with a new code.
func (p *Pairing) Added(code string, mark func(target int) convert.Mark) {
	p.added = append(p.added, p.candidate(code, mark))
}

func (p *Pairing) candidate(code string, mark func(int) convert.Mark) candidate {
	marks := make([]convert.Mark, len(p.targets))
	for _, i := range p.Targets {
		marks[i] = mark(i)
	}
	c := candidate{digests: make([]uint64, len(p.tests))}
	for n, test := range p.tests {
		var text []byte
		for _, i := range test.targets {
			text = append(append(text, marks[i]...), 0)
		}
		if len(text) == len(test.targets) {
			continue
		}
		if test.digits {
			text = append(text, digitsOf(code)...)
		}
		c.digests[n] = xxh3.Hash(text) | 1
	}
	return c
}

// digitsOf gives what C1 and 0001 have in common.
func digitsOf(code string) string {
	return strings.TrimLeft(strings.Join(strings.FieldsFunc(code, func(r rune) bool { return !unicode.IsDigit(r) }), ""), "0")
}

// Pairs gives, for each added row in turn, the place of its leaving record, or -1. Only a one-to-one match counts.
func (p *Pairing) Pairs() []int {
	pairs := slices.Repeat([]int{-1}, len(p.added))
	for n := range p.tests {
		leaving := alone(p.leaving, n)
		for digest, added := range alone(p.added, n) {
			if left, found := leaving[digest]; found && left >= 0 && added >= 0 {
				pairs[added], p.added[added].paired, p.leaving[left].paired = left, true, true
			}
		}
	}
	return pairs
}

// alone gives the place of the one unpaired candidate that has each digest, or -1 when several have it.
func alone(candidates []candidate, test int) map[uint64]int {
	places := map[uint64]int{}
	for i, c := range candidates {
		if digest := c.digests[test]; digest != 0 && !c.paired {
			if _, taken := places[digest]; taken {
				i = -1
			}
			places[digest] = i
		}
	}
	return places
}
