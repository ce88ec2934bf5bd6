package plan

import (
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

var (
	looksLikeTotals  = report.Say("row.looks_like_totals")
	looksLikeHeading = report.Say("row.looks_like_heading")
)

// NoRecord says why a row of that role makes no record. A customer may really have such a code, so a person can
// have it created anyway.
func NoRecord(role source.Role, identity string) *report.Message {
	if role == source.Heading {
		return new(looksLikeHeading.With("key", identity))
	}
	return new(looksLikeTotals.With("key", identity))
}

// RoleOf is the reverse of NoRecord, and gives source.Record for any other problem.
func RoleOf(problem *report.Message) source.Role {
	switch {
	case problem != nil && problem.Code == looksLikeTotals.Code:
		return source.Totals
	case problem != nil && problem.Code == looksLikeHeading.Code:
		return source.Heading
	}
	return source.Record
}
