package closing

import (
	"slices"

	"nesso/engine/internal/scan"
	"nesso/engine/internal/store"
)

// LostTails gives the ends of earlier lists that the input lacks whole, and that still have a record to close.
func (a *Absent) LostTails(index *scan.Index) (lost [][]string) {
	for _, tail := range a.job.Scope.State.Tails {
		inTail := func(c store.Close) bool { return slices.Contains(tail, c.Identity) }
		if !slices.ContainsFunc(tail, index.Listed) && slices.ContainsFunc(a.Open, inTail) {
			lost = append(lost, tail)
		}
	}
	return lost
}

// RememberTails notes how a whole list ends. A lost end is kept until its closes are answered, or the same cut
// list would close them the night after.
func (a *Absent) RememberTails(index *scan.Index) {
	a.job.Scope.State.Tails = append(a.LostTails(index), index.Tails()...)
}
