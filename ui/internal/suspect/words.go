package suspect

import (
	"nesso/engine/report"
	"nesso/engine/rule"
)

// answerWords are the codes of an answer's button, and of the dialog that asks once more.
type answerWords struct{ button, title, hint, confirm string }

func (q Question) yes() answerWords {
	switch {
	case report.HasKind(q.Suspicions, report.Unconfirmed):
		return answerWords{"outbound.ui.lost", "outbound.ui.lost_title", "outbound.ui.lost_hint", "outbound.ui.send_yes"}
	case report.AreOutbound(q.Suspicions):
		return answerWords{"outbound.ui.send", "outbound.ui.send_title", "outbound.ui.send_hint", "outbound.ui.send_yes"}
	}
	return answerWords{"suspect.ui.accept", "suspect.ui.accept_title", "suspect.ui.accept_hint", "ui.run_now"}
}

func (q Question) no() answerWords {
	hint := "suspect.ui.set_aside_rows"
	switch {
	case report.HasKind(q.Suspicions, report.Unconfirmed):
		return answerWords{"outbound.ui.arrived", "outbound.ui.arrived_title", "outbound.ui.arrived_hint", "outbound.ui.arrived_yes"}
	case report.AreOutbound(q.Suspicions):
		return answerWords{"outbound.ui.leave_out", "outbound.ui.leave_out_title", "outbound.ui.leave_out_hint", "outbound.ui.leave_out_yes"}
	case q.Kind.Can(rule.ReadsEvents):
		hint = "suspect.ui.set_aside_call"
	case q.Kind.Can(rule.ReadsFiles):
		hint = "suspect.ui.set_aside_hint"
	}
	return answerWords{"suspect.ui.set_aside", "suspect.ui.set_aside_title", hint, "suspect.ui.set_aside_yes"}
}
