package scan

import (
	"iter"
	"slices"

	"nesso/engine/internal/plan"
)

func (x *Index) identityColumns() int { return len(x.options.Integration.Identity) }

func (x *Index) remembers(identity string) bool {
	i, found := x.find(identity)
	return found && int(i) < x.remembered
}

// Unknown gives the keys that have a row to look at and no remembered record, each with its plan.EarlierIdentity.
func (x *Index) Unknown() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := range x.keys {
			if k := &x.keys[i]; !k.known && k.line != 0 && k.slot != unspooled && !yield(k.identity, x.earlier[k.identity]) {
				return
			}
		}
	}
}

// Adopt takes identities that Espo holds and the memory may lack, as after the loss of the data folder.
// A new row that one of them stands for goes on under that spelling.
func (x *Index) Adopt(inEspo []string) {
	stored := plan.StoredKeysOf(x.identityColumns(), inEspo)
	taken := map[string]bool{}
	for identity, earlier := range x.Unknown() {
		spelling := stored.Find(identity, earlier)
		if _, listed := x.find(spelling); !listed && !taken[spelling] {
			x.adopted[identity], taken[spelling] = spelling, true
		}
	}
	for identity, spelling := range x.adopted {
		i, _ := x.find(identity)
		x.keys[i].identity = spelling
	}
	if len(x.adopted) > 0 {
		x.places = newPlaces(x.keys, len(x.keys))
	}
	x.unremembered = slices.DeleteFunc(slices.Clone(inEspo), func(identity string) bool { _, found := x.find(identity); return found })
}

// Respelt gives, for each new key, the stored ones that no row lists and that are the same number: 00184 for 184.
// It leaves out the keys that a person has already decided on.
func (x *Index) Respelt() map[string][]string {
	left := map[string][]string{}
	note := func(identity string) {
		number := plan.AsNumber(identity, x.identityColumns())
		left[number] = append(left[number], identity)
	}
	for identity := range x.Known(false) {
		note(identity)
	}
	for _, identity := range x.unremembered {
		note(identity)
	}
	respelt := map[string][]string{}
	if len(left) == 0 {
		return respelt
	}
	for identity := range x.Unknown() {
		i, _ := x.find(identity)
		if same := left[plan.AsNumber(identity, x.identityColumns())]; same != nil && !x.keys[i].flags.Has(plan.CreateAnyway) {
			respelt[identity] = same
		}
	}
	return respelt
}

// Records counts the keys that have a remembered record.
func (x *Index) Records() (n int) {
	for i := range x.keys {
		if x.keys[i].known {
			n++
		}
	}
	return n
}

// Unremembered gives the identities that Espo holds, and that neither the memory nor a row has. Adopt finds them.
func (x *Index) Unremembered() []string { return x.unremembered }

// Flags gives those that the memory has for a key.
func (x *Index) Flags(identity string) plan.Flags {
	if i, found := x.find(identity); found {
		return x.keys[i].flags
	}
	return 0
}
