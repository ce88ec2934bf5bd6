package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nesso/cmd/nesso/internal/view"
)

// referenceNight runs last night's file, lets people work, and drops tonight's.
func referenceNight(t *testing.T) (o *office, typedID, typedVAT string) {
	o = readyOffice(t)
	o.drop("C007;Alba;Udine;;", "C009;Molino;Pordenone;;", "C014;Ferri;Gorizia;;", "C033;Fiorini;Padova;;")
	o.nesso("run", o.id).exits(exitDone).says("4 new")
	o.edit("C007", "description", "Call on Monday")
	o.edit("C009", "description", "Met at the fair")
	typedID, typedVAT = o.typeIn("Lagunari")
	o.drop("C001;Nord Est;Trieste;;New customer", "C007;Alba;;;Pays late", "C009;Molino;Pordenone;;", "C014;Ferri;Gorizia;;",
		"C020;Vetrerie Lagunari;Venezia;"+typedVAT+";")
	return o, typedID, typedVAT
}

func TestTheReferenceNight(t *testing.T) {
	o, _, vat := referenceNight(t)

	preview := decode[printedRun](o.nesso("preview", o.id, "--changes", "--json").exits(exitRejectedRows))
	o.equal("ok", preview.Status)
	o.equal(counts(1, 1, 2, 1, 1, 1), preview.Counts)
	reject := preview.Rejects[0]
	o.equal([]printedReject{{Level: "row", File: "customers.csv", Line: 6, Key: "C020", Field: "cVatNumber", Message: reject.Message}}, preview.Rejects)
	o.equal(true, strings.Contains(reject.Message, "VAT number or fiscal code already present"))
	change := func(key, action, field string, old, new any) map[string]any {
		return map[string]any{"key": key, "action": action, "field": field, "old": old, "new": new}
	}
	slices.SortStableFunc(preview.Changes, func(a, b map[string]any) int { return strings.Compare(a["key"].(string), b["key"].(string)) })
	o.equal([]map[string]any{
		change("C001", "create", "name", nil, "Nord Est"),
		change("C001", "create", "billingAddressCity", nil, "Trieste"),
		change("C001", "create", "description", nil, "New customer"),
		change("C007", "update", "billingAddressCity", "Udine", nil),
		change("C007", "conflict", "description", "Call on Monday", "Pays late"),
		change("C033", "close_pending", "cStatus", "Active", "Closed"),
	}, preview.Changes)
	o.nesso("preview", o.id, "--lang", "it").exits(exitRejectedRows).says("1 nuovo", "(vuoto)", "Partita IVA o codice fiscale già presente", "nesso run "+o.id)
	o.equal(0, len(o.accountsOf("C001")))

	run := decode[printedRun](o.nesso("run", o.id, "--json").exits(exitRejectedRows))
	o.equal(printedRun{Status: "ok", Counts: preview.Counts, Rejects: preview.Rejects}, run)
	o.equal(false, o.fileWaits())
	created, disputed := o.account("C001"), o.account("C007")
	o.equal([]any{"New customer", true}, []any{created.Description, strings.HasPrefix(created.Badge, "updated from the ERP")})
	o.equal([]string{"", "Call on Monday", "Met at the fair"}, []string{disputed.City, disputed.Description, o.account("C009").Description})
	o.equal(1, len(o.accountsWith("cVatNumber", vat)))
	o.equal(1, len(o.conflicts()))

	o.nesso("closes", "confirm", o.id).exits(exitFailed).says("closes list")
	o.nesso("closes", "list", o.id).exits(exitDone).says("C033", "Fiorini")
	o.equal("Active", o.account("C033").Status)
	o.nesso("closes", "confirm", o.id).exits(exitDone).says("1 record closed")
	o.equal("Closed", o.account("C033").Status)

	o.nesso("undo", o.id, "--preview").exits(exitDone).says("Udine")
	o.equal("", o.account("C007").City)
	o.equal(map[string]int{"restored": 2, "kept": 0, "created": 1}, decode[map[string]int](o.nesso("undo", o.id, "--json").exits(exitDone)))
	o.equal([]string{"Udine", "Active", "Nord Est"}, []string{o.account("C007").City, o.account("C033").Status, o.account("C001").Name})
	o.equal(map[string]int{"restored": 0, "kept": 0, "created": 0}, decode[map[string]int](o.nesso("undo", o.id, "--json").exits(exitDone)))
	o.nesso("undo", o.id).exits(exitDone).says("nothing to undo")
}

func TestUndoKeepsACityThatSomeoneHasTypedSince(t *testing.T) {
	o, _, _ := referenceNight(t)
	o.nesso("run", o.id).exits(exitRejectedRows)
	o.edit("C007", "billingAddressCity", "Cividale")
	o.nesso("undo", o.id).exits(exitDone).says("1 field kept", "nesso pause "+o.id)
	o.equal("Cividale", o.account("C007").City)
}

func TestTheMorningAfterSettlesLinksAndForgets(t *testing.T) {
	o, typedID, _ := referenceNight(t)
	o.nesso("run", o.id).exits(exitRejectedRows).says("nesso rejects "+o.id, "nesso conflicts list "+o.id, "nesso closes list "+o.id)
	o.nesso("status").exits(exitDone).says("To review", "1 row to correct, 1 conflict, 1 close waiting")

	number := strconv.FormatInt(o.conflicts()[0].ID, 10)
	o.nesso("conflicts", "keep-source", number, number).exits(exitDone).says("1 conflict settled")
	o.equal("Pays late", o.account("C007").Description)

	o.nesso("closes", "list", o.id).exits(exitDone)
	o.nesso("closes", "decline", o.id).exits(exitDone).says("1 record stays open")

	o.nesso("rejects", o.id).exits(exitDone).says(fmt.Sprintf("nesso link %s C020 %s", o.id, typedID))
	o.nesso("rejects", o.id, "--export", "rejects.csv").exits(exitDone)
	o.equal(true, strings.Contains(o.read("rejects.csv"), "C020;Vetrerie Lagunari"))
	o.typing("no\n", "link", o.id, "--all").exits(exitFailed).says("Vetrerie Lagunari", "Nothing was changed")
	o.equal(0, len(o.accountsOf("C020")))
	o.nesso("link", o.id, "--all", "--yes").exits(exitDone).says("1 record linked", "nesso preview "+o.id+" --check")
	o.equal(typedID, o.account("C020").ID)

	o.nesso("history", o.id, "C007").exits(exitDone).says("Udine")
	o.nesso("forget", o.id, "c007").exits(exitDone).says("capitals matter")
	o.equal(false, strings.Contains(o.nesso("forget", o.id, "C007").exits(exitDone).stdout, "capitals"))
	o.equal(false, strings.Contains(o.nesso("history", o.id, "C007", "--json").stdout, "Udine"))
}

func TestARecordIsLinkedByItsAddress(t *testing.T) {
	o, typedID, _ := referenceNight(t)
	o.nesso("link", o.id, "C020", o.url+"/#Account/view/"+typedID).exits(exitDone).says("nesso preview " + o.id + "\n")
	o.equal(typedID, o.account("C020").ID)
}

func TestListingDropsAConflictOnWhichEspoHasComeToAgree(t *testing.T) {
	o, _, _ := referenceNight(t)
	o.nesso("run", o.id).exits(exitRejectedRows)
	o.edit("C007", "description", "Pays late")
	o.equal(0, len(o.conflicts()))
}

func TestCellsCannotCommandTheTerminal(t *testing.T) {
	o := readyOffice(t)
	o.drop("C\x1b[2J1;Alba\x1b]0;title\a;;;", "C\x1b[31m2;;;;")
	for _, command := range []string{"preview", "dry-run", "run", "rejects", "journal"} {
		if r := o.nesso(command, o.id).says("[31m2"); strings.ContainsAny(r.stdout+r.stderr, "\x1b\a") {
			t.Errorf("%s printed %q", command, r.stdout+r.stderr)
		}
	}
}

func TestAPreviewListsItsFirstRowsUnlessAskedForAll(t *testing.T) {
	o := readyOffice(t)
	var rows []string
	for n := range view.RowsShown + 3 {
		rows = append(rows, fmt.Sprintf("C%d;Customer;;;", n))
	}
	o.drop(rows...)
	o.nesso("preview", o.id).exits(exitDone).says("and 3 more")
	o.equal(len(rows), strings.Count(o.nesso("preview", o.id, "--changes", "--export", "all.csv").stdout, "New"))
	o.equal(len(rows), strings.Count(o.read("all.csv"), "New"))
}

func TestALongPreviewSaysHowLongTheRunWillTake(t *testing.T) {
	t.Setenv("NESSO_TEST_ESPO_URL", "") // on a shared Espo, another test may have granted the bulk lane
	o := readyOffice(t)
	var rows []string
	for n := range 2500 {
		rows = append(rows, fmt.Sprintf("C%d;Customer %d;;;", n, n))
	}
	o.drop(rows...)
	o.nesso("preview", o.id).exits(exitDone).says("This may take about")
	o.nesso("preview", o.id, "--json").exits(exitDone).says(`"estimate":{"seconds":`, `"bulk_seconds":`, `"measured":false`)
}
