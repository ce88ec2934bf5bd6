package likeness

import (
	"slices"
	"strings"
	"unicode"

	"nesso/engine/internal/convert"
)

// A subject is a profile made ready for comparing.
type subject struct {
	name           name
	code, company  string
	vat, fiscal    taxCode
	emails, phones []string
	town           []string
	street         street
}

// mostContacts bounds the e-mail addresses, and the phones, that are read from one profile.
const mostContacts = 8

func read(p Profile) subject {
	return subject{
		name: readName(p.Name, p.Person), code: readCode(p.Code), company: readCompany(p.Company),
		vat: readTaxCode(p.VAT), fiscal: readTaxCode(p.FiscalCode),
		emails: readAll(p.Emails, readEmail), phones: readAll(p.Phones, readPhone),
		town: readTown(p.Town), street: readStreet(p.Street),
	}
}

func readAll(texts []string, read func(string) string) []string {
	var values []string
	for _, text := range texts {
		if v := read(text); v != "" && len(values) < mostContacts && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

// readCode hides what a spreadsheet does to a code: lost zeros, an added ".0", another letter case.
func readCode(text string) string {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	if whole, fraction, ok := strings.Cut(strings.Replace(text, ",", ".", 1), "."); ok && strings.Trim(fraction, "0") == "" {
		text = whole
	}
	var out []byte
	leading := true
	for i := range len(text) {
		if leading && text[i] == '0' && isNumber(text[i+1:]) {
			continue
		}
		leading = !isNumber(text[i:])
		out = append(out, text[i])
	}
	return string(out)
}

// readCompany keeps the order of an id's letters and digits, and hides a name's legal form.
func readCompany(text string) string {
	if !strings.Contains(text, " ") {
		return fold(text)
	}
	return readName(text, false).sorted
}

// A taxCode is a VAT number or a fiscal code. Its number is empty for "n.d." and other marks for nothing.
type taxCode struct{ country, number string }

func readTaxCode(text string) taxCode {
	const personal = 16
	if !strings.ContainsFunc(text, isDigit) || convert.NoTaxCode(text) {
		return taxCode{}
	}
	code := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || isDigit(r) {
			return r
		}
		return -1
	}, fold(text))
	for _, label := range [...]string{"partitaiva", "piva", "vat", "pi", "cf"} {
		if rest, ok := strings.CutPrefix(code, label); ok && (len(code) != personal || isNumber(rest[min(2, len(rest)):]) && label == "vat") {
			code = rest
			break
		}
	}
	country := ""
	if len(code) > 2 && len(code) != personal && !strings.ContainsFunc(code[:2], isDigit) {
		country, code = code[:2], code[2:]
	}
	return taxCode{country, strings.TrimLeft(code, "0")}
}

func (c taxCode) is(other taxCode) bool {
	return c.number != "" && c.number == other.number && (c.country == other.country || c.country == "" || other.country == "")
}

func (c taxCode) differs(other taxCode) bool {
	return c.number != "" && other.number != "" && !c.is(other)
}

func readEmail(text string) string {
	text = strings.TrimPrefix(strings.Trim(fold(text), " \t<>"), "mailto:")
	if user, host, _ := strings.Cut(text, "@"); user == "" || host == "" {
		return ""
	}
	return text
}

// phoneTail is how many last digits two spellings of one number share, with or without a country's prefix.
const phoneTail = 7

func readPhone(text string) string {
	digits := strings.Map(func(r rune) rune {
		if isDigit(r) || r == '+' {
			return r
		}
		return -1
	}, strings.Replace(text, "(0)", "", 1))
	digits = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(digits, "+39"), "0039"), "+0")
	if len(digits) < phoneTail || strings.Trim(digits, digits[:1]) == "" {
		return ""
	}
	return digits
}

func samePhone(a, b string) bool { return strings.HasSuffix(a, b) || strings.HasSuffix(b, a) }

var saints = setOf("s san sant santa santo")

// readTown drops a postcode, a province's two letters, and the words that are often shortened.
func readTown(text string) []string {
	var words []string
	for _, p := range split(text) {
		if p.aside && len(words) > 0 {
			break
		}
		if !isNumber(p.text) && kinds[p.text] != linkWord && !saints[p.text] && (len(p.text) > 2 || len(words) == 0) {
			words = append(words, p.text)
		}
	}
	return words
}

type street struct {
	words  []string
	number string
}

var streetKinds = setOf(`via viale vle le piazza piazzale pza pzza zza za ple corso cso so largo lgo go vicolo strada str
localita loc frazione fraz contrada borgo nr num snc street st road rd rue strasse`)

// readStreet keeps the street's name and the first number after it.
func readStreet(text string) street {
	var s street
	for _, p := range split(text) {
		switch {
		case isNumber(p.text) && len(s.words) > 0:
			s.number = p.text
			return s
		case isNumber(p.text) || len(p.text) > 1 && !streetKinds[p.text] && kinds[p.text] != linkWord && !saints[p.text]:
			s.words = append(s.words, p.text)
		}
	}
	return s
}

// within says whether one list has all the other's words, as "Giuseppe Verdi" has those of "Verdi".
func within(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, word := range a {
		if !slices.Contains(b, word) {
			return false
		}
	}
	return true
}
