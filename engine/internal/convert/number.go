package convert

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const (
	// floatDigits is how many significant digits Espo keeps of a float.
	floatDigits = 14
	// centDigits are the decimals that rounding to floatDigits may never reach.
	centDigits = 2
	// An exact column is DECIMAL(13, 4), unless someone has edited Espo's metadata by hand.
	exactWholeDigits, exactFractionDigits = 9, 4
	// maxExponent keeps 1e999999999 from being written out in full.
	maxExponent = 400
)

type numberKind uint8

const (
	floating numberKind = iota
	integer
	exact
)

// numberField is int, float and decimal. Its value is a figure.
type numberField struct {
	plain
	locale   *locale
	kind     numberKind
	min, max float64
}

func newNumberField(def *crm.Field, l *locale) numberField {
	f := numberField{plain: plain{def, canonicalNumber}, locale: l, min: math.Inf(-1), max: math.Inf(1)}
	switch {
	case def.Type == "int" || def.Type == "enumInt":
		f.kind, f.min, f.max = integer, math.MinInt32, math.MaxInt32
	case def.Type == "decimal" || def.Decimal:
		f.kind = exact
	}
	if limit, err := strconv.ParseFloat(def.Min, 64); err == nil {
		f.min = max(f.min, limit)
	}
	if limit, err := strconv.ParseFloat(def.Max, 64); err == nil {
		f.max = min(f.max, limit)
	}
	return f
}

// exactFigure reads a number as JSON and SQL spell it.
func exactFigure(text string) (figure, bool) {
	if strings.ContainsAny(text, "eE") {
		d, err := decimal.NewFromString(text)
		if err != nil || d.Exponent() > maxExponent || d.Exponent() < -maxExponent {
			return figure{}, false
		}
		text = d.String()
	}
	text, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(text, ".")
	return newFigure(negative, whole, fraction), text != "" && allDigits(whole) && allDigits(fraction)
}

// rounded drops the decimals past floatDigits, which are the noise of a spreadsheet's arithmetic.
func (n figure) rounded() figure {
	if len(n.whole)+len(n.fraction) <= floatDigits || len(n.whole)+centDigits > floatDigits {
		return n
	}
	value, _ := strconv.ParseFloat(n.String(), 64)
	short, _ := exactFigure(strconv.FormatFloat(value, 'e', floatDigits-1, 64))
	return short
}

func canonicalNumber(v Value) string {
	if n, ok := exactFigure(string(v)); ok {
		return n.rounded().String()
	}
	return string(v)
}

func (f numberField) Parse(cell source.Cell) (Value, error) {
	text := cellText(cell)
	if text == "" && cell.Kind != source.Number {
		return "", nil
	}
	n, ok := f.read(cell, text)
	if cell.Kind == source.Text && spoiledNumber(text) {
		return "", f.refuse(ErrLostDigits, text)
	}
	if !ok {
		example := f.locale.spellNumber("1234.5")
		return "", f.refuse(report.Say("convert.number").With("locale", f.locale.name).With("example", example), text)
	}
	n = n.rounded()
	spelled := n.String()
	if why, refused := f.check(n, spelled); refused {
		return "", f.refuse(why, text)
	}
	return Value(spelled), nil
}

// spoiledNumber is true where an exponent stands for digits that are not there, in a number so long that a
// spreadsheet shortens it unasked.
func spoiledNumber(text string) bool {
	const leastExponent = 10
	if !Spoiled(text) {
		return false
	}
	at := strings.IndexAny(text, "eE")
	exponent, _ := strconv.Atoi(text[at+1:])
	return exponent >= leastExponent && exponent > at-signLength(text)-len("1,")
}

// wholePrice matches the dash that stands for no cents, as in 12,- and € 1.200,--.
var wholePrice = regexp.MustCompile(`(\d)[.,] ?[` + dashes + `]+(\D*)$`)

// read takes 22% as 22, from a workbook as from the CSV that it would be saved to.
func (f numberField) read(cell source.Cell, text string) (figure, bool) {
	switch {
	case cell.Kind == source.Number && showsHundredths(cell):
		n, ok := exactFigure(cell.Exact)
		hundredths := n.fraction + "00"
		return newFigure(n.negative, n.whole+hundredths[:2], hundredths[2:]), ok
	case cell.Kind == source.Number:
		return exactFigure(cell.Exact)
	case cell.Kind != source.Text:
		return figure{}, false
	}
	if strings.ContainsAny(text, dashes) {
		text = wholePrice.ReplaceAllString(text, "$1$2")
	}
	amount, _ := cutCurrency(cutPercent(Visible(text)))
	if n, ok := f.locale.readExponent(amount); ok {
		return n, true
	}
	return f.locale.readNumber(amount)
}

// cutPercent takes one sign from before or after the digits, as in 22 %, (22%) and %22.
func cutPercent(text string) string {
	before, after, _ := strings.Cut(text, "%")
	if strings.ContainsAny(before, "0123456789") && strings.ContainsAny(after, "0123456789") || before+after == "" {
		return text
	}
	return strings.TrimSpace(before) + strings.TrimSpace(after)
}

// showsHundredths is true for 0.22 shown as 22%, and false for 22 shown with a sign that is only decoration.
func showsHundredths(cell source.Cell) bool {
	if !strings.Contains(cell.Text, "%") {
		return false
	}
	digits := strings.TrimFunc(cell.Text, func(r rune) bool { return r < '0' || r > '9' })
	shown, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	value, _ := strconv.ParseFloat(cell.Exact, 64)
	return shown == 0 || math.Abs(shown-math.Abs(value)*100) < math.Abs(shown-math.Abs(value))
}

func (f numberField) check(n figure, spelled string) (why report.Message, refused bool) {
	value, _ := strconv.ParseFloat(spelled, 64)
	switch {
	case f.kind == integer && n.fraction != "":
		return report.Say("convert.integer"), true
	case value < f.min:
		return report.Say("convert.below").With("min", f.spellLimit(f.min)), true
	case value > f.max:
		return report.Say("convert.above").With("max", f.spellLimit(f.max)), true
	case f.kind == exact && (len(n.whole) > exactWholeDigits || len(n.fraction) > exactFractionDigits):
		return report.Say("convert.decimals").Num("whole", exactWholeDigits).Num("fraction", exactFractionDigits), true
	case len(n.whole) > 0 && len(n.whole)+len(n.fraction) > floatDigits:
		return report.Say("convert.digits").Num("max", floatDigits), true
	}
	return why, false
}

func (f numberField) spellLimit(limit float64) string {
	return f.locale.spellNumber(strconv.FormatFloat(limit, 'f', -1, 64))
}

func (f numberField) Format(v Value) source.Cell {
	if v == "" {
		return source.Cell{}
	}
	return source.Cell{Text: f.locale.spellNumber(string(v)), Exact: string(v), Kind: source.Number}
}

func (f numberField) Stored(rec crm.Record) Value {
	if n, ok := exactFigure(rec.Text(f.def.Name)); ok {
		return Value(n.String())
	}
	return ""
}

func (f numberField) Shown(rec crm.Record) string                   { return f.Format(f.Stored(rec)).Text }
func (f numberField) Current(rec crm.Record, _ Mark, _ Value) Value { return f.Stored(rec) }

func (f numberField) Put(patch, _ crm.Record, _, to Value) {
	if to == "" || f.kind == exact {
		setOrNull(patch, f.def.Name, to)
		return
	}
	patch[f.def.Name] = json.RawMessage(to)
}

// derivedField is a number that Espo works out by itself when it is cleared.
type derivedField struct{ numberField }

func (f derivedField) Clearable() bool { return false }
