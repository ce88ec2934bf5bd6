// Package guard judges a whole run from its totals, before its first write. It does no I/O.
package guard

import (
	"nesso/engine/internal/plan"
	"nesso/engine/rule"
)

// Totals are what a run would do.
type Totals struct {
	// Rows counts the rows that the source listed, and Open the known records that Nesso has not closed.
	Rows, Open int
	// Closing counts the open records whose rows have left the list.
	Closing int
}

// Add counts one row's decision.
func (t *Totals) Add(*plan.Decision) { t.Rows++ }

// Habits are what is known of the integration from before this run.
type Habits struct {
	// ClosesAgreed is true once a person has said yes to a close.
	ClosesAgreed bool
	// SplitList is true when this input may be only the rest of a list that came in several files.
	SplitList bool
}

// Verdict is what may go ahead.
type Verdict struct {
	// AskToClose is why the closes wait for a yes, or nil when they need not.
	AskToClose error
}

// Judge runs every check on a whole run.
func Judge(in rule.Integration, habits Habits, totals Totals) Verdict {
	return Verdict{AskToClose: reasonToAsk(in.Close, habits, totals)}
}
