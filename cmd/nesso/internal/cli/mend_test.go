package cli

import (
	"strconv"
	"testing"
)

func TestARejectedFileEndsWithTheCommandThatMendsIt(t *testing.T) {
	o := readyOffice(t)
	o.write(nightFile, "code;name;Comune;vat;note\nC1;Caff\xe8;Udine;;\n")
	o.nesso("run", o.id).says("nesso mend use-column " + o.id + " city Comune")
	o.nesso("mend", "use-column", o.id, "city", "name").exits(exitFailed).says("already reads")
	o.nesso("mend", "use-column", o.id, "city", "Comune").exits(exitDone)
	o.nesso("run", o.id).says("nesso mend read-as " + o.id + " windows-1252")
	o.nesso("mend", "read-as", o.id, "klingon").exits(exitFailed)
	o.nesso("mend", "read-as", o.id, "windows-1252").exits(exitDone)
	o.nesso("run", o.id).exits(exitDone)
	o.equal("Caffè", o.account("C1").Name)
}

func TestRejectsAreListedAndCorrectedByCause(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;Alba;#N/D;;", "C2;Bora;#N/D;;", "C3;Carso;#REF!;;")
	o.nesso("run", o.id).exits(exitRejectedRows)
	o.nesso("rejects", o.id, "--by-cause").exits(exitDone).says("C1 Alba, C2 Bora, C3 Carso")
	o.nesso("correct", o.id, "C1", "city", "Udine", "--all").exits(exitDone).says("1 more row")
	o.nesso("run", o.id)
	left := decode[struct {
		Causes []struct{ Rows []struct{ Name string } }
	}](o.nesso("rejects", o.id, "--by-cause", "--json"))
	o.equal([]struct{ Name string }{{"Carso"}}, left.Causes[0].Rows)
}

func TestAConflictKeepsBothTextsAndIsTakenBack(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;Alba;;;first")
	o.nesso("run", o.id).exits(exitDone)
	o.edit("C1", "description", "Call Monday")
	o.drop("C1;Alba;;;Pays late")
	o.nesso("run", o.id)
	number := strconv.FormatInt(o.conflicts()[0].ID, 10)
	o.nesso("conflicts", "list", o.id).says("Record edited by", "nesso conflicts keep-both "+number)
	o.nesso("conflicts", "keep-both", number).exits(exitDone)
	o.equal("Call Monday\nPays late", o.account("C1").Description)
	o.nesso("conflicts", "settled", o.id).says("Kept both", "nesso conflicts take-back "+number)
	o.nesso("conflicts", "take-back", number).exits(exitDone)
	o.equal("Call Monday", o.account("C1").Description)
	o.nesso("conflicts", "take-back", number).exits(exitFailed)
}
