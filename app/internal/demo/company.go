package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/unicode/norm"

	"nesso/assets"
)

const (
	seed          = 20260302
	customerCount = 300
	// firstVATSerial is far above the serial numbers that any province has given out.
	firstVATSerial = 7_100_000
)

type words struct {
	FirstNames []string `toml:"first_names"`
	LastNames  []string `toml:"last_names"`
	LegalForms []string `toml:"legal_forms"`
	Brands     []string
	Streets    []string
	Offices    []string
	Notes      []string
	Trades     []trade
	Towns      []town
}

type trade struct {
	Sector string
	Words  []string
}

type town struct{ Name, Postcode, Province, Dial, Office, Team string }

type address struct {
	street, number string
	town           town
}

type customer struct {
	code, name, vat, phone, domain, kind, sector, note string
	address                                            address
	// site is nil when goods go to the customer's own address.
	site   *address
	people []contact
}

type contact struct{ firstName, lastName, phone, email, office string }

// inventor gives the same company every time.
type inventor struct {
	words
	dice *rand.Rand
	// taken holds the names already given out.
	taken map[string]bool
	lines int
}

func newInventor() (*inventor, error) {
	i := &inventor{dice: rand.New(rand.NewPCG(seed, seed)), taken: map[string]bool{}}
	_, err := toml.Decode(assets.DemoWords, &i.words)
	return i, err
}

func pick[T any](i *inventor, from []T) T { return from[i.dice.IntN(len(from))] }

func (i *inventor) oneIn(n int) bool { return i.dice.IntN(n) == 0 }

func (i *inventor) teams() []string {
	var teams []string
	for _, t := range i.Towns {
		teams = append(teams, t.Team)
	}
	slices.Sort(teams)
	return slices.Compact(teams)
}

func (i *inventor) anyCustomer(number int) customer {
	for {
		trade := pick(i, i.Trades)
		name := pick(i, trade.Words) + " " + pick(i, slices.Concat(i.Brands, i.LastNames))
		if !i.taken[name] {
			i.taken[name] = true
			return i.customer(number, name, pick(i, i.LegalForms), trade.Sector, pick(i, i.Towns))
		}
	}
}

func (i *inventor) customer(number int, name, legalForm, sector string, home town) customer {
	c := customer{
		code: fmt.Sprintf("C%03d", number), name: name + " " + legalForm, sector: sector, kind: "CLI",
		vat: vatNumber(firstVATSerial+number*1000+i.dice.IntN(1000), home.Office), phone: i.phone(home),
		domain: letters(name) + ".example", address: i.address(home),
	}
	if i.oneIn(8) {
		c.kind = "RIV"
	}
	if i.oneIn(3) {
		c.note = pick(i, i.Notes)
	}
	if i.oneIn(3) {
		nearby := slices.DeleteFunc(slices.Clone(i.Towns), func(t town) bool { return t.Team != home.Team })
		c.site = new(i.address(pick(i, nearby)))
	}
	for range pick(i, []int{1, 1, 1, 2, 2, 3}) {
		c.people = append(c.people, i.contact(c))
	}
	return c
}

func (i *inventor) contact(of customer) contact {
	for {
		first, last := pick(i, i.FirstNames), pick(i, i.LastNames)
		if name := first + " " + last; !i.taken[name] {
			i.taken[name] = true
			email := letters(first) + "." + letters(last) + "@" + of.domain
			return contact{first, last, i.phone(of.address.town), email, pick(i, i.Offices)}
		}
	}
}

func (i *inventor) address(in town) address {
	return address{pick(i, i.Streets), strconv.Itoa(1 + i.dice.IntN(120)), in}
}

// phone gives each line its own number. Italy sets none aside for fiction, so they begin with the films' 555.
func (i *inventor) phone(in town) string {
	i.lines++
	return fmt.Sprintf("%s 555%0*d", in.Dial, max(3, 7-len(in.Dial)), i.lines)
}

// vatNumber ends with Luhn's check digit.
func vatNumber(serial int, office string) string {
	digits, sum := strconv.Itoa(serial)+office, 0
	for at, digit := range digits {
		n := int(digit-'0') * (1 + at%2)
		sum += n/10 + n%10
	}
	return digits + strconv.Itoa((10-sum%10)%10)
}

// letters keeps what may stand in an e-mail address.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r = unicode.ToLower(r); r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, norm.NFD.String(name))
}
