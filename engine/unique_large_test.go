package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

func isVATSearch(r espotest.Request) bool {
	params := r.Query.Get("searchParams")
	return strings.Contains(params, `"in","attribute":"cVatNumber"`) || strings.Contains(params, `"like","attribute":"cVatNumber"`)
}

// Up to 5,000 holders of a field are all read. Beyond that, Nesso asks for the values that it has to know of.
func TestALargeCRMIsSearchedOnlyForTheUniqueValuesThatChange(t *testing.T) {
	w := newWorld(t, espotest.Start(t, espotest.PracticeOnly()))
	w.allowBulk()
	rows := make([]string, 5001)
	row := func(i int, city string, vat int) { rows[i] = fmt.Sprintf("C%d;Ditta %d;%s;DE%09d;", i, i, city, vat) }
	for i := range rows {
		row(i, "Udine", i)
	}
	w.drop(rows...)
	w.ended(w.tryRun(), report.OK, report.Counts{Create: 5001})

	w.traffic.Reset()
	row(1, "Roma", 1)
	w.drop(rows...)
	w.ended(w.tryRun(), report.OK, report.Counts{Update: 1, Unchanged: 5000})
	equal(w, len(w.traffic.Requests(isVATSearch)), 0)

	w.typed("Typed", "", "de 000 009 999")
	row(1, "Pisa", 1)
	row(2, "Udine", 9999)
	row(3, "Udine", 1)
	row(4, "Udine", 8888)
	w.drop(slices.Concat(rows, []string{"N;New;;DE000000005;"})...)
	w.contains(w.reasons(w.ended(w.tryRun(), report.OK, report.Counts{Update: 2, Reject: 3, Unchanged: 4997})), "Typed", "Ditta 1", "Ditta 5")

	// A value that was not searched for is not written, should its record lose it meanwhile.
	row(2, "Udine", 2)
	row(3, "Udine", 3)
	row(6, "Roma", 6)
	w.typed("Twin", "", "DE000000006")
	w.drop(rows...)
	w.afterTheRead(isReadByKey, func() { w.edit("C6", "cVatNumber", nil) })
	w.contains(w.reasons(w.tryRun()), "C6: ", "kept changing")
	w.holds("C6", "cVatNumber", "")
	w.drop(rows...)
	w.contains(w.reasons(w.tryRun()), "C6: ", "Twin")
}
