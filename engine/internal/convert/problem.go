package convert

import (
	"errors"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Problem is what is wrong with one field of a row.
type Problem struct {
	Target int
	// Columns are the places of the cells in which it can be mended.
	Columns []int
	Message report.Message
	// Skipped is true when the row goes on without the field. Otherwise the problem rejects the row.
	Skipped bool
}

// ProblemOf gives the problem of a target whose cell is refused for a reason.
func (m *Mapping) ProblemOf(target int, why report.Message) Problem {
	t := &m.Targets[target]
	if t.total != nil {
		return Problem{Target: target, Message: why} // no one cell is to blame
	}
	columns := t.recipe.columns()
	if errors.Is(why, errPhoneCountry) {
		columns = append(columns, t.country.columns()...)
	}
	if errors.Is(why, errNotComputed) {
		columns = m.blamed(why, columns)
	}
	return Problem{Target: target, Columns: columns, Message: why, Skipped: t.skips(why)}
}

// skips says whether a bad cell holds back only its own field. Unless the mapping row chooses, that is so where
// nobody would rather lose the customer, and never where the cell is what keeps a twin out.
func (t *Target) skips(why report.Message) bool {
	switch {
	case t.Required || t.onBad != "":
		return !t.Required && t.onBad == rule.SkipCell
	case t.def.Required || errors.Is(why, errNotComputed):
		return false
	case slices.Contains([]string{"phone", "email", "url"}, t.def.Type):
		return true
	}
	return !t.Unique && (errors.Is(why, ErrSheetError) || errors.Is(why, ErrLostDigits))
}

func (r *recipe) columns() (columns []int) {
	if r.column != noColumn {
		columns = append(columns, r.column)
	}
	if r.value != nil {
		columns = append(columns, r.value.columns...)
	}
	for _, s := range r.steps {
		columns = append(columns, s.joined...)
	}
	return columns
}

// Along gives a target and those that cannot be written without it: an amount and its currency, and a contact's
// title with its account.
func (m *Mapping) Along(target int) []int {
	for _, p := range m.prices {
		if p.currency != noTarget && (target == p.amount || target == p.currency) {
			return []int{p.amount, p.currency}
		}
	}
	if target == m.account && m.title != noTarget {
		return []int{m.account, m.title}
	}
	return []int{target}
}

// LeaveOut makes Absent the input of a target, and of those that go along with it.
func (m *Mapping) LeaveOut(inputs []Input, target int) {
	for _, i := range m.Along(target) {
		inputs[i] = Input{Absent: true}
	}
}

// Unsent says whether a row leaves the target's cell out.
func (t *Target) Unsent(cells []source.Cell) bool { return t.recipe.start(cells).Kind == source.Absent }
