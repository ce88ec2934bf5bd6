package closing

import (
	"maps"
	"slices"

	"nesso/engine/internal/scan"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// keptByAlias gives the codes that the input lacks while it lists one of their aliases, each with the first such.
// The company is still in the list, so its record is not closed.
func keptByAlias(j *work.Job, index *scan.Index) map[string]string {
	kept, aliases := map[string]string{}, j.Reader.Aliases()
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		if code := aliases[alias]; index.Listed(alias) && !index.Listed(code) && kept[code] == "" {
			kept[code] = alias
		}
	}
	return kept
}

// noteKeptByAlias speaks every night, since no row writes those records until a person acts.
func noteKeptByAlias(j *work.Job, kept map[string]string) {
	for _, code := range slices.Sorted(maps.Keys(kept)) {
		if !j.Planner.Borrowed {
			j.Note(report.Say("alias.alone").With("key", kept[code]).With("code", code))
		}
	}
}
