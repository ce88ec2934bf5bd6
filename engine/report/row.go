package report

import (
	"slices"
	"time"
)

// Action is what happens to a row or to a field.
type Action string

// The actions. They are stored values; Label gives the words to show.
const (
	Create       Action = "create"
	Update       Action = "update"
	Unchanged    Action = "unchanged"
	Rejected     Action = "reject"
	CellRejected Action = "cell_reject"
	Queue        Action = "conflict"
	Close        Action = "close"
	ClosePending Action = "close_pending"
	Reopen       Action = "reopen"
	Send         Action = "send"
	Skip         Action = "skip"
	WriteBack    Action = "write_back"
	Link         Action = "link"
	Settle       Action = "settle"
	Restore      Action = "undo"
	Keep         Action = "keep"
	Withdraw     Action = "withdraw"
	Drift        Action = "drift"
)

var actionLabels = map[Action]Message{
	Create: Say("action.create"), Update: Say("action.update"), Unchanged: Say("action.unchanged"),
	Rejected: Say("action.reject"), Queue: Say("action.conflict"), Close: Say("action.close"),
	ClosePending: Say("action.close_pending"), Reopen: Say("action.reopen"), Send: Say("action.send"),
	Skip: Say("action.skip"), WriteBack: Say("action.write_back"), Link: Say("action.link"),
	Settle: Say("action.settle"), Restore: Say("action.undo"), Keep: Say("action.keep"),
	Withdraw:     Say("action.withdraw"),
	Drift:        Say("drift.action"),
	CellRejected: Say("action.cell_reject"),
}

// Label names the action.
func (a Action) Label() Message { return actionLabels[a] }

// Row is what a preview or a run has to say about one key.
type Row struct {
	// Key is the identity as the source spells it.
	Key      string `json:"key"`
	Name     string `json:"name,omitempty"`
	RecordID string `json:"record_id,omitempty"`
	Line     int    `json:"line,omitempty"`
	Action   Action `json:"action"`
	// Changes has cleared fields and conflicts first.
	Changes  []Change  `json:"changes,omitempty"`
	Reject   *Reject   `json:"reject,omitempty"`
	Warnings []Message `json:"warnings,omitempty"`
	// NewDrift counts the drift among the changes that was not listed before.
	NewDrift int `json:"-"`
	// CellRejects are the cells that the row goes without.
	CellRejects []Reject `json:"cell_rejects,omitempty"`
}

// IsChange is true of a row that is not rejected, and has something to show besides being unchanged.
func (r Row) IsChange() bool { return r.Reject == nil && (r.Action != Unchanged || len(r.Changes) > 0) }

// Change is one field's value today beside the incoming one, as a person reads them. Empty is no value.
type Change struct {
	// Action is the row's own, or Queue, WriteBack, Drift or Keep for this field alone.
	Action Action `json:"action"`
	Field  string `json:"field"`
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
	// Undone is true, in the history, for a change that has been taken back.
	Undone bool `json:"undone,omitempty"`
}

// Clears says whether the change empties a field.
func (c Change) Clears() bool {
	return c.New == "" && c.Old != "" && c.Action != Keep && c.Action != Drift
}

// Filter picks rows. The zero Filter picks all.
type Filter struct {
	// Action keeps the rows that have it, themselves, in a change or in a cell.
	Action Action
	// Warned keeps the rows that carry a warning.
	Warned bool
	// Cleared keeps the rows that empty a field.
	Cleared bool
	// Changed keeps the rows for which IsChange is true.
	Changed bool
	// Search keeps the rows whose key or name holds the text, whatever its letter case.
	Search string
}

// Level says how much a reject holds back.
type Level string

// The levels of a reject.
const (
	FileLevel Level = "file"
	RowLevel  Level = "row"
	// CellLevel leaves one field as it is. The rest of the row is written.
	CellLevel Level = "cell"
)

// Choice is something that a person can do about a reject.
type Choice string

// The choices.
const (
	ChooseLink   Choice = "link"
	ChooseCreate Choice = "create"
	ChooseIgnore Choice = "ignore"
	ChooseAlias  Choice = "alias"
)

// Reject is a cell, a row or a file that was not written, and why.
type Reject struct {
	Level   Level    `json:"level"`
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Key     string   `json:"key"`
	Field   string   `json:"field"`
	Message Message  `json:"message"`
	Choices []Choice `json:"choices,omitempty"`
	// Others are the records that the message speaks of.
	Others []Record `json:"others,omitempty"`
	// Faults has one entry for each sentence of Message, unless the reject is about no field.
	Faults []Fault `json:"faults,omitempty"`
	// New is true for a rejected cell that was not listed, or had another text, before the run that last met it.
	New bool `json:"new,omitempty"`
	// The remaining fields are set on the open rejects only.
	Header    []string  `json:"header,omitempty"`
	Cells     []string  `json:"cells,omitempty"`
	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`
	// Correctable is false when the row was refused before its cells were looked at.
	Correctable bool `json:"correctable,omitempty"`
	// Corrected is true from a correction until the run that takes it.
	Corrected bool `json:"corrected,omitempty"`
}

// ToCorrect names the columns of an open reject that wait for a correction. A row that may be an existing record
// has none: it asks for a choice.
func (r Reject) ToCorrect() (columns []string) {
	for _, fault := range r.Faults {
		for _, column := range fault.Columns {
			if r.Correctable && !fault.Corrected && !slices.Contains(columns, column) && !slices.Contains(r.Choices, ChooseCreate) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

// Fault names a field that a row cannot fill, and the columns in which that can be mended.
type Fault struct {
	Field   string   `json:"field"`
	Columns []string `json:"columns"`
	// Texts are what those columns hold, and Corrected is true when one has a correction that no run has taken.
	// Both are set on the open rejects only.
	Texts     []string `json:"texts,omitempty"`
	Corrected bool     `json:"corrected,omitempty"`
}

// Correction stands in for one cell of one key for as long as the source sends the same text there.
type Correction struct {
	Key    string `json:"key"`
	Column string `json:"column"`
	Sent   string `json:"sent"`
	Value  string `json:"value"`
	// LeaveOut is true when there is no value: the row goes without the cell, and its field stays as it is.
	LeaveOut bool      `json:"leave_out"`
	Since    time.Time `json:"since"`
}

// Record points to a record in Espo.
type Record struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Key is the whole external key, if the record has one.
	Key string `json:"key,omitempty"`
	// Reasons and Against are set on a record that a new row may be. Field is the match_by or unique field on
	// which the two are equal, if any.
	Reasons Reasons `json:"reasons,omitempty"`
	Against Reasons `json:"against,omitempty"`
	Field   string  `json:"field,omitempty"`
}

// Pair joins a row to the record that it turned out to be.
type Pair struct {
	Key      string `json:"key"`
	RecordID string `json:"record_id"`
}

// Closes are the records that wait for a yes, out of Open ones.
type Closes struct {
	Rows []Row `json:"closes"`
	Open int   `json:"open"`
}

// RetryState is where an entry of the retry queue stands.
type RetryState string

// The states of a retry. They are stored values; Label gives the words to show.
const (
	RetryWaiting RetryState = "attesa"
	RetryDone    RetryState = "fatto"
	RetryGivenUp RetryState = "scarto"
)

// Label names the state.
func (s RetryState) Label() Message {
	switch s {
	case RetryDone:
		return Say("status.retry_done")
	case RetryGivenUp:
		return Say("status.retry_given_up")
	default:
		return Say("status.retry_waiting")
	}
}

// Retry is an entry of the retry queue.
type Retry struct {
	Key      string     `json:"key"`
	State    RetryState `json:"state"`
	Attempts int        `json:"attempts"`
	NextAt   time.Time  `json:"next_at"`
}

// Write is one past write to a record.
type Write struct {
	Row
	RunID int64     `json:"run"`
	At    time.Time `json:"at"`
	// File is the file, or the connection, that has the row at Line.
	File string `json:"file,omitempty"`
	TakenBack
}
