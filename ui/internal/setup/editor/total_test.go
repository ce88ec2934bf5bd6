package editor

import (
	"testing"

	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/rule"
	"nesso/ui/internal/uitest"
)

func TestATotalIsChosenInItsRowAndShownOnTheSample(t *testing.T) {
	d := desk{uitest.NewUnconnected(t), t}
	preparation, err := d.App.Engine.Prepare(t.Context(), engine.PrepareOptions{
		URL: uitest.ServeCRM(t).URL, Admin: practice.Admin, Password: practice.Password, Entities: []string{"Opportunity"},
	})
	d.Must(err)
	_, err = preparation.Apply(t.Context(), nil)
	d.Must(err)
	d.AddAccounts(func(in *rule.Integration) {
		in.Entity, in.Close = "Opportunity", nil
		in.Mapping = []rule.MappingRow{{Column: "name", Field: "name"}, {Column: "note", Field: "amount", Transform: "trim"}}
	})
	d.Arrive("C1;Alfa;Udine;;10,5", "C2;Beta;Trieste;;3", "C1;Alfa;Milano;;7")
	d.open("accounts", "")
	d.Tap("Mapping")
	d.Tap("trim")
	d.Tap(d.Env.T("form.transform.edit"))
	d.DoesNotSee("Total only some rows")
	d.Choose("Total", "sum of the code’s rows")
	d.Sees("C1: 17.5\nC2: 3")
	d.Tap("Total only some rows")
	d.Choose("Keep a row if", "city")
	d.Type("Text", "Udine")
	d.Sees("It keeps 1 row of 3.", "All 2 codes fit")
	d.Sees("C1: 10.5\nC2: 0")
	d.Tap("Set the field to")
	d.Type("When the code leaves the list", "none")
	d.Sees("cannot take its value for an absent code")
	d.Type("When the code leaves the list", "0")
	d.Tap("Apply")
	d.Tap("Save")
	row := d.saved().Mapping[1]
	equal(t, row.Total, rule.Sum)
	equal(t, row.Only.AsExpression(), `text("city") == "Udine"`)
	equal(t, *row.WhenAbsent, "0")
}
