package cli

import (
	"net/http"
	"strconv"
	"testing"
)

func TestKeepEspoSettlesAConflict(t *testing.T) {
	o, _, _ := referenceNight(t)
	o.nesso("run", o.id).exits(exitRejectedRows)
	o.nesso("conflicts", "keep-espo", strconv.FormatInt(o.conflicts()[0].ID, 10)).exits(exitDone)
	o.equal(0, len(o.conflicts()))
	o.equal("Call on Monday", o.account("C007").Description)
}

func TestACheckFindsDeletedRecordsAndAPersonChooses(t *testing.T) {
	o := readyOffice(t)
	o.nesso("set", "retry_queue", "1").exits(exitDone)
	o.drop("A;Alfa;;;", "B;Beta;;;")
	o.nesso("run", o.id).exits(exitDone)
	for _, code := range []string{"A", "B"} {
		o.asPerson(http.MethodDelete, "Account/"+o.account(code).ID, nil, new(bool))
	}
	o.nesso("run", o.id, "--check").exits(exitRejectedRows).says("gone from Espo")
	o.nesso("retries", o.id).exits(exitDone).says("Waiting")
	o.nesso("create-anyway", o.id, "A").exits(exitDone)
	o.nesso("ignore", o.id, "B").exits(exitDone)

	o.write("elsewhere.csv", header+"A;Alfa;;;\nB;Beta;;;\n")
	o.equal(counts(1, 0, 1, 0, 0, 0), decode[printedRun](o.nesso("run", o.id, "--file", "elsewhere.csv", "--json").exits(exitDone)).Counts)
	o.equal([]int{1, 0}, []int{len(o.accountsOf("A")), len(o.accountsOf("B"))})
}

func TestAConnectionIsRemovedOnlyAfterItsIntegration(t *testing.T) {
	o := readyOffice(t)
	o.nesso("pause", o.id).exits(exitDone)
	o.nesso("status", "--json").says(`"paused"`, "true")
	o.nesso("connection", "remove", "erp", "--yes").exits(exitFailed).says(o.id)
	o.nesso("integration", "remove", o.id, "--yes").exits(exitDone)
	o.nesso("connection", "remove", "erp", "--yes").exits(exitDone)
	o.nesso("preview", o.id).exits(exitFailed).says("no integration")
}

func TestInitSaysWhatItCouldNotTell(t *testing.T) {
	o := emptyOffice(t)
	o.write("list.csv", "Ragione sociale;Rif. XY;Città\nAlfa;M1;Udine\nAlfa;M2;Udine\n")
	o.nesso("init", "list.csv").exits(exitDone).says("tell the first rows apart: Rif. XY.", "locale: it-IT")
	o.write("bare.csv", "1;Alfa;33100\n2;Beta;34100\n")
	o.nesso("init", "bare.csv").exits(exitDone).says("--no-header")
	o.write("clienti.csv", "Codice;Città\nC1;Udine\n")
	o.nesso("init", "clienti.csv").exits(exitDone).says("Espo requires name")
}
