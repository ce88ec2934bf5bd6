package workbook

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// format is what a cell's number format says about its meaning.
type format struct {
	date, time bool
	elapsed    bool // the hours go on past a day, as in [h]:mm
	percent    bool
	zeros      int       // the width that a format of nothing but zeros, such as 00000, pads to
	sections   []section // for whole numbers, the first whose condition holds
	// A format such as "C"@ puts these around a text.
	beforeText, afterText string
}

// section is a part of a format, between semicolons.
type section struct {
	operator string // of a condition such as [<=9999], or empty
	bound    float64
	// code is how the section spells a code, or nil if it shows an amount.
	code []piece
}

// piece is fixed text, or else the place of a digit.
type piece struct {
	text   string
	padded bool // the place shows 0 when the number has no digit for it
}

// longestFormat is Excel's own limit, in characters of up to four bytes.
const longestFormat = 255 * 4

var (
	// formatDecoration matches literals, colours, locales and conditions, but not the elapsed time of [h].
	formatDecoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|standard|am/pm|e[+-]`)
	formatToken      = regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|standard|e[+-]|.`)
	formatCondition  = regexp.MustCompile(`^\[([<>=]+)([0-9.]+)\]$`)
	currencyCode     = regexp.MustCompile(`(?i)\b(eur|euro|usd|gbp|chf)\b`)
)

func parseFormat(code string) format {
	if len(code) > longestFormat {
		return format{}
	}
	bare, _, _ := strings.Cut(formatDecoration.ReplaceAllString(strings.ToLower(code), ""), ";")
	f := format{time: strings.ContainsAny(bare, "hs"), elapsed: strings.Contains(bare, "["), percent: strings.Contains(bare, "%")}
	f.date = strings.ContainsAny(bare, "dy") || !f.time && strings.Contains(bare, "m")
	if bare != "" && strings.Trim(bare, "0") == "" && !strings.ContainsAny(code, `"\`) {
		return format{zeros: len(bare)}
	}
	for tokens := formatToken.FindAllString(code, -1); len(tokens) > 0; {
		end := slices.Index(tokens, ";")
		if end < 0 {
			end = len(tokens)
		}
		if at := slices.Index(tokens[:end], "@"); at >= 0 {
			f.beforeText, f.afterText = fixedTexts(tokens[:at]), fixedTexts(tokens[at+1:end])
		} else {
			f.sections = append(f.sections, parseSection(tokens[:end]))
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return f
}

func parseSection(tokens []string) (s section) {
	isAmount, hasPlace := false, false
	for _, token := range tokens {
		if condition := formatCondition.FindStringSubmatch(token); condition != nil {
			s.operator = condition[1]
			s.bound, _ = strconv.ParseFloat(condition[2], 64)
		}
		switch lower := strings.ToLower(token); lower {
		case "0", "#", "general", "standard":
			s.code, hasPlace = append(s.code, piece{padded: token == "0"}), true
		case ".", ",", "?", "e+", "e-":
			isAmount = true
		default:
			isAmount = isAmount || strings.HasPrefix(lower, "[$") && !strings.HasPrefix(lower, "[$-")
			if text := fixedText(token); text != "" {
				s.code = append(s.code, piece{text: text})
			}
		}
	}
	if isAmount || !hasPlace || marksAmount(fixedTexts(tokens)) {
		s.code = nil
	}
	return s
}

// marksAmount says whether the text around a number makes it money or a percentage.
func marksAmount(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r == '%' || unicode.Is(unicode.Sc, r) }) ||
		currencyCode.MatchString(strings.Map(digitToSpace, text))
}

func digitToSpace(r rune) rune {
	if unicode.IsDigit(r) {
		return ' '
	}
	return r
}

// fixedText is what a token of a format shows as it stands. Colours and padding show nothing.
func fixedText(token string) string {
	switch {
	case len(token) > 1 && token[0] == '"':
		return token[1 : len(token)-1]
	case len(token) > 1 && token[0] == '\\':
		return token[1:]
	case strings.ContainsAny(token[:1], "_*["):
		return ""
	}
	return token
}

func fixedTexts(tokens []string) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(fixedText(token))
	}
	return text.String()
}

func (s section) holds(number float64) bool {
	return s.operator == "" || number < s.bound && strings.Contains(s.operator, "<") ||
		number > s.bound && strings.Contains(s.operator, ">") || number == s.bound && strings.Contains(s.operator, "=")
}

// spellCode shows a whole number as the format does, such as 12 as C0012. An amount keeps its plain digits.
func (f format) spellCode(number float64, digits string) string {
	at := slices.IndexFunc(f.sections, func(s section) bool { return s.holds(number) })
	if at < 0 || f.sections[at].code == nil {
		return digits
	}
	code := f.sections[at].code
	first := slices.IndexFunc(code, func(p piece) bool { return p.text == "" })
	shown := make([]string, len(code))
	for i, p := range slices.Backward(code) {
		switch {
		case p.text != "":
			shown[i] = p.text
		case digits == "" && p.padded:
			shown[i] = "0"
		case i == first:
			shown[i] = digits
		case digits != "":
			shown[i], digits = digits[len(digits)-1:], digits[:len(digits)-1]
		}
	}
	return strings.TrimSpace(strings.Join(shown, ""))
}

// builtInFormat knows the formats that a workbook names by number alone.
func builtInFormat(id int) format {
	switch {
	case id == 9, id == 10:
		return format{percent: true}
	case id == 22:
		return format{date: true, time: true}
	case id >= 18 && id <= 21, id == 32, id == 33, id >= 45 && id <= 47:
		return format{time: true, elapsed: id == 46}
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return format{date: true}
	}
	return format{}
}

// styles gives the format of each style of an Excel workbook, in the order that cells refer to them.
type styles []*format

// newStyles takes each style's format by its number, among the workbook's own codes or else the built-in ones.
func newStyles(formatIDs []int, codes map[int]string) styles {
	all, parsed := make(styles, len(formatIDs)), map[int]*format{}
	for i, id := range formatIDs {
		if parsed[id] == nil {
			if code, ok := codes[id]; ok {
				parsed[id] = new(parseFormat(code))
			} else {
				parsed[id] = new(builtInFormat(id))
			}
		}
		all[i] = parsed[id]
	}
	return all
}

// format reports false, with the plain format, for a style that the workbook lacks.
func (s styles) format(style int) (format, bool) {
	if style >= 0 && style < len(s) {
		return *s[style], true
	}
	return format{}, style == 0 // the plainest workbooks have no styles at all
}
