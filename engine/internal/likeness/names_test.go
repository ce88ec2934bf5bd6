package likeness

import (
	"slices"
	"strings"
	"testing"
)

// Each pair is a row's name and a record's, with nothing else known of them.
var (
	sameNames = [][2]string{
		{"Bianchi s.n.c.", "BIANCHI SNC"},
		{"Bianchi S. r. l.", "Bianchisrl"},
		{"Zoldan Società a responsabilità limitata", "Zoldan"},
		{"Caffè Nicolò", "CAFFE' NICOLO'"},
		{"Caffe\u0301 Zoldan\u200b", "Caffé\u00a0Zoldan"},
		{"Zoldan Costruzioni", "Costruzioni Zoldan S.p.A."},
		{"F.lli Zoldan & C. s.a.s.", "Fratelli Zoldan"},
		{"Zoldan &amp; Perin", "Zoldan e Perin"},
		{"C.E.V.A.T. srl", "Cevat"},
		{"Friul Scavi", "Friulscavi"},
		{"Müller Straßenbau GmbH", "MULLER STRASSENBAU"},
		{"Ditta Zoldan", "Zoldan"},
		{"Bar Centrale", "BAR CENTRALE"},
		{"Zoldan srl, via Verdi 12, Udine", "Zoldan"},
		{"Строймаш", "СТРОЙМАШ"},
	}
	similarNames = [][2]string{
		{"Brambila srl", "Brambilla srl"},
		{"Ferramenta Zanuttini", "Ferramenta Zanutini"},
		{"Zanuttini Costruzoini", "Zanuttini Costruzioni"},
		{"Zoldan Costr. srl", "Zoldan Costruzioni"},
		{"Edilnova di Rossi Mario", "Edilnova"},
		{"Impresa Zoldan", "Zoldan"},
		{"Impresa Rossi Mario", "Mario Rossi"},
		{"Zoldan Italia spa", "Zoldan"},
		{"Autotrasporti Zanuttini", "Zanuttini srl"},
		{"Zoldan Impianti srl - Udine", "Zoldan Impianti"},
	}
	otherNames = [][2]string{
		{"Impresa Edile Zoldan", "Impresa Edile Perin"},
		{"Rossi Costruzioni", "Rossi Informatica"},
		{"Rossi Mario", "Rossi Luigi"},
		{"Rossi Mario", "Rossi Maria"},
		{"Zoldan Mario", "Zoldan Luigi"},
		{"Bar Centrale", "Bar Sport"},
		{"Costruzioni Generali Zoldan", "Costruzioni Generali"},
		{"Condominio Aurora 1", "Condominio Aurora 2"},
		{"Cliente 1041", "Cliente 1042"},
		{"A.B.C. srl", "A.B.D. srl"},
		{"Zoldan srl", "Perin srl"},
		{"", ""},
		{"---", "..."},
	}
)

func findOne(row, record Profile) (Match, bool) {
	if matches := NewIndex([]Profile{record}).Find(row); len(matches) > 0 {
		return matches[0], true
	}
	return Match{}, false
}

func TestNamesAlone(t *testing.T) {
	for want, pairs := range map[Reason][][2]string{SameName: sameNames, SimilarName: similarNames, "": otherNames} {
		for _, pair := range pairs {
			for i := range pair {
				m, found := findOne(Profile{Name: pair[i]}, Profile{Name: pair[1-i]})
				if found != (want != "") || found && !slices.Equal(m.For, []Reason{want}) || m.Sure {
					t.Errorf("%q against %q gives %+v, want %q and never sure", pair[i], pair[1-i], m, want)
				}
			}
		}
	}
}

func TestAWordThatManyRecordsHaveSaysLittle(t *testing.T) {
	row, records := Profile{Name: "Gasthof Perin"}, []Profile{{Name: "Gasthof"}}
	if len(NewIndex(records).Find(row)) != 1 {
		t.Fatal("a word that one record has does not find it")
	}
	for name := range strings.FieldsSeq("Adler Krone Hirsch Traube Sonne Linde Rössl Stern Lamm Mond Brücke Mühle") {
		records = append(records, Profile{Name: "Gasthof " + name})
	}
	if matches := NewIndex(records).Find(row); len(matches) != 0 {
		t.Errorf("a word that all records have finds %+v", matches)
	}
}

func FuzzFind(f *testing.F) {
	for _, pair := range slices.Concat(sameNames, otherNames, [][2]string{{strings.Repeat("a b1 ", 500), "srl"}, {"\xff1\xc3", "pi1"}}) {
		f.Add(pair[0], pair[1])
	}
	everywhere := func(text string) Profile {
		return Profile{Name: text, Code: text, VAT: text, FiscalCode: text, Emails: []string{text}, Phones: []string{text}, Town: text, Street: text, Company: text}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if m, found := findOne(everywhere(a), everywhere(b)); found && (!(m.Score >= threshold) || len(m.For) == 0) {
			t.Errorf("a match has no score or no reason: %+v", m)
		}
	})
}
