package cli

import "testing"

func TestFindTellsOfACustomerAndPutBackMendsOneValue(t *testing.T) {
	o := badNights(t)
	o.nesso("find", o.id).exits(exitDone).says("Alfa", "Beta", "nesso find A --in "+o.id)
	o.nesso("find", "nobody").exits(exitDone).says("Nothing found for “nobody”")
	o.nesso("find", "alfa", o.id).exits(exitDone).
		says("Bari", "customers.csv, line 2", "Before: Roma", "nesso put-back "+o.id+" A billingAddressCity")

	type answer struct {
		Customers []struct {
			Fields []struct{ Field, Value, Origin, Before, File, Afterwards string }
		}
	}
	city := decode[answer](o.nesso("find", "a", "--in", o.id, "--json").exits(exitDone)).Customers[0].Fields[1]
	o.equal([]string{"billingAddressCity", "Bari", "source", "Roma", "customers.csv"}, []string{city.Field, city.Value, city.Origin, city.Before, city.File})

	o.nesso("put-back", o.id, "A", "city").exits(exitUsage).says("from Bari to Roma", city.Afterwards, "--yes")
	o.nesso("put-back", o.id, "A", "town", "--yes").exits(exitFailed).says("billingAddressCity")
	o.nesso("put-back", o.id, "A", "name", "--yes").exits(exitFailed).says("no earlier value")
	o.nesso("put-back", o.id, "Z", "city", "--yes").exits(exitFailed).says("no customer with the code Z")
	o.equal("Bari", o.account("A").City)
	o.typing("yes\n", "put-back", o.id, "A", "city").exits(exitDone).says("entry 4")
	o.equal("Roma", o.account("A").City)
	o.nesso("put-back", o.id, "A", "city", "--yes", "--json").exits(exitDone).says(`"value":"Bari"`)
}
