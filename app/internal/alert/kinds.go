package alert

import (
	"slices"
	"time"

	"nesso/engine/report"
)

// kind is a kind of trouble. Its values are stored.
type kind string

const (
	espoFails    kind = "espo"
	runFails     kind = "failed"
	rejected     kind = "rejected"
	suspect      kind = "suspect"
	late         kind = "late"
	closesWait   kind = "closes"
	rowsRejected kind = "rows"
	cannotHear   kind = "listener"
	espoAsCause       = string(espoFails)
)

type state = report.IntegrationState

// description is all that is known of a kind of trouble. Only the two sentences are required.
type description struct {
	kind       kind
	began, end report.Message
	// holds says whether an integration's state shows the trouble.
	holds func(state) bool
	// count goes into the first sentence.
	count func(state) int
	// newest is when the trouble last grew, for one that is then told again.
	newest func(state) time.Time
	// holdsInput is true when the trouble explains why an integration is late.
	holdsInput bool
}

// kinds has the gravest first.
var kinds = []description{
	{kind: espoFails, began: report.Say("alert.failed"), end: report.Say("alert.end.failed"), holdsInput: true},
	{kind: runFails, began: report.Say("alert.failed"), end: report.Say("alert.end.failed"), holdsInput: true},
	{
		kind: rejected, began: report.Say("alert.rejected"), end: report.Say("alert.end.rejected"), holdsInput: true,
		holds: func(s state) bool { return s.LastStatus == report.FileRejected },
	},
	{
		kind: suspect, began: report.Say("alert.suspect.waits"), end: report.Say("alert.end.suspect"), holdsInput: true,
		holds: func(s state) bool { return len(s.Suspicions) > 0 },
		newest: func(s state) time.Time {
			if s.LastStatus != report.Suspect {
				return time.Time{}
			}
			return s.LastAttempt
		},
	},
	{kind: late, began: report.Say("alert.late"), end: report.Say("alert.end.late"), holds: func(s state) bool { return s.Late }},
	{kind: cannotHear, began: report.Say("alert.listener"), end: report.Say("alert.end.listener")},
	counted(closesWait, report.Say("alert.closes"), report.Say("alert.end.closes"), func(s state) int { return s.Closes }, nil),
	counted(rowsRejected, report.Say("alert.rows"), report.Say("alert.end.rows"),
		func(s state) int { return s.RowRejects }, func(s state) time.Time { return s.NewestRowReject }),
}

// counted describes a trouble that lasts while some things wait for a person.
func counted(k kind, began, end report.Message, count func(state) int, newest func(state) time.Time) description {
	return description{kind: k, began: began, end: end, count: count, newest: newest, holds: func(s state) bool { return count(s) > 0 }}
}

func (k kind) rank() int {
	return slices.IndexFunc(kinds, func(d description) bool { return d.kind == k })
}

// description is empty for an unknown kind.
func (k kind) description() description {
	if at := k.rank(); at >= 0 {
		return kinds[at]
	}
	return description{}
}
