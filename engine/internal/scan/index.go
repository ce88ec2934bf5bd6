// Package scan is a run's first pass. It keeps only each row's key, hash and place, sets the rows that need
// a look aside on disk, and finds file rejects, repeated keys and the keys that are no longer listed.
package scan

import (
	"cmp"
	"iter"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/spool"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Options say what to scan for.
type Options struct {
	Integration rule.Integration
	// Columns are those of each row's cells, with the identity first.
	Columns []string
	// Fingerprint is the mapping's.
	Fingerprint string
	// Mapping filters the rows, and works out their computed values.
	Mapping *convert.Mapping
	// Corrections go by identity. They may be added to until Rows is called.
	Corrections map[string]plan.Corrections
	// Aliases are remembered as ignored. With totals, their rows count for the codes that they stand for.
	Aliases plan.Aliases
	// Listed gives each key's plan.Row.Listed.
	Listed map[string]map[string]string
	// IsExport says whether a part is a reject export, whose sound rows go to Part.Exported and no further.
	IsExport func(source.Part) bool
	// Remembered is about how many keys the memory has.
	Remembered int
	// Dir is a private folder for the spool.
	Dir string
	// Everything sets aside the rows whose hash matches too.
	Everything bool
	// Recheck takes no row for the one of last time, even when its key is only doubted.
	Recheck bool
	// Reopens sets aside the rows of the keys that Nesso has closed.
	Reopens bool
	// CountRejected keeps the rows of a rejected file, for a preview to count.
	CountRejected bool
	// OnePartPerKey stops before a part that lists a key of an earlier one, instead of letting it win.
	OnePartPerKey bool
	// Complete, unless nil, gives the cells that count for a row whose identity can be trusted, before it is hashed.
	Complete func(plan.Row) []source.Cell
	// Limit stops after so many rows; 0 reads all.
	Limit int
	// Progress is told now and then how many rows have been read.
	Progress func(rows int)
}

// Index knows every key of the memory and of the parts read so far.
type Index struct {
	Parts []Part
	// CorrectedOut are the keys whose row the filter leaves out only because of a correction.
	CorrectedOut []string

	options Options
	// extended is room for one row's cells with its computed ones after them.
	extended []source.Cell
	// computed is how many those are, and dated is true when one of them asks for the day.
	computed int
	dated    bool
	// groups is nil unless the mapping has totals.
	groups *groups
	hasher *plan.Hasher
	places places
	keys   []key
	// remembered is how many of the keys, from the first, are the memory's, and stored finds their spellings.
	remembered int
	stored     *plan.StoredKeys
	// earlier holds the plan.EarlierIdentity of the new keys that have one.
	earlier map[string]string
	// adopted gives the spelling that Espo has for a new key, and unremembered are Espo's keys that no row lists.
	adopted      map[string]string
	unremembered []string
	rows         *spool.List[plan.Row]
	// slots says whose each spooled row is.
	slots []slot
	// overridden holds what earlier parts said of the keys that the current one lists again.
	overridden map[int32]sighting
	read       int
	// stopped is true once a part has been left for later.
	stopped bool
}

// Part is a part that has been read.
type Part struct {
	source.Part
	// Faults reject it whole.
	Faults []report.Reject
	// Untrusted is true when one of its rows has an identity that cannot be trusted.
	Untrusted bool
	// LastLine is where its last row starts.
	LastLine int
	// Exported are the rows of a reject export.
	Exported []plan.Row
	// newer names the later list that takes its place, under a mapping with totals. Its rows are then passed over.
	newer    string
	skipped  skipped
	dropped  bool
	isExport bool
	census   census
}

type key struct {
	identity   string
	remembered plan.Hash
	sighting
	flags plan.Flags
	known bool
	// glimpsed stays true even when the file that listed the key is rejected.
	glimpsed bool
}

// sighting is the row that counts for a key. line is 0 when there is none.
type sighting struct {
	hash plan.Hash
	part int32
	line int32
	// slot is the row's place in the spool, or unspooled.
	slot int32
	// yields is true for a row from the history that a later part may replace.
	yields bool
	// clash is the line of a different row with the same identity in the same part.
	clash int32
}

const (
	unspooled = -1
	noKey     = -1
)

type slot struct{ key, part int32 }

// New starts an empty index.
func New(options Options) (*Index, error) {
	rows, err := spool.New(options.Dir, rowCodec{})
	// Growing would hold two copies of the keys at once, so there is room for a night's new ones too.
	room := options.Remembered + options.Remembered/20
	x := &Index{
		options: options, hasher: plan.NewHasher(options.Fingerprint).Without(options.Mapping.Unhashed()), rows: rows,
		places: newPlaces(nil, options.Remembered), keys: make([]key, 0, room),
		earlier: map[string]string{}, adopted: map[string]string{},
		computed: options.Mapping.Computed(), dated: options.Mapping.Dated(),
	}
	if options.Mapping.HasTotals() {
		x.groups = &groups{byKey: map[int32]*group{}, lines: map[string]*codeLines{}}
	}
	x.stored = plan.NewStoredKeys(x.identityColumns(), x.remembers)
	return x, err
}

// Close releases the spool.
func (x *Index) Close() error { return x.rows.Close() }

// Remember tells the index of a key in the memory. All of them come before ReadAll.
func (x *Index) Remember(identity string, hash plan.Hash, flags plan.Flags, known bool) {
	x.add(key{identity: identity, remembered: hash, flags: flags, known: known})
	x.remembered++
	x.stored.Note(identity)
}

func (x *Index) live(i int) bool {
	s := x.slots[i]
	if int(s.part) == len(x.Parts) {
		return false // its part was left for later
	}
	if s.key == noKey {
		return !x.Parts[s.part].dropped
	}
	k := &x.keys[s.key]
	return k.line != 0 && k.part == s.part && (int(k.slot) == i || k.clash != 0)
}

// Rows gives the rows that need a look, in the source's order. It may be ranged over more than once.
func (x *Index) Rows() iter.Seq2[plan.Row, error] { return x.completed(x.rows.All(x.live)) }

// Waves gives the same rows in groups. waves holds their places among Rows, and nil makes one group of all.
func (x *Index) Waves(waves [][]int) (groups []iter.Seq2[plan.Row, error]) {
	if waves == nil {
		return append(groups, x.Rows())
	}
	var slots []int
	for i := range x.slots {
		if x.live(i) {
			slots = append(slots, i)
		}
	}
	for _, places := range waves {
		groups = append(groups, x.completed(func(yield func(plan.Row, error) bool) {
			for _, place := range places {
				if !yield(x.rows.At(slots[place])) {
					return
				}
			}
		}))
	}
	return groups
}

// Line gives the line of a key's row, or 0 when it has none.
func (x *Index) Line(identity string) int {
	if i, ok := x.find(identity); ok {
		return int(x.keys[i].line)
	}
	return 0
}

// completed adds to spooled rows what has been learned since.
func (x *Index) completed(spooled iter.Seq2[plan.Row, error]) iter.Seq2[plan.Row, error] {
	return func(yield func(plan.Row, error) bool) {
		for row, err := range spooled {
			row.Identity = cmp.Or(x.adopted[row.Identity], row.Identity)
			if i, ok := x.find(row.Identity); ok && !row.Untrusted && !row.Unjudged() && x.keys[i].clash != 0 && plan.RoleOf(row.Problem) == source.Record {
				other := x.keys[i].line
				if int(other) == row.Line {
					other = x.keys[i].clash
				}
				why := report.Say("row.repeated").With("key", row.Identity).
					Num("first", min(row.Line, int(other))).Num("second", max(row.Line, int(other)))
				row.Problem = &why
			}
			if row.Problem == nil || row.Unjudged() {
				x.amend(&row)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// Tally counts what the parts listed.
type Tally struct {
	// ToPlan is how many rows Rows gives, and Unchanged how many it leaves out, the Ignored and the Aliases among them.
	ToPlan, Unchanged, Ignored, Aliases int
	// Totalled counts the aliases whose rows went into the totals of another code.
	Totalled int
	// Open is how many remembered records Nesso has not closed.
	Open int
}

// Tally counts what the parts listed.
func (x *Index) Tally() Tally {
	var t Tally
	for i := range x.slots {
		if x.live(i) {
			t.ToPlan++
		}
	}
	for i := range x.keys {
		k := &x.keys[i]
		if k.line != 0 && k.slot == unspooled {
			t.Unchanged++
			if k.flags.Has(plan.Ignored) && x.options.Aliases[k.identity] != "" {
				t.Aliases++
			} else if k.flags.Has(plan.Ignored) {
				t.Ignored++
			}
		} else if x.groups != nil && k.glimpsed && x.options.Aliases[k.identity] != "" {
			t.Totalled++
		}
		if k.known && !k.flags.Has(plan.Closed|plan.Ignored) {
			t.Open++
		}
	}
	return t
}

// Listed says whether any part, even a rejected one, had a row for a key.
func (x *Index) Listed(identity string) bool {
	i, ok := x.find(identity)
	return ok && x.keys[i].glimpsed
}

// Applied says whether a part that was not rejected has a row for a key.
func (x *Index) Applied(identity string) bool {
	i, ok := x.find(identity)
	return ok && x.keys[i].line != 0
}

// Remembered gives the hash that the memory has for a key.
func (x *Index) Remembered(identity string) plan.Hash {
	if i, ok := x.find(identity); ok {
		return x.keys[i].remembered
	}
	return 0
}

// Known gives, with their flags, the keys that have a record and either were listed or were not.
func (x *Index) Known(listed bool) iter.Seq2[string, plan.Flags] {
	return func(yield func(string, plan.Flags) bool) {
		for i := range x.keys {
			if k := &x.keys[i]; k.known && k.glimpsed == listed && !yield(k.identity, k.flags) {
				return
			}
		}
	}
}
