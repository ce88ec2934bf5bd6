package plan

import (
	"slices"
	"strings"

	"nesso/engine/report"
)

// Aliases give, for each alias among one integration's codes, the code whose record it stands for.
type Aliases map[string]string

// ErrUnknownCode rejects a row that links by a code of another integration which no record has.
var ErrUnknownCode = report.Say("row.link_unknown_code")

// offerAlias lets a person choose an alias where the record that a reject leads to has a code already.
func (p *Planner) offerAlias(d *Decision) {
	if d.Reject == nil || !slices.Contains(d.Reject.Choices, report.ChooseLink) {
		return
	}
	// The record of a respelt code is free to take the new spelling.
	keyed := len(p.Survey.Respelt[d.Row.Identity]) == 0 &&
		slices.ContainsFunc(d.Reject.Others, func(other report.Record) bool { return strings.HasPrefix(other.Key, p.Prefix) })
	if keyed || d.Reject.Message.Is(report.RecordGone) {
		d.Reject.Choices = append(d.Reject.Choices, report.ChooseAlias)
	}
}

// whyTaken says why a record that has a key cannot take a code, and what to do instead.
func (p *Planner) whyTaken(identity, key string) report.Message {
	if code, ours := strings.CutPrefix(key, p.Prefix); ours {
		return report.Say("link.record_taken").With("other", key).With("key", identity).With("code", code).
			Offer(report.MakeAlias, strings.TrimSuffix(p.Prefix, ":"), identity, code)
	}
	return report.Say("keys.record_of_other").With("other", key).With("field", p.KeyField())
}
