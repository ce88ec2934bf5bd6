package engine_test

import (
	"strings"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// typeIn adds the records of a table whose first column is their name.
func (e *example) typeIn(table [][]string) {
	e.saveOnce()
	for _, row := range table[1:] {
		values := espotest.Values{"name": row[0]}
		for i, attribute := range table[0][1:] {
			if row[i+1] != "" {
				values[attribute] = row[i+1]
			}
		}
		e.crm.Create(strings.TrimPrefix(table[0][0], "Typed in "), values)
	}
}

// settle carries out a command on look-alikes. RECORD stands for the first that the row is offered.
func (e *example) settle(words []string) {
	w, args := *e.world, words[3:]
	w.in.ID = e.ids[words[2]]
	switch {
	case words[1] == "create-anyway":
		w.must(w.CreateAnyway(w.ctx, w.in.ID, args))
	case args[0] == "--all":
		w.answer(report.Answers{Same: w.links().Pairs})
	case args[0] == "--hand-to-espo":
		w.must(w.HandToEspo(w.ctx, w.in.ID, args[1]))
	default:
		for _, alike := range w.links().LookAlikes {
			if alike.Key == args[0] {
				w.answer(same(alike.Key, alike.Candidates[0].ID))
			}
		}
	}
}
