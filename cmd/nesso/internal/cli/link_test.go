package cli

import (
	"strings"
	"testing"
)

func TestThePreviewLeadsThroughLinkingToARunWithNoTwin(t *testing.T) {
	o := readyOffice(t)
	sure, vat := o.typeIn("Lagunari")
	alike, _ := o.typeIn("Ferramenta " + o.id + " snc")
	o.drop("C1;Vetrerie Lagunari;;"+vat+";", "C2;FERRAMENTA "+o.id+" S.N.C.;;;")
	preview := o.nesso("preview", o.id).exits(exitRejectedRows)
	o.equal(true, strings.HasSuffix(preview.stdout, "nesso link "+o.id+" --all\n"))
	o.nesso("link", o.id, "--all", "--yes").exits(exitDone).says("1 record linked", "1 row is not sure", "--hand-to-espo name", "--export")

	o.nesso("link", o.id, "--export", "sheet.csv").exits(exitDone).says("--import sheet.csv")
	o.nesso("link", o.id, "--import", "sheet.csv").exits(exitDone).says("no answers")
	o.write("sheet.csv", strings.Replace(o.read("sheet.csv"), "\r\n,", "\r\nyes,", 1))
	o.nesso("link", o.id, "--export", "sheet.csv").exits(exitFailed).says("have not been imported")
	o.nesso("link", o.id, "--import", "sheet.csv").exits(exitDone).says("1 record linked", "--hand-to-espo cVatNumber")
	o.nesso("link", o.id, "--hand-to-espo", "cVatNumber").exits(exitDone)
	o.nesso("run", o.id).exits(exitDone)
	o.equal([]string{sure, alike}, []string{o.account("C1").ID, o.account("C2").ID})

	o.typing("no\n", "unlink", o.id, "C2").exits(exitFailed).says("Nothing was changed")
	unlinked := o.nesso("unlink", o.id, "C2", "--yes").exits(exitDone)
	unlinked.says("put back", "no longer linked")
	o.equal(false, strings.Contains(unlinked.stdout, "writes them again"))
	o.equal(0, len(o.accountsOf("C2")))
}
