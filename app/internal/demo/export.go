package demo

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// table is a file's rows, header first.
type table [][]string

var addressHeader = []string{"INDIRIZZO", "CIVICO", "CAP", "CITTÀ", "PROV"}

// cells has the habits of an old ERP: towns in capitals, and the postcode kept as a number.
func (a address) cells() []string {
	return []string{a.street, a.number, strings.TrimLeft(a.town.Postcode, "0"), strings.ToUpper(a.town.Name), a.town.Province}
}

func customersTable(list []customer) table {
	header := append([]string{"CODICE", "RAGIONE SOCIALE"}, addressHeader...)
	rows := table{append(header, "PARTITA IVA", "TELEFONO", "EMAIL", "TIPO", "SETTORE", "ZONA", "NOTE")}
	for _, c := range list {
		row := append([]string{c.code, c.name}, c.address.cells()...)
		rows = append(rows, append(row, c.vat, c.phone, "info@"+c.domain, c.kind, c.sector, c.address.town.Team, c.note))
	}
	return rows
}

func sitesTable(list []customer) table {
	rows := table{append([]string{"CODICE CLIENTE"}, addressHeader...)}
	for _, c := range list {
		if c.site != nil {
			rows = append(rows, append([]string{c.code}, c.site.cells()...))
		}
	}
	return rows
}

func contactsTable(list []customer) table {
	rows := table{{"CODICE", "CODICE CLIENTE", "COGNOME", "NOME", "UFFICIO", "TELEFONO", "EMAIL", "ZONA"}}
	for _, c := range list {
		for n, p := range c.people {
			rows = append(rows, []string{
				fmt.Sprintf("%s-%d", c.code, n+1), c.code, strings.ToUpper(p.lastName), strings.ToUpper(p.firstName),
				p.office, p.phone, p.email, c.address.town.Team,
			})
		}
	}
	return rows
}

// file spells the table as a Windows program in Italy does.
func (t table) file() ([]byte, error) {
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	writer.Comma, writer.UseCRLF = ';', true
	if err := writer.WriteAll(t); err != nil {
		return nil, err
	}
	return charmap.Windows1252.NewEncoder().Bytes(text.Bytes())
}

// swapped has the cells of two columns under each other's header.
func (t table) swapped(one, other string) table {
	a, b := slices.Index(t[0], one), slices.Index(t[0], other)
	for _, row := range t[1:] {
		row[a], row[b] = row[b], row[a]
	}
	return t
}

// truncated is the file as a full disk leaves it: it ends inside a row, about half-way down.
func (t table) truncated() ([]byte, error) {
	half := len(t) / 2
	data, err := append(t[:half:half], t[half][:3]).file()
	return data[:max(0, len(data)-len("xx\r\n"))], err
}
