package report

// Fit is how the rows of an input fare in a mapping's conversion. What takes a look at Espo's records,
// such as a link or a duplicate, is for a preview to tell.
type Fit struct {
	// Whole is false when only the first rows were tried.
	Whole bool
	// Rows are those that the filter keeps or, when ByCode, their identities. Failed have a field that fails.
	Rows, Failed int
	ByCode       bool
	// Untried rows have too many or too few cells or no code, or are beyond the filter's judgement.
	Untried int
	// Fields follow the mapping's rows.
	Fields []FieldFit
}

// FieldFit is how they fare in one mapping row.
type FieldFit struct {
	// Err is why the mapping row cannot be tried at all.
	Err error
	// First is the first value that is not empty.
	First string
	// Emptied counts the filled cells of which a transform leaves nothing.
	Failed, Emptied int
	// Line, Cell and Why tell of the first row that fails or, when none does, of the first that is emptied.
	Line int
	Cell string
	Why  Message
}

// Value is one of the different values that reach a value map.
type Value struct {
	Text string
	Rows int
	// Gives is what Espo gets while the map does not list the value, unless Refused.
	Gives   string
	Refused bool
	// Proposed is the option that a refused value plainly stands for, if there is one.
	Proposed string
}
