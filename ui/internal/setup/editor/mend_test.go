package editor

import (
	"testing"

	"nesso/engine/rule"
)

func TestARemedyInTheEditorChangesWhatIsEditedAndSavesNothing(t *testing.T) {
	d := newDesk(t)
	d.AddAccounts(func(in *rule.Integration) { in.Mapping[3] = rule.MappingRow{Column: "note", Field: "type"} })
	d.Arrive("C1;Alba;Udine;;Grossista")
	d.open("accounts", "")
	d.Tap("Mapping")
	d.Tap("Dry run")
	d.Tap("Translate “Grossista”…")
	d.Choose("", "Reseller")
	d.Tap("Use this")
	d.Sees("C1 · Alba | New", "Reseller")
	equal(t, d.config().Integrations[0].Mapping[3].Transform, "")
	equal(t, d.Screen.Unsaved(), true)
}

func TestTheSampleOffersTheEncodingThatReadsIt(t *testing.T) {
	d := newDesk(t)
	d.AddAccounts()
	d.Arrive("C1;Caff\xe8;Udine;;")
	d.open("accounts", "")
	d.Tap("Read as Windows (ANSI)")
	d.Sees("Caffè")
}
