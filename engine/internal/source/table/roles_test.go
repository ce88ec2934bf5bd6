package table

import (
	"slices"
	"testing"

	"nesso/engine/internal/source"
	"nesso/engine/rule"
)

func checkRoles(t *testing.T, start, end, identity string, roles map[source.Role][]string) {
	t.Helper()
	for role, lines := range roles {
		for _, line := range lines {
			rows, err := readAll(t, reader(start+line+"\n"+end, rule.Connection{}, identity))
			if err != nil || len(rows) != 3 || rows[1].Role != role || rows[0].Role != source.Record || rows[2].Role != source.Record {
				t.Errorf("%s: want role %d in the middle of %+v, error %v", line, role, rows, err)
			}
		}
	}
}

func TestRowsThatAreNotDataAreToldFromThoseThatLookLikeThem(t *testing.T) {
	checkRoles(t, "Elenco clienti;;\ncodcli;ragsoc;saldo\nC1;Alfa;10\n", "C9;Zeta;5\n", "codcli", map[source.Role][]string{
		source.Filler: {
			"------;----;-", "==========", "-----+-----+---", "______;;", "—————;—————;", "NULL;NULL;NULL", "Elenco clienti;;",
			"(2 rows affected)", "(1 row(s) affected);;", "(2 righe interessate)", "(Righe interessate: 2)", "(2 rows)", "1.204 rows selected.",
			"Selezionate 2 righe.", "2 rows in set (0.00 sec)", "2 record(s) selected.", "Totale clienti: 2;;", "N. record: 2", "Total customers: 2",
			"Record count: 2", "Numero di righe 2", "Pagina 1 di 3;;", "Page 2", "*** FINE STAMPA ***", "End of report", "Stampato il 29/12/2026",
			"Completion time: 2026-12-29T10:00:00", "Codice cliente;Ragione sociale;Saldo", "code;company name;balance", "testo;numero;data",
		},
		source.Heading: {"Codice;Nome;Esposizione residua", "Code;Name;"},
		source.Totals: {
			"Totale Nord;Nord;10", "TOTALE;;1.234,50", ";Totale Nord;10", "Somma;Somma;10", "Somma;x;", "Sum;;10", "Subtotale;2 clienti;10", "Sub-total;;10",
			"Nord Totale;;10", "North Total;;10", "Total Lombardy;Lombardy;10", "Grand Total;;10", "Totale complessivo;;€ 10", "Tot. zona A;;10",
			"TOT;Totale Nord;10", "Somma di saldo;;10", "A riportare;;10", "Totale clienti:;2;", "** Totale agente 12 **;;10", "Totale:15;;",
		},
		source.Record: {
			"C2;Totale Srl;10", "C2;Totale Nord;10", "1002;Somma;10", "TOT001;Totale;10", "TOT;Totip;10", "TOTALE;Totale S.r.l.;10", ";Totale Srl;10",
			"C2;-----;", "-;Alfa;10", "C-2;2 righe;", "CLIENTE;Cliente al banco;", "VARI;Clienti diversi;", "WEB;Cliente web;", "CLIENTE;Cliente;", "FINE;Fine Foods;10", "CONTO;Conto;10",
		},
	})
}

func TestANameThatStartsLikeALabelIsARecord(t *testing.T) {
	checkRoles(t, "nome;città;saldo\nAlfa;Udine;10\n", "Zeta;Roma;5\n", "nome", map[source.Role][]string{
		source.Totals: {"Totale Nord;;10", "Totale;;", "Somma;;10", "Total North;;", "Total Lombardy;;10"},
		source.Record: {
			"Totale Srl;;10", "Totale Ufficio s.n.c.;;", "Totale Sicurezza;Udine;10", "Total Quality;;", "Total Quality;0405550100;", "Totalcar;;10",
			"Somma Lombardo;;10", "Somma;Napoli;10", "Summit;;10", "Pagina 21;Udine;10", "3 Elementi;Udine;10", "Nome;Alaska;", "Count Basie;;", "Web Service;Zona;",
		},
	})
}

func TestALineUnderTheListIsNoCutRowAndStillCountsAmongTheLast(t *testing.T) {
	const file = "codice;nome\n------;----\nC1;Alfa\nC2;Beta\n\n(2 rows affected)"
	want(t, reader(file, rule.Connection{DropLast: 1}, "codice"), "------", "C1", "C2")
	sample, err := reader("-----\n"+file, rule.Connection{}).Sample(t.Context(), 5)
	if err != nil || !slices.Equal(sample.Columns, []string{"codice", "nome"}) || len(sample.Rows) != 2 {
		t.Errorf("sample %+v, error %v", sample, err)
	}
	want(t, reader("nome;città\nAlfa;Udine\nTotal", rule.Connection{}, "nome"), "Alfa", "source.cut_short at 3")
}

func TestAHeaderInTwoRowsGivesItsColumns(t *testing.T) {
	const row = "C1;Alfa;Via Roma;Udine\n"
	for header, columns := range map[string][]string{
		"Codice;Nome;Indirizzo;\n;;Via;Città\n":                     {"Codice", "Nome", "Via", "Città"},
		"Clienti\n\nCodice;Nome;Indirizzo;Indirizzo\n;;Via;Città\n": {"Codice", "Nome", "Via", "Città"},
		"Code;Name;Address;\nCode;Name;Line 1;City\n":               {"Code", "Name", "Line 1", "City"},
		";;Indirizzo;\nCodice;Nome;Via;Città\n":                     {"Codice", "Nome", "Via", "Città"},
		"Cliente;;Indirizzo;\nCodice;Nome;Via;Città\n":              {"Codice", "Nome", "Via", "Città"},
		"Cliente;;Sede;\nCodice;Nome;Nome;Città\n":                  {"Codice", "Cliente Nome", "Sede Nome", "Città"},
	} {
		want(t, reader(header+row, rule.Connection{}, columns...), "C1¦Alfa¦Via Roma¦Udine")
		want(t, reader(header+row, rule.Connection{}, columns[0]), "C1")
		if sample, err := reader(header+row, rule.Connection{}).Sample(t.Context(), 5); err != nil || !slices.Equal(sample.Columns, columns) || len(sample.Rows) != 1 {
			t.Errorf("%q: sample %+v, error %v", header, sample, err)
		}
	}
	want(t, reader("Codice;Nome;Indirizzo;\n;;Via;Città\n"+row, rule.Connection{}, "codice", "Indirizzo Città"), "C1¦Udine")
	want(t, reader("codice;nome;;note\nAB;Alfa;x;\nCD;Beta;y;\n", rule.Connection{}, "codice"), "AB", "CD")
}
