package editor

import (
	"testing"

	"nesso/engine/rule"
)

func TestASecondSourceGetsAKeyFieldAndIsToldWhoWrites(t *testing.T) {
	d := newDesk(t)
	d.editAccounts("When and rules")
	d.DoesNotSee("A second source")

	shop := d.saved()
	shop.ID, shop.Name = "shop", "Shop"
	d.Must(d.App.Engine.Save(t.Context(), rule.Config{Integrations: []rule.Integration{shop}}, false))
	d.open("shop", "")
	d.Tap("When and rules")
	d.Tap("A second source of the same records")
	d.Type("Key field", "shop key")
	d.Tap("Save and preview")
	d.Sees("cannot name the key field")
	d.Type("Key field", "cShopKey")
	d.Sees("these fields are written by", "Wins on")
	d.Tap("Save and preview")
	equal(t, d.saved().KeyField, "cShopKey")
	_, err := d.App.Engine.CheckMapping(t.Context(), d.saved())
	d.Must(err)
}
