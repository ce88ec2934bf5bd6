package cli

import (
	"testing"

	"nesso/engine/report"
)

func TestNewDriftAndAGoneRecordEndWithThreeAndSayWhatToDo(t *testing.T) {
	o := readyOffice(t)
	night := func(args ...string) reply {
		o.drop("A;Alfa "+o.id+";Udine;;", "B;Beta "+o.id+";;;")
		return o.nesso(append([]string{"run", o.id}, args...)...)
	}
	night().exits(exitDone)
	o.nesso("drift", o.id, "--json").exits(exitDone).says(`"drift":[]`)

	o.edit("A", "billingAddressCity", "Typed")
	night().exits(exitRejectedRows).says("1 field edited in Espo", "nesso drift "+o.id)
	o.equal(1, decode[printedRun](night("--json").exits(exitDone)).Counts["drift"])
	listed := decode[struct{ Drift []report.DriftedField }](o.nesso("drift", o.id, "--json").exits(exitDone)).Drift[0]
	o.equal([]string{"A", "billingAddressCity", "Typed", "Udine"}, []string{listed.Key, listed.Field, listed.Espo, listed.Source})

	o.edit("B", "cExternalKey", "other:B")
	night().exits(exitRejectedRows).says("gone from Espo", "nesso create-again "+o.id)
	o.nesso("create-again", o.id, "--json").exits(exitDone).says(`"to_create":1`)
	o.nesso("run", o.id).exits(exitDone).says("1 new")
	o.nesso("take-over", o.id).exits(exitDone).says("nothing to take over")
}
