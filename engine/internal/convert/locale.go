package convert

import (
	"cmp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// locale is how a source spells its numbers, dates and phone numbers.
type locale struct {
	name, region   string
	decimal, group rune
	// pairs is true where digits above the thousands are grouped by two, as in India.
	pairs   bool
	order   dateOrder
	zone    *time.Location
	yes, no string
}

type dateOrder uint8

const (
	dayFirst dateOrder = iota
	monthFirst
	// yearFirst also stands for Canada, where both other orders are in use and neither can be trusted.
	yearFirst
)

// x/text has no date formats. Every other region puts the day first.
var (
	monthFirstRegions = strings.Fields("US AS GU MP PR UM VI PH FM MH PW")
	yearFirstRegions  = strings.Fields("CA CN HU IR JP KP KR LT MN SE TW ZA")
)

func newLocale(in rule.Integration, settings crm.Settings) (*locale, error) {
	name := cmp.Or(strings.TrimSpace(in.Locale), rule.DefaultLocale)
	tag, err := language.Parse(name)
	base, confidence := tag.Base()
	if err != nil || confidence != language.Exact {
		return nil, report.Say("convert.locale").With("locale", name)
	}
	region, _ := tag.Region()
	l := &locale{name: tag.String(), region: region.String(), zone: cmp.Or(settings.Zone, time.UTC), yes: "true", no: "false"}
	if in.TimeZone != "" {
		if l.zone, err = time.LoadLocation(in.TimeZone); err != nil {
			return nil, report.Say("convert.zone").With("zone", in.TimeZone)
		}
	}
	if base.String() == "it" {
		l.yes, l.no = "S", "N"
	}
	switch {
	case slices.Contains(monthFirstRegions, l.region):
		l.order = monthFirst
	case slices.Contains(yearFirstRegions, l.region):
		l.order = yearFirst
	}
	l.learnSeparators(tag)
	return l, nil
}

// learnSeparators reads them off a number that x/text prints, as it has no parser.
func (l *locale) learnSeparators(tag language.Tag) {
	if latin, err := tag.SetTypeForKey("nu", "latn"); err == nil {
		tag = latin
	}
	sample := message.NewPrinter(tag).Sprint(number.Decimal(12345678.5))
	marks := slices.DeleteFunc([]rune(sample), unicode.IsDigit)
	l.decimal = marks[len(marks)-1]
	if len(marks) > 1 {
		l.group = marks[0]
	}
	l.pairs = len(marks) > 3
}

// figure is a decimal number, without the zeros that say nothing.
type figure struct {
	negative        bool
	whole, fraction string
}

func newFigure(negative bool, whole, fraction string) figure {
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	return figure{negative && (whole != "" || fraction != ""), whole, fraction}
}

func (n figure) String() string {
	text := cmp.Or(n.whole, "0")
	if n.fraction != "" {
		text += "." + n.fraction
	}
	if n.negative {
		return "-" + text
	}
	return text
}

// readNumber takes no spelling that the locale does not use: 4.20 in Italian is neither 420 nor 4,20.
func (l *locale) readNumber(text string) (figure, bool) {
	text, negative := cutSign(text)
	whole, fraction, _ := strings.Cut(text, string(l.decimal))
	whole, grouped := l.ungroup(whole)
	if !grouped || !allDigits(fraction) || whole == "" && fraction == "" {
		return figure{}, false
	}
	return newFigure(negative, whole, fraction), true
}

// readExponent reads 9,995E+01. Such a number has no thousands separators, so 9.995E+01 is not Italian.
func (l *locale) readExponent(text string) (figure, bool) {
	at := strings.IndexAny(text, "eE")
	if at < 0 {
		return figure{}, false
	}
	unsigned := text[signLength(text):at]
	whole, fraction, _ := strings.Cut(unsigned, string(l.decimal))
	// 12E345 may be a code, so an exponent with no sign counts only after one digit.
	if whole == "" || !allDigits(whole+fraction) || len(whole) > 1 && !strings.ContainsAny(text[at:], "+-") {
		return figure{}, false
	}
	return exactFigure(strings.Replace(text, string(l.decimal), ".", 1))
}

// cutSign knows the trailing minus and the brackets of accounting programs.
func cutSign(text string) (rest string, negative bool) {
	if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		return strings.TrimSpace(text[1 : len(text)-1]), true
	}
	for _, minus := range [...]string{"-", "−"} {
		if rest, negative = strings.CutPrefix(text, minus); !negative {
			rest, negative = strings.CutSuffix(text, minus)
		}
		if negative {
			return strings.TrimSpace(rest), true
		}
	}
	return strings.TrimPrefix(text, "+"), false
}

// ungroup removes thousands separators that stand where they should. Spaces and apostrophes
// are taken in any locale, since none uses them for decimals.
func (l *locale) ungroup(whole string) (string, bool) {
	if allDigits(whole) {
		return whole, true
	}
	groups := strings.Split(strings.Map(func(r rune) rune {
		if r == l.group || r == '\'' || r == '’' || unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, whole), " ")
	for i, group := range groups {
		fits := len(group) == 3 || l.pairs && len(group) == 2 && i < len(groups)-1
		if i == 0 {
			fits = group != "" && len(group) <= 3 && group[0] != '0'
		}
		if !fits || !allDigits(group) {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}

// spellNumber leaves out thousands separators, which the source's own program may not read.
func (l *locale) spellNumber(exact string) string {
	return strings.Replace(exact, ".", string(l.decimal), 1)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// allDigits is true of the empty text too.
func allDigits(text string) bool { return leadingDigits(text) == len(text) }
