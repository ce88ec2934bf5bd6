package cli

import "testing"

func TestOnlyANewRejectedCellSetsTheExitStatus(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;Alba;#N/D;;")
	run := decode[printedRun](o.nesso("run", o.id, "--json").exits(exitRejectedRows))
	o.equal([]any{1, 0, 1}, []any{run.Counts["create"], run.Counts["reject"], run.Counts["cell_reject"]})
	o.equal([]string{"cell", "C1", "billingAddressCity"}, []string{run.Rejects[0].Level, run.Rejects[0].Key, run.Rejects[0].Field})
	o.drop("C1;Alba;#N/D;;")
	o.nesso("run", o.id).exits(exitDone).says("1 unchanged, 1 cell left out")
	o.nesso("rejects", o.id).exits(exitDone).says("Loaded without this cell", "nesso correct "+o.id+" C1 city VALUE")
}

func TestCorrectionsAreMadeListedAndRemoved(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;;#N/D;;")
	o.nesso("run", o.id).exits(exitRejectedRows).says("is required", "#N/D")
	o.nesso("correct", o.id, "C1", "name").exits(exitUsage)
	o.nesso("correct", o.id, "C1", "name", "a<b").exits(exitFailed).says("not kept")
	o.nesso("correct", o.id, "C1", "name", "Alba").exits(exitDone)
	o.nesso("correct", o.id, "C1", "city", "--leave-out").exits(exitDone)
	o.nesso("run", o.id).exits(exitDone).says("1 new")
	o.nesso("corrections", "remove", o.id, "C1", "city").exits(exitDone)
	listed := decode[struct {
		Corrections []struct{ Key, Column, Sent, Value string }
	}](o.nesso("corrections", "list", o.id, "--json").exits(exitDone))
	o.equal([]struct{ Key, Column, Sent, Value string }{{"C1", "name", "", "Alba"}}, listed.Corrections)
	o.drop("C1;;#N/D;;")
	o.nesso("run", o.id).exits(exitRejectedRows).says("1 unchanged, 1 cell left out")
}
