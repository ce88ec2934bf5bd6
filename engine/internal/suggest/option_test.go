package suggest

import (
	"testing"

	"nesso/engine/report"
)

func TestOnlyAnObviousOptionIsProposed(t *testing.T) {
	options := OptionsOf(report.Field{
		Options:      []string{"Customer", "Consultant", "Reseller", "Partner", "Partly Paid", "A+", "1.5", "100"},
		OptionLabels: map[string]string{"Customer": "Cliente", "Reseller": "Rivenditore", "Consultant": "Società di consulenza"},
	})
	for value, want := range map[string]string{
		"CLIENTI": "Customer", "customers": "Customer", "cli": "Customer", "Riv.": "Reseller", "SOCIETA' DI CONSULENZA": "Consultant",
		"partly_paid": "Partly Paid", "PART": "", "P": "", "C": "", "Fornitore": "", "Ex cliente": "", "": "", "...": "",
		"A": "", "A-": "", "15": "", "10": "",
	} {
		if got := options.For(value); got != want {
			t.Errorf("%q is taken for %q, want %q", value, got, want)
		}
	}
}
