// Package suggest fills a form with a likely entity, identity and mapping. It saves nothing, and only AskModel
// uses the network.
package suggest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/unicode/norm"

	"nesso/assets"
	"nesso/engine/report"
)

// meaning is what a header stands for, such as "vat". The files under assets/synonyms list them all.
type meaning string

// The meanings that the code itself reasons about.
const (
	unclear      meaning = "unclear"
	anyCode      meaning = "code"
	customerCode meaning = "customer_code"
	contactCode  meaning = "contact_code"
	leadCode     meaning = "lead_code"
	dealCode     meaning = "deal_code"
	productCode  meaning = "product_code"
	companyName  meaning = "company"
	customerName meaning = "customer_name"
	anyName      meaning = "name"
	lastName     meaning = "last_name"
	vat          meaning = "vat"
	fiscalCode   meaning = "fiscal_code"
	email        meaning = "email"
	phone        meaning = "phone"
	mobile       meaning = "mobile"
	website      meaning = "website"
	country      meaning = "country"
	street       meaning = "street"
	houseNumber  meaning = "house_number"
	postalCode   meaning = "postal_code"
	city         meaning = "city"
	note         meaning = "note"
	description  meaning = "description"
	leadStatus   meaning = "lead_status"
	dealName     meaning = "deal_name"
	closeDate    meaning = "close_date"
	stage        meaning = "stage"
	productName  meaning = "product_name"
	price        meaning = "price"
	currency     meaning = "currency"
)

// strength settles two columns that want one field.
type strength int

const (
	// guessed is for a meaning that only the cells give.
	guessed strength = iota + 1
	weak
	qualified
	exact
	// byKey is for a column that holds the codes of the records that a link points to.
	byKey
)

const weakMark = "?"

type reading struct {
	meaning  meaning
	strength strength
}

// vocabulary is one language's file.
type vocabulary struct {
	Fillers, Qualifiers, Doubtful, Codes, Others []string
	Lists                                        map[string][]string
	Headers                                      map[meaning][]string
}

// lexicon is every language's vocabulary, with one language winning where they disagree.
type lexicon struct {
	fillers, qualifiers, codes, others []string
	readings                           map[string]reading
	// lists gives the entity that a word such as "clienti" stands for.
	lists map[string]string
	// usual is each meaning's plainest header.
	usual map[meaning]string
	// seen is what the columns of one sample mean, by header and cells.
	seen map[string]reading
}

var (
	italian      = sync.OnceValue(func() vocabulary { return load[vocabulary]("it") })
	english      = sync.OnceValue(func() vocabulary { return load[vocabulary]("en") })
	italianFirst = sync.OnceValue(func() lexicon { return newLexicon(italian(), english()) })
	englishFirst = sync.OnceValue(func() lexicon { return newLexicon(english(), italian()) })
)

func lexiconOf(lang report.Language) lexicon {
	if lang == report.Italian {
		return italianFirst()
	}
	return englishFirst()
}

func load[T any](name string) T {
	text, err := assets.Synonyms.ReadFile("synonyms/" + name + ".toml")
	if err != nil {
		panic(err)
	}
	return mustDecode[T](string(text))
}

// mustDecode panics on a bad file: the files are embedded, so that is a fault of the build.
func mustDecode[T any](text string) (value T) {
	meta, err := toml.Decode(text, &value)
	if err != nil || len(meta.Undecoded()) > 0 {
		panic(fmt.Sprintf("embedded %T: %v, unknown keys %v", value, err, meta.Undecoded()))
	}
	return value
}

func newLexicon(byPreference ...vocabulary) lexicon {
	l := lexicon{readings: map[string]reading{}, lists: map[string]string{}, usual: map[meaning]string{}}
	for _, v := range byPreference {
		l.fillers, l.qualifiers = append(l.fillers, v.Fillers...), append(l.qualifiers, v.Qualifiers...)
		l.codes, l.others = append(l.codes, v.Codes...), append(l.others, v.Others...)
	}
	for _, v := range slices.Backward(byPreference) {
		for m, headers := range v.Headers {
			l.usual[m] = headers[0]
			for _, header := range headers {
				l.readings[l.key(header)] = reading{m, strengthOf(header)}
			}
		}
		for _, header := range v.Doubtful {
			l.readings[l.key(header)] = reading{unclear, exact}
		}
		for entity, names := range v.Lists {
			for _, name := range names {
				l.lists[l.key(name)] = entity
			}
		}
	}
	return l
}

func strengthOf(entry string) strength {
	if strings.HasPrefix(entry, weakMark) {
		return weak
	}
	return exact
}

var (
	accents = regexp.MustCompile(`\p{Mn}`)
	hump    = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word    = regexp.MustCompile(`\pL+|\pN+`)
)

// words splits "Cod. Cliente", "COD_CLIENTE" and "codCliente" alike.
func words(text string) []string {
	plain := hump.ReplaceAllString(accents.ReplaceAllString(norm.NFD.String(text), ""), "$1 $2")
	return word.FindAllString(strings.ToLower(plain), -1)
}

func (l lexicon) key(header string) string { return joinWithout(words(header), l.fillers) }

func joinWithout(all []string, dropped ...[]string) string {
	unwanted := slices.Concat(dropped...)
	return strings.Join(slices.DeleteFunc(all, func(w string) bool { return slices.Contains(unwanted, w) }), "")
}

// read gives the zero reading for a header that is not known.
func (l lexicon) read(header string) reading {
	if r, seen := l.seen[header]; seen {
		return r
	}
	if r, known := l.readings[l.key(header)]; known {
		return r
	}
	// Numbers go first, so that "Codice cliente 1" is not cut down to "Codice".
	for _, dropped := range [][]string{{"1"}, l.qualifiers} {
		if r, known := l.readings[joinWithout(words(header), l.fillers, dropped)]; known {
			return reading{r.meaning, min(r.strength, qualified)}
		}
	}
	return reading{}
}

// strongest gives the indexes of the columns that say a meaning most surely. More than one is a doubt.
func (l lexicon) strongest(columns []string, m meaning) []int {
	var found []int
	var best strength
	for n, column := range columns {
		switch r := l.read(column); {
		case r.meaning != m || r.strength < best:
		case r.strength > best:
			found, best = []int{n}, r.strength
		default:
			found = append(found, n)
		}
	}
	return found
}
