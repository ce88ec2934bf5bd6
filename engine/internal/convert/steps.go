package convert

import "nesso/engine/internal/source"

// TextAfter gives a target's cell after its first so many steps, as a map step in that place would compare it.
// ok is false when the cell would not get that far.
func (t *Target) TextAfter(steps int, cells []source.Cell) (text string, ok bool) {
	r := t.recipe
	r.steps = r.steps[:steps]
	cell, err := r.cell(t.def.Name, cells)
	return cellText(cell), err == nil && cell.Kind != source.Absent
}

// HasSteps says whether the target has a transform.
func (t *Target) HasSteps() bool { return len(t.recipe.steps) > 0 }
