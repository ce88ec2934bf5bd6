package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
)

const keyField = "cExternalKey"

var fields = []string{"name", "billingAddressStreet", "billingAddressCity", "billingAddressPostalCode", "cVatNumber", "description"}

// edition is the file as it was first sent, or as a later night has it.
// It counts the rows from one that has changed to the next.
type edition int

const (
	asFirstSent edition = 0
	changed     edition = 100
	rewritten   edition = 1
)

// changes is how many of a file's rows differ from those first sent.
func (e edition) changes(rows int) int {
	if e == asFirstSent {
		return 0
	}
	return (rows + int(e) - 1) / int(e)
}

// row gives a code and then the fields. series keeps apart the names and VAT numbers of different contenders,
// which would otherwise be each other's duplicates.
func (e edition) row(series string, i int) []string {
	row := []string{
		fmt.Sprintf("C%07d", i), fmt.Sprintf("Officine Meridia %s %d srl", series, i), fmt.Sprintf("Via della Libertà %d", i%300), "Udine",
		fmt.Sprint(33000 + i%100), fmt.Sprintf("%s%07d", series, i), "Pagamento a 60 giorni",
	}
	if e != asFirstSent && i%int(e) == 0 {
		row[1+i/int(e)%3] += " bis"
	}
	return row
}

// file gives the rows as CSV, with prefix before each code. header may be nil.
func (e edition) file(header []string, series, prefix string, rows int) []byte {
	var content bytes.Buffer
	lines := csv.NewWriter(&content)
	if header != nil {
		_ = lines.Write(header) // a buffer takes everything
	}
	for i := range rows {
		row := e.row(series, i)
		row[0] = prefix + row[0]
		_ = lines.Write(row)
	}
	lines.Flush()
	return content.Bytes()
}
