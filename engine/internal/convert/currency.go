package convert

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/currency"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// currencySuffix names the attribute that holds an amount's currency.
const currencySuffix = "Currency"

// currencySigns lists what each sign may stand for.
var currencySigns = map[string][]string{
	"€": {"EUR"}, "EURO": {"EUR"}, "£": {"GBP"}, "¥": {"JPY", "CNY"}, "₹": {"INR"}, "US$": {"USD"}, "R$": {"BRL"},
	"$": {"USD", "CAD", "AUD", "NZD", "MXN", "SGD", "HKD", "ARS", "CLP", "COP"},
}

// currenciesOf gives the codes that a sign or a code stands for, and nil for any other text.
func currenciesOf(sign string) []string {
	sign = strings.ToUpper(sign)
	if codes := currencySigns[sign]; codes != nil {
		return codes
	}
	if _, err := currency.ParseISO(sign); err == nil {
		return []string{sign}
	}
	return nil
}

func inCurrencySign(r rune) bool { return unicode.IsLetter(r) || unicode.Is(unicode.Sc, r) }

// cutCurrency takes a currency's sign or code from before or after the digits.
func cutCurrency(text string) (amount string, codes []string) {
	start := strings.IndexFunc(text, inCurrencySign)
	if start < 0 {
		return text, nil
	}
	before, after := text[:start], strings.TrimLeftFunc(text[start:], inCurrencySign)
	codes = currenciesOf(text[start : len(text)-len(after)])
	if codes == nil || strings.ContainsFunc(before, unicode.IsDigit) && strings.ContainsFunc(after, unicode.IsDigit) {
		return text, nil
	}
	return strings.TrimSpace(before) + strings.TrimSpace(after), codes
}

// amountField is a currency field's number. The currency is a field of its own.
type amountField struct {
	numberField
	defaultCurrency string
	// alone is true when no column gives the currency. The source's amounts are then in the default one,
	// and a record's amount in another is a different value, spelt as in "5 USD".
	alone bool
}

func (f amountField) currency() string     { return f.def.Name + currencySuffix }
func (f amountField) Attributes() []string { return []string{f.def.Name, f.currency()} }

func (f amountField) Shown(rec crm.Record) string {
	amount, code := f.numberField.Shown(rec), rec.Text(f.currency())
	if amount == "" || code == "" || code == f.defaultCurrency {
		return amount
	}
	return amount + " " + code
}

func (f amountField) Stored(rec crm.Record) Value {
	amount, code := f.numberField.Stored(rec), rec.Text(f.currency())
	if !f.alone || amount == "" || code == "" || code == f.defaultCurrency {
		return amount
	}
	return amount + " " + Value(code)
}

func (f amountField) Current(rec crm.Record, _ Mark, _ Value) Value { return f.Stored(rec) }

// Put always leaves an amount with a currency, since Espo refuses one that has none.
func (f amountField) Put(patch, rec crm.Record, from, to Value) {
	amount, code, _ := strings.Cut(string(to), " ")
	f.numberField.Put(patch, rec, from, Value(amount))
	if to != "" && !patch.Has(f.currency()) && (f.alone || code != "" || rec.Text(f.currency()) == "") {
		patch.Set(f.currency(), cmp.Or(code, f.defaultCurrency))
	}
}

// currencyField is the currency of an amount. It is never cleared: Espo would put its default back.
type currencyField struct{ enumField }

func newCurrencyField(def *crm.Field, settings crm.Settings) currencyField {
	offered := crm.Field{Options: currencyList(settings)}
	return currencyField{enumField{plain{def: def}, newOptions(&offered)}}
}

func currencyList(settings crm.Settings) []string {
	if len(settings.Currencies) == 0 {
		return []string{settings.DefaultCurrency}
	}
	return settings.Currencies
}

func (f currencyField) Parse(cell source.Cell) (Value, error) {
	if code := f.only(currenciesOf(cellText(cell))); code != "" {
		return code, nil
	}
	return f.enumField.Parse(cell)
}

// only gives the one of the codes that Espo has, or nothing when it has none or several.
func (f currencyField) only(codes []string) Value {
	offered := slices.DeleteFunc(slices.Clone(codes), func(code string) bool { return !slices.Contains(f.options.list, code) })
	if len(offered) != 1 {
		return ""
	}
	return Value(offered[0])
}

func (f currencyField) Clearable() bool { return true }

func (f currencyField) Put(patch, _ crm.Record, _, to Value) {
	if to != "" {
		patch.Set(f.def.Name, string(to))
	}
}

// price is the places among Targets of an amount and of its currency, which may be noTarget.
type price struct{ amount, currency int }

// settle gives an amount with no currency the one that its cell shows, or else Espo's default, and
// refuses a cell that shows another currency than it would be stored in.
func (p price) settle(m *Mapping, cells []source.Cell, inputs []Input) error {
	if inputs[p.amount].Value == "" {
		return nil
	}
	t := &m.Targets[p.amount]
	cell, err := t.recipe.cell(t.def.Name, cells)
	if err != nil {
		return err
	}
	amounts := []source.Cell{cell}
	if t.IsComputed() {
		for _, column := range t.recipe.value.amounts {
			amounts = append(amounts, cells[column])
		}
	}
	var shown []string
	for i := 0; i < len(amounts) && shown == nil; i++ {
		_, shown = cutCurrency(cellText(amounts[i]))
	}
	code := Value(t.Field.(amountField).defaultCurrency)
	if p.currency != noTarget {
		given := &m.Targets[p.currency]
		if inputs[p.currency].Value != "" {
			code = inputs[p.currency].Value
		} else if only := given.Field.(currencyField).only(shown); only != "" {
			code, inputs[p.currency] = only, Input{Value: only}
		} else if given.Owner == rule.OwnerSource && given.recipe.start(cells).Kind != source.Absent {
			inputs[p.currency] = Input{Value: code}
		}
	}
	for _, amount := range amounts {
		if _, shown := cutCurrency(cellText(amount)); shown != nil && !slices.Contains(shown, string(code)) {
			why := report.Say("convert.other_currency").With("currency", string(code)).With("other", t.def.Name+currencySuffix)
			return t.about(why, Value(amount.Text))
		}
	}
	return nil
}
