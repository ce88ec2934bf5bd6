package convert

import "nesso/engine/internal/source"

// ReadOtherwiseAtFirst says whether the first release made another value of a target's cell than this one does.
func (t *Target) ReadOtherwiseAtFirst(cells []source.Cell) bool {
	if t.recipe.column == noColumn {
		return false
	}
	cell := cells[t.recipe.column]
	if tidied, _ := t.recipe.tidy(cell); tidied != cell {
		return true
	}
	text := cellText(cell)
	if phone, ok := t.Field.(phoneField); ok {
		return cutFloatTail(text) != text || phone.regionFor(text, t.countryIn(cells)) != phone.locale.region
	}
	return t.recipe.content == numbers && wholePrice.MatchString(text)
}
