package likeness

import (
	"cmp"
	"slices"
	"sync"
)

const (
	// A row is compared in full only with the records that share most of its rarest keys. mostVisits bounds the
	// records counted for one row, and mostCompared those compared, whatever the data.
	mostVisits   = 1200
	mostCompared = 16
)

// An Index holds the records that rows are compared with. Several goroutines may use it at once.
type Index struct {
	records []subject
	// holders counts the different names that have each word.
	holders map[string]int32
	// shared has the e-mail addresses and phones that records of different names hold.
	shared map[string]bool
	// entries has a key in the high half and a record in the low half, sorted. spans says where each key's are.
	entries []uint64
	spans   map[uint32]span
	tallies sync.Pool
}

type span struct{ start, length int32 }

// NewIndex prepares the records. It does not keep the slice.
func NewIndex(records []Profile) *Index {
	x := &Index{records: make([]subject, len(records)), holders: map[string]int32{}, shared: map[string]bool{}, spans: map[uint32]span{}}
	for i, p := range records {
		x.records[i] = read(p)
	}
	x.count()
	var keys []key
	for i := range x.records {
		x.records[i].name.weigh(x.holders)
		keys = x.records[i].keys(keys)
		for _, k := range keys {
			x.entries = append(x.entries, uint64(k.hash)<<32|uint64(i))
		}
	}
	slices.Sort(x.entries)
	for start, end := 0, 0; start < len(x.entries); start = end {
		for end < len(x.entries) && x.entries[end]>>32 == x.entries[start]>>32 {
			end++
		}
		x.spans[uint32(x.entries[start]>>32)] = span{int32(start), int32(end - start)}
	}
	x.tallies.New = func() any { return &tally{votes: make([]float32, len(x.records))} }
	return x
}

// count learns which words are common and which contacts are shared. Twins among the records count once.
func (x *Index) count() {
	seen, holder := map[string]bool{}, map[string]string{}
	for i := range x.records {
		r := &x.records[i]
		if !seen[r.name.sorted] {
			seen[r.name.sorted] = true
			for _, w := range r.name.words {
				x.holders[w.text]++
			}
		}
		for _, contact := range slices.Concat(r.emails, r.phones) {
			if other, held := holder[contact]; held && other != r.name.sorted {
				x.shared[contact] = true
			}
			holder[contact] = r.name.sorted
		}
	}
}

// Find gives up to three records that the row may be, the likeliest first. Scores depend a little on all the
// index's records, so a doubtful match can come or go when they change.
func (x *Index) Find(p Profile) []Match {
	row := read(p)
	row.name.weigh(x.holders)
	t := x.tallies.Get().(*tally)
	defer x.tallies.Put(t)

	var matches []Match
	for _, c := range x.candidates(t, &row) {
		if v := &t.verdict; x.judge(v, &row, p.Person, int(c.record)) {
			m := v.Match
			m.For, m.Against = append([]Reason(nil), m.For...), append([]Reason(nil), m.Against...)
			matches = append(matches, m)
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Record-b.Record) })
	for i := 1; i < len(matches); i++ {
		if rivals(matches[0], matches[i]) {
			matches[0].Sure = false
		}
		matches[i].Sure = false
	}
	return append([]Match(nil), matches[:min(len(matches), mostMatches)]...)
}

// rivals says whether a lesser match leaves the choice to a person. A tax code outranks all that has none.
func rivals(best, other Match) bool {
	taxed := func(m Match) bool { return (&verdict{m}).has(SameVAT, SameFiscalCode) }
	return taxed(other) || other.Sure && !taxed(best)
}

// A tally is the working memory of one Find.
type tally struct {
	votes   []float32
	voted   []int32
	keys    []key
	best    []candidate
	verdict verdict
}

type candidate struct {
	record int32
	votes  float32
}

// candidates are the records that share most with the row, counting its rarest keys first.
func (x *Index) candidates(t *tally, row *subject) []candidate {
	t.keys, t.voted, t.best = row.keys(t.keys), t.voted[:0], t.best[:0]
	for i := range t.keys {
		t.keys[i].span = x.spans[t.keys[i].hash]
	}
	slices.SortFunc(t.keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.length, b.length), cmp.Compare(a.hash, b.hash)) })
	visits := int32(mostVisits)
	for _, k := range t.keys {
		// A key that very many hold still brings its first few, so that a row finds some of its thousand namesakes.
		length := k.length
		if length > visits {
			length = min(length, mostMatches)
		}
		visits -= length
		vote := k.weight / float32(8+k.length)
		for _, entry := range x.entries[k.start : k.start+length] {
			record := int32(uint32(entry))
			if t.votes[record] == 0 {
				t.voted = append(t.voted, record)
			}
			t.votes[record] += vote
		}
	}
	for _, record := range t.voted {
		c := candidate{record, t.votes[record]}
		t.votes[record] = 0
		if t.wants(c) && !row.vat.differs(x.records[record].vat) {
			t.keep(c)
		}
	}
	return t.best
}

func (t *tally) wants(c candidate) bool {
	return len(t.best) < mostCompared || c.votes > t.best[mostCompared-1].votes
}

// keep puts a candidate in its place among the best, at the cost of the last when they are full.
func (t *tally) keep(c candidate) {
	t.best = t.best[:min(len(t.best), mostCompared-1)]
	at := len(t.best)
	for at > 0 && t.best[at-1].votes < c.votes {
		at--
	}
	t.best = slices.Insert(t.best, at, c)
}
