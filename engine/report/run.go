package report

import (
	"strings"
	"time"
)

// Status is how a run ended.
type Status string

// The statuses of a run. They are stored values; Label gives the words to show.
const (
	OK           Status = "ok"
	ReadMode     Status = "lettura"
	Held         Status = "held"
	FileRejected Status = "file_rejected"
	Suspect      Status = "suspect"
	Failed       Status = "error"
	Running      Status = "running"
)

// Label names the status.
func (s Status) Label() Message {
	switch s {
	case OK:
		return Say("status.ok")
	case ReadMode:
		return Say("status.read_mode")
	case Held:
		return Say("status.held")
	case FileRejected:
		return Say("status.file_rejected")
	case Suspect:
		return Say("status.suspect")
	case Running:
		return Say("status.running")
	default:
		return Say("status.error")
	}
}

// Counts counts a run. Each row is one of Create, Update, Unchanged, Reject and Reopen, or of Send and
// Skip on the way out. Conflict, CellReject, Drift and WriteBack count fields, on top.
type Counts struct {
	Create       int `json:"create"`
	Update       int `json:"update"`
	Unchanged    int `json:"unchanged"`
	Reject       int `json:"reject"`
	Conflict     int `json:"conflict"`
	Close        int `json:"close"`
	ClosePending int `json:"close_pending"`
	Reopen       int `json:"reopen"`
	Drift        int `json:"drift,omitempty"`
	Send         int `json:"send,omitempty"`
	Skip         int `json:"skip,omitempty"`
	WriteBack    int `json:"write_back,omitempty"`
	CellReject   int `json:"cell_reject,omitempty"`
}

// Rows is how many rows were read.
func (c Counts) Rows() int {
	return c.Create + c.Update + c.Unchanged + c.Reject + c.Reopen + c.Send + c.Skip
}

// In says the counts that are not zero, such as "12 new, 31 changed". It is empty when all are.
func (c Counts) In(lang Language) string {
	var parts []string
	add := func(n int, words Message) {
		if n > 0 {
			parts = append(parts, words.Count(n).In(lang))
		}
	}
	add(c.Create, Say("count.create"))
	add(c.Update, Say("count.update"))
	add(c.Unchanged, Say("count.unchanged"))
	add(c.Reopen, Say("count.reopen"))
	add(c.Reject, Say("count.reject"))
	add(c.CellReject, Say("count.cell_reject"))
	add(c.Conflict, Say("count.conflict"))
	add(c.Drift, Say("drift.count"))
	add(c.Close, Say("count.close"))
	add(c.ClosePending, Say("count.close_pending"))
	add(c.Send, Say("count.send"))
	add(c.Skip, Say("count.skip"))
	add(c.WriteBack, Say("count.write_back"))
	return strings.Join(parts, ", ")
}

// Line is In with the fields that were emptied, such as "31 changed; 4 fields cleared".
func (c Counts) Line(cleared int, lang Language) string {
	if cleared == 0 {
		return c.In(lang)
	}
	return c.In(lang) + "; " + Say("count.cleared").Count(cleared).In(lang)
}

// CountsLine is the journal's sentence for a run's counts.
var CountsLine = Say("run.counts")

// Summary is a preview or a run without its rows.
type Summary struct {
	Status Status
	Counts Counts
	// Cleared counts the fields that are emptied, in the rows that Counts has as changed or reopened.
	Cleared int
	// Files names what was read.
	Files []string
	// Notes say what the counts cannot: why nothing closes, which brake held the run, which files moved.
	Notes []Message
	// Failure is why the status is Failed.
	Failure *Message
	// Suspicions are why the status is Suspect.
	Suspicions []Suspicion
	// Shown stands for the suspect input, so that a yes can insist on it.
	Shown string
	// Bulk is true when the writes go through Espo's Import API.
	Bulk bool
	// Estimate is set by a preview of long work.
	Estimate *Estimate
	// Warnings counts the rows that carry one.
	Warnings int
	// MayExist counts the rejected rows that a link could settle.
	MayExist int
	// NewDrift is how much of the counted drift no earlier run has listed.
	NewDrift int
	// NewCellRejects counts the rejected cells that were not listed before. Only those call for attention.
	NewCellRejects int
	// Fingerprint stands for the files and the mapping, so that a run can insist on what was previewed.
	Fingerprint string
	// RunID is the journal's entry. A preview has none.
	RunID int64
}

// RunKind says what a journal entry was for.
type RunKind string

// The kinds of journal entry. They are stored values; Label gives the words to show.
const (
	SourceRun   RunKind = "run"
	CheckRun    RunKind = "check"
	RetryRun    RunKind = "retry"
	CloseRun    RunKind = "close"
	SettleRun   RunKind = "settle"
	LinkRun     RunKind = "link"
	AliasRun    RunKind = "alias"
	SetAsideRun RunKind = "set_aside"
	UndoRun     RunKind = "undo"
	RewindRun   RunKind = "rewind"
)

// Label names the kind.
func (k RunKind) Label() Message {
	switch k {
	case CheckRun:
		return Say("kind.check")
	case RetryRun:
		return Say("kind.retry")
	case CloseRun:
		return Say("kind.close")
	case SettleRun:
		return Say("kind.settle")
	case SetAsideRun:
		return Say("kind.set_aside")
	case AliasRun:
		return Say("alias.kind")
	case LinkRun:
		return Say("kind.link")
	case UndoRun:
		return Say("kind.undo")
	case RewindRun:
		return Say("kind.rewind")
	default:
		return Say("kind.run")
	}
}

// Killed tells of an entry whose process was killed, and of what completes it.
func (k RunKind) Killed() Message {
	switch k {
	case UndoRun:
		return Say("undo.killed")
	case RewindRun:
		return Say("rewind.killed")
	case LinkRun:
		return Say("link.killed")
	default:
		return Say("run.killed")
	}
}

var (
	// RowWarned is the journal's sentence for a row's warning.
	RowWarned = Say("run.row_warned")
	// MoreWarned counts the rows whose warning got no sentence.
	MoreWarned = Say("run.more_warned")
	// MissingColumn is the fault of a header that lacks some of the mapping's columns.
	MissingColumn = Say("source.missing_column")
	// DoubtfulCode is the warning of a wrong check digit.
	DoubtfulCode = Say("convert.check_digit")
)

// Input is what a run read.
type Input struct {
	Files []string `json:"files,omitempty"`
	// OnlyStored is true when its rows were all rejects that a person had dealt with.
	OnlyStored bool `json:"only_stored,omitempty"`
	// Doubtful counts the rows with a doubtful VAT number or fiscal code, and Warned those with another warning.
	Doubtful int `json:"doubtful,omitempty"`
	Warned   int `json:"warned,omitempty"`
}

// Run is one entry of the journal.
type Run struct {
	ID          int64     `json:"id"`
	Integration string    `json:"integration"`
	Kind        RunKind   `json:"kind"`
	Automatic   bool      `json:"automatic"`
	Status      Status    `json:"status"`
	Started     time.Time `json:"started"`
	Finished    time.Time `json:"finished,omitzero"`
	Counts      Counts    `json:"counts"`
	Input       Input     `json:"input,omitzero"`
	// Cleared counts the fields that were emptied.
	Cleared int `json:"cleared,omitempty"`
	// Idle is true when nothing was waiting to be read.
	Idle bool `json:"idle,omitempty"`
	// Cancelled is true when the status is Failed only because the run was told to stop.
	Cancelled bool `json:"cancelled,omitempty"`
	// Undoable is true for the entries that Undo would take back.
	Undoable bool `json:"undoable"`
	TakenBack
	Language Language `json:"language"`
	// Lines are the run's sentences, in Language.
	Lines []string `json:"lines"`
	// Messages has the message behind each line. It has no code for a line that was stored as text alone.
	Messages []Message `json:"-"`
}
