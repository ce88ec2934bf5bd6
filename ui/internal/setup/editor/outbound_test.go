package editor

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/rule"
	"nesso/ui/internal/uitest"
)

func TestTheWayBackToTheERPIsSetUpWithItsFolder(t *testing.T) {
	d := newDesk(t)
	d.AddAccounts()
	d.open("", "")
	d.Choose("Records travel", "Out of Espo, to another system")
	d.Tap("New…")
	d.Tap("Folder")
	d.DoesNotSee("File names", "elaborati")
	d.Type("Name", "Way back")
	d.Type("Folder", d.Folder)
	d.Tap("No byte order mark")
	d.Tap("Test")
	d.Sees("Nesso can write files in")
	d.Tap("Close")
	d.Tap("Save the connection")
	d.Tap("Next")
	d.Choose("Records that leave", "Account")
	d.Choose("Which ones", "Those born in the CRM, with no code from “Customers”")
	d.DoesNotSee("Prefix")
	d.Tap("Next")
	d.Sees("Espo's id")
	d.Tap("Add a field…")
	d.Type("Type to find a field", "created at")
	uitest.Find[*widget.Entry](d.Person)[0].TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	uitest.Find[*widget.Entry](d.Person)[11].SetText(`date("yyyymmdd")`)
	d.finish()

	in := d.saved()
	equal(t, in.NewFor, "accounts")
	equal(t, in.Mapping, []rule.MappingRow{
		{Column: "espo_id", Field: "id"}, {Column: "name", Field: "name"}, {Column: "city", Field: "billingAddressCity"},
		{Column: "vat", Field: "cVatNumber"}, {Column: "note", Field: "description"}, {Field: "createdAt", Transform: `date("yyyymmdd")`},
	})
	equal(t, d.config().Connection(in.Connection).NoBOM, true)
}

func TestADatabaseThatIsSentToNeedsATableAndNoQuery(t *testing.T) {
	d := newDesk(t)
	d.open("", "")
	d.Choose("Records travel", "Out of Espo, to another system")
	d.Tap("New…")
	d.Tap("Database")
	d.Choose("Kind of database", "SQLite")
	d.Type("Database file", uitest.WriteLines(t, d.Folder, "erp.db"))
	d.Tap("Save the connection")
	d.Sees("Name the table that gets the records")
	d.DoesNotSee("SELECT")
	d.Type("Table", "clienti")
	d.Tap("Save the connection")
	equal(t, d.config().Connections[0].Table, "clienti")
}
