package preview

import (
	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/suspect"
)

// Yes accepts the suspect input for which Shown stands. The zero value accepts nothing.
type Yes struct {
	Shown       string
	ExpectAgain bool
}

// suspectCard stands over the table. In a preview, Run now is the yes, so only a run that was held needs a button for it.
func (v *view) suspectCard() fyne.CanvasObject {
	env := v.env
	q := suspect.Question{Env: env, ID: v.request.ID, Kind: v.subject.Kind, Shown: v.Shown, Suspicions: v.Suspicions}
	q.Reasons = suspect.Reasons(env.Wording(env.FieldLabel), v.Suspicions)
	if len(v.Notes) > 1 { // one says only that the run waits
		q.Notes = v.Notes
	}
	consequence, answers := "suspect.waits", []fyne.CanvasObject{q.SetAsideButton(env.Go.Home)}
	if v.ran || report.AreOutbound(v.Suspicions) {
		answers = append(answers, q.AcceptButton(func(expectAgain bool) { v.run("", Yes{v.Shown, expectAgain}) }))
	} else {
		v.expectAgain = q.ExpectAgain()
		consequence, answers = "suspect.ui.run_is_yes", append([]fyne.CanvasObject{v.expectAgain}, answers...)
	}
	if q.IsRecoded() {
		answers = append(answers, q.RecodeButton(v.preview))
	}
	return q.Card(env.T(consequence), answers...)
}

// runAsShown is Run now, which accepts whatever the preview has shown as suspect. What is sent out cannot be
// undone, so that takes the card's own button.
func (v *view) runAsShown() {
	if report.AreOutbound(v.Suspicions) {
		v.run(v.Fingerprint, Yes{})
		return
	}
	v.run(v.Fingerprint, Yes{v.Shown, v.expectAgain != nil && v.expectAgain.Checked})
}
