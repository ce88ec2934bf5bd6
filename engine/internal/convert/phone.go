package convert

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const (
	maxPhoneLength = 36
	italyCode      = 39
	// usualLength is the fewest digits of most Italian numbers. Shorter ones exist, but look like the start of a longer one.
	usualLength = 9
	// extensionMark is how Espo spells an extension.
	extensionMark = " ext. "
)

var (
	phoneLabel     = regexp.MustCompile(`(?i)^(telefono|tel|cellulare|cell|cel|phone|mobile|fax)[.: ]*`)
	phoneExtension = regexp.MustCompile(`(?i)[ ,;(-]*(?:extension|ext|interno|int|x|#)[.: ]*(\d{1,6})\)?$`)
	// floatTail matches the decimals that a program adds when it takes a phone number for a number.
	floatTail = regexp.MustCompile(`^(?:(\+?[1-9]\d{5,})[.,]0|(\+?\d{9,})[.,]0+)$`)
)

// phoneField's value is +39040123456, or the number as typed where Espo's international format is off.
type phoneField struct {
	reachField
	locale   *locale
	settings crm.Settings
}

func newPhoneField(def *crm.Field, s slot, l *locale, settings crm.Settings) phoneField {
	canonical := func(v Value) string { return canonicalPhone(string(v), l.region) }
	return phoneField{reachField{itemSet{plain{def, canonical}}, s}, l, settings}
}

func canonicalPhone(text, region string) string {
	if digits, ok := strings.CutPrefix(text, "+"); ok && allDigits(digits) {
		return text
	}
	dialled, extension := splitPhone(text)
	if number := readPhone(dialled, region); number != nil {
		return spellPhone(number, extension)
	}
	return strings.TrimSpace(text)
}

func splitPhone(text string) (dialled, extension string) {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Pd, r):
			return '-'
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text)
	// Spreadsheets keep a leading zero or plus behind an apostrophe.
	if text = cutFloatTail(strings.TrimPrefix(text, "'")); onlyDialled(text) {
		return text, ""
	}
	text = phoneLabel.ReplaceAllString(text, "")
	if at := phoneExtension.FindStringSubmatchIndex(text); at != nil {
		return text[:at[0]], text[at[2]:at[3]]
	}
	return text, ""
}

func cutFloatTail(text string) string {
	if !strings.HasSuffix(text, "0") || !strings.ContainsAny(text, ".,") {
		return text
	}
	return floatTail.ReplaceAllString(text, "$1$2")
}

// onlyDialled keeps words from the library, which would dial their letters or skip them.
func onlyDialled(text string) bool { return strings.Trim(text, "0123456789 +()-./") == "" }

// readPhone gives nil for what is no number. Espo asks only for a possible length. An Italian number must
// also exist, since one that has lost its leading zero still has a possible length. So must one that keeps a
// leading zero under another country's prefix: it is most likely Italian, in a row whose country says otherwise.
func readPhone(dialled, region string) *phonenumbers.PhoneNumber {
	if !onlyDialled(dialled) {
		return nil
	}
	if number := plainItalianPhone(dialled, region); number != nil {
		return number
	}
	// An export writes 00 for +, whatever is dialled from that region.
	if rest, found := strings.CutPrefix(strings.TrimLeft(dialled, "( "), "00"); found {
		dialled = "+" + rest
	}
	number, err := phonenumbers.Parse(dialled, region)
	if err != nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		return nil
	}
	ownPrefix := hasCountryCode(dialled)
	switch {
	case !ownPrefix && (region == "SM" || region == "VA") && !phonenumbers.IsValidNumber(number):
		return readPhone(dialled, "IT") // both dial Italy's numbers with no prefix
	case (number.GetCountryCode() == italyCode || !ownPrefix && number.GetItalianLeadingZero()) && !phonenumbers.IsValidNumber(number):
		return nil
	}
	return number
}

// plainItalianPhone spares the usual number the library's parser, which would take most of a preview's time.
func plainItalianPhone(dialled, region string) *phonenumbers.PhoneNumber {
	digits, prefixed := strings.CutPrefix(squeeze(dialled, "()-./"), "+39")
	if !prefixed && region != "IT" || len(digits) < usualLength || strings.HasPrefix(digits, "00") {
		return nil
	}
	national, err := strconv.ParseUint(digits, 10, 64)
	number := &phonenumbers.PhoneNumber{
		CountryCode: new(int32(italyCode)), NationalNumber: &national, ItalianLeadingZero: new(digits[0] == '0'),
	}
	if err != nil || !phonenumbers.IsValidNumberForRegion(number, "IT") {
		return nil
	}
	return number
}

func spellPhone(number *phonenumbers.PhoneNumber, extension string) string {
	if extension != "" {
		extension = extensionMark + extension
	}
	return "+" + strconv.Itoa(int(number.GetCountryCode())) + phonenumbers.GetNationalSignificantNumber(number) + extension
}

func (f phoneField) Parse(cell source.Cell) (Value, error) { return f.parseIn(cell, "") }

var errPhoneCountry, errPhoneSeveral = report.Say("convert.phone_country"), report.Say("convert.phone_several")

// regionFor gives the region in which a number is dialled: the row's country or, with none, the locale's.
// It is empty for a country that is not understood, unless the number names its own or gets no prefix anyway.
func (f phoneField) regionFor(dialled, country string) string {
	if country == "" || hasCountryCode(dialled) {
		return f.locale.region
	}
	region := RegionOf(country)
	if region == "" && (countryKey(country) == "" || !f.settings.PhoneInternational) {
		return f.locale.region
	}
	return region
}

func hasCountryCode(dialled string) bool {
	bare := strings.TrimLeft(dialled, "( ")
	return strings.HasPrefix(bare, "+") || strings.HasPrefix(bare, "00")
}

func (f phoneField) parseOne(text, country string) (Value, error) {
	if text == "" {
		return "", nil
	}
	dialled, extension := splitPhone(text)
	region := f.regionFor(dialled, country)
	number := readPhone(dialled, region)
	switch {
	case Spoiled(text):
		return "", f.refuse(ErrLostDigits, text)
	case region == "":
		return "", f.refuse(errPhoneCountry.With("country", excerpt(country)), text)
	case endsInSecondLine(dialled, region):
		return "", f.refuse(errPhoneSeveral, text)
	case number == nil:
		return "", f.refuse(whyNoNumber(dialled, region), text)
	case !f.settings.PhoneInternational:
		return f.asTyped(dialled, extension)
	case extension != "" && !f.settings.PhoneExtensions:
		return "", f.refuse(report.Say("convert.phone_extension"), text)
	}
	return Value(spellPhone(number, extension)), nil
}

func (f phoneField) asTyped(dialled, extension string) (Value, error) {
	text := strings.Join(strings.Fields(strings.ReplaceAll(dialled, "/", " ")), " ")
	if extension != "" {
		text += extensionMark + extension
	}
	if err := f.within(text, maxPhoneLength); err != nil {
		return "", err
	}
	return Value(text), nil
}

// endsInSecondLine is true where a slash or a dash follows a whole number, as in 02 555013/14.
func endsInSecondLine(dialled, region string) bool {
	const shortestLength, longestTail = 7, 3
	for at := len("0123456"); at < len(dialled); at++ {
		mark := dialled[at]
		if mark != '/' && mark != '-' {
			continue
		}
		head, tail := strings.TrimSpace(dialled[:at]), leadingDigits(strings.TrimSpace(dialled[at+1:]))
		// In 0432/55/50/13 and 040-555-0100 the marks only group the digits.
		groups := len(head)-len(strings.TrimRight(head, "0123456789")) < 4 && (mark == '-' || strings.Contains(head, "/"))
		if groups || tail == 0 {
			continue
		}
		// Abroad, a dash leads to an extension that is dialled with the number.
		first := readPhone(head, region)
		if first == nil || mark == '-' && first.GetCountryCode() != italyCode {
			continue
		}
		length := len(phonenumbers.GetNationalSignificantNumber(first))
		if length >= usualLength || length >= shortestLength && (tail < longestTail || tail == longestTail && mark == '/') {
			return true
		}
	}
	return false
}

func whyNoNumber(dialled, region string) report.Message {
	// No number has more digits than this, even with 00 before its country.
	const mostDigits = 17
	switch {
	case len(phonenumbers.NormalizeDigitsOnly(dialled)) > mostDigits:
		return errPhoneSeveral
	case region == "IT" && !strings.HasPrefix(dialled, "0") && readPhone("0"+dialled, "IT") != nil:
		return report.Say("convert.phone_zero")
	}
	return report.Say("convert.phone").With("locale", region)
}

func (f phoneField) Put(patch, rec crm.Record, from, to Value) { f.PutBack(patch, rec, from, to, nil) }

// PutBack respells a number stored before the international format was turned on, which Espo would not take back.
func (f phoneField) PutBack(patch, rec crm.Record, from, to Value, trace crm.Record) {
	items := Items(to)
	for i, item := range items {
		if f.settings.PhoneInternational {
			items[i] = Value(f.spell(item))
		}
	}
	f.reachField.PutBack(patch, rec, from, Joined(items), trace)
}
