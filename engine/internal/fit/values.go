package fit

import (
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Values counts the texts that the mapping's first target has after so many steps. Those that a map step cannot
// tell apart are one, in the spelling that came first.
func Values(mapping *convert.Mapping, steps int, rows Rows) (values []report.Value, _ error) {
	places := map[string]int{}
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		if keeps, _ := mapping.Only.Keeps(row.Cells); !keeps {
			continue
		}
		text, ok := mapping.Targets[0].TextAfter(steps, row.Cells)
		if !ok {
			continue
		}
		at, seen := places[rule.MapKey(text)]
		if !seen {
			input, err := mapping.ConvertOne(0, row.Cells)
			// The text is a slice of many rows' cells, which it would keep alive.
			text, at = strings.Clone(text), len(values)
			values = append(values, report.Value{Text: text, Gives: strings.Clone(string(input.Value)), Refused: err != nil})
			places[rule.MapKey(text)] = at
		}
		values[at].Rows++
	}
	return values, nil
}
