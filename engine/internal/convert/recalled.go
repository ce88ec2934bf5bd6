package convert

import (
	"encoding/json"

	"nesso/engine/internal/source"
)

// Recalled gives the cells of a row that is made of values from the history, by field. They have been
// converted once already, so they travel together in the first cell and pass no transform again.
func (m *Mapping) Recalled(identity string, values map[string]Input) []source.Cell {
	cells := make([]source.Cell, len(m.Columns))
	for i := range cells {
		cells[i].Kind = source.Absent
	}
	exact, _ := json.Marshal(values) // texts and booleans always encode
	cells[0] = source.Cell{Kind: source.Recalled, Text: identity, Exact: string(exact)}
	return cells
}

// IsRecalled says whether cells come from Recalled.
func IsRecalled(cells []source.Cell) bool { return len(cells) > 0 && cells[0].Kind == source.Recalled }

func (m *Mapping) recalledInputs(cells []source.Cell) []Input {
	var values map[string]Input
	_ = json.Unmarshal([]byte(cells[0].Exact), &values) // what cannot be read is left out
	inputs := make([]Input, len(m.Targets))
	for i, target := range m.Targets {
		input, known := values[target.Name()]
		input.Absent = !known
		inputs[i] = input
	}
	return inputs
}
