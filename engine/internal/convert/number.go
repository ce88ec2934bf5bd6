package convert

import (
	"encoding/json"
	"math"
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
	if !ok && Spoiled(text) {
		return "", f.refuse(report.Say("convert.spoiled"), text)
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

// read takes 22% as 22, from a workbook as from the CSV that it would be saved to.
func (f numberField) read(cell source.Cell, text string) (figure, bool) {
	text, percent := strings.CutSuffix(text, "%")
	switch {
	case cell.Kind == source.Number && percent:
		n, ok := exactFigure(cell.Exact)
		hundredths := n.fraction + "00"
		return newFigure(n.negative, n.whole+hundredths[:2], hundredths[2:]), ok
	case cell.Kind == source.Number:
		return exactFigure(cell.Exact)
	case cell.Kind != source.Text:
		return figure{}, false
	}
	amount, _ := cutCurrency(strings.TrimSpace(text))
	return f.locale.readNumber(amount)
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
