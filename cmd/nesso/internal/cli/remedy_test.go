package cli

import (
	"net/http"
	"strings"
	"testing"
)

func TestARemedyIsShownAsACommandThatWorks(t *testing.T) {
	o, _, _ := referenceNight(t)
	o.nesso("run", o.id).exits(exitRejectedRows)
	command := "nesso closes list " + o.id
	o.nesso("closes", "confirm", o.id).exits(exitFailed).says("that you have seen", "To answer for the closes:  "+command)
	answer := decode[struct{ Message, Remedy string }](o.nesso("closes", "confirm", o.id, "--json").exits(exitFailed))
	o.equal(command, answer.Remedy)
	o.equal(false, strings.Contains(answer.Message, "nesso"))
	o.nesso(strings.Fields(command)[1:]...).exits(exitDone)
	o.nesso("closes", "confirm", o.id).exits(exitDone)
}

func TestAFailedRunAndItsJournalEntryOfferTheSameCommand(t *testing.T) {
	o := readyOffice(t)
	o.typing(`version: 1
connections: [{id: far, kind: folder, path: '`+t.TempDir()+`'}]
integrations: [{id: unready, connection: far, entity: Case, identity: code, mapping: [{column: name, field: name}]}]`,
		"config", "import", "-", "--yes").exits(exitDone)
	o.write("cases.csv", "code;name\n1;Late\n")
	const command = "nesso espo prepare --url URL --admin NAME --entity Case"
	o.nesso("run", "unready", "--file", "cases.csv").exits(exitFailed).says(command)
	o.nesso("journal").exits(exitDone).says(command)
	o.equal(command, decode[struct{ Remedy string }](o.nesso("run", "unready", "--file", "cases.csv", "--json").exits(exitFailed)).Remedy)
}

func TestSentencesNameAFieldByEsposLabelAndJSONByItsName(t *testing.T) {
	o, _, _ := referenceNight(t)
	const labelled = "already present: VAT number"
	o.nesso("preview", o.id).exits(exitRejectedRows).says(labelled)
	o.nesso("run", o.id).exits(exitRejectedRows).says(labelled)
	o.nesso("rejects", o.id).exits(exitDone).says(labelled)
	o.nesso("journal", o.id).exits(exitDone).says(labelled)
	o.nesso("rejects", o.id, "--json").exits(exitDone).says("already present: cVatNumber")
}

func TestStatusWarnsUntilAnEspoOfTheFirstReleaseIsPreparedAgain(t *testing.T) {
	o := readyOffice(t)
	asFirstRelease := map[string]any{"type": "varchar", "notLockable": false, "fieldManagerAdditionalParamList": []map[string]string{{"name": "notLockable"}}}
	o.asPerson(http.MethodPut, "Admin/fieldManager/Account/cNessoOrigin", asFirstRelease, new(any))
	o.drop("C1;Alfa;;;")
	o.nesso("run", o.id).exits(exitDone)
	warnings := func() int { return len(decode[struct{ Warnings []string }](o.nesso("status", "--json")).Warnings) }
	o.nesso("status").exits(exitDone).says("can clear the opt-out", "nesso espo prepare --url URL --admin NAME --entity Account")
	o.equal(1, warnings())
	o.typing(o.password+"\nyes\n", "espo", "prepare", "--url", o.url, "--admin", o.admin, "--entity", "Account").exits(exitDone)
	o.equal(0, warnings())
}
