package table

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIndexesAndOrdersAgreeWithAPlainScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"a", "A ", "è", "e", "ß", "ss", "z"}
	indexed, plain := New(nil), map[string]Record{}
	for step := range 2000 {
		r := Record{"id": fmt.Sprintf("%03d", random.IntN(step/20+1)), "key": keys[random.IntN(len(keys))], "deleted": random.IntN(9) == 0}
		indexed.Put(r)
		plain[r.ID()] = r

		sought := keys[random.IntN(len(keys))]
		q := Query{OrderBy: "key", Limit: 1000, Floor: SortKey(sought), Match: func(r Record) bool { return Fold(r.Text("key")) >= Fold(sought) }}
		if step%2 == 0 {
			q.Probes, q.Match = []Probe{{"key", []string{sought}}}, func(r Record) bool { return Fold(r.Text("key")) == Fold(sought) }
		}
		want := slices.DeleteFunc(slices.Collect(maps.Values(plain)), func(r Record) bool { return r.Deleted() || !q.Match(r) })
		slices.SortFunc(want, func(a, b Record) int {
			return cmp.Or(cmp.Compare(Fold(a.Text("key")), Fold(b.Text("key"))), cmp.Compare(a.ID(), b.ID()))
		})
		if got, _ := indexed.Find(q); !slices.EqualFunc(got, want, maps.Equal) {
			t.Fatalf("step %d, key %q: got %v, want %v", step, sought, got, want)
		}
	}
}
