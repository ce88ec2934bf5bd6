package convert

import (
	"cmp"
	"slices"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Mapping is an integration checked against Espo's schema, ready to convert rows. It is safe for concurrent use.
type Mapping struct {
	Entity *crm.Entity
	// Columns are all that the integration reads, each once: the identity's first, then those of only,
	// of the mapping rows, of joins and computed values, and of visibility. Last comes one for each total.
	Columns []string
	Only    *Filter
	// Key is the field that holds the keys.
	Key Field
	// Targets are the mapping rows in order, then visibility's teams and assignedUser.
	Targets []Target
	// Fingerprint changes whenever the same cells could give other values or other writes.
	Fingerprint string
	// Unmapped are the fields that Espo requires on create, that have no default and that nobody mapped.
	Unmapped []Field

	locale *locale
	today  time.Time
	// values are the expressions of the computed targets.
	values []*computed
	// sent is how many of Columns are the source's. totals are the places of the targets that are totals, and agreeing
	// those of the columns that the other targets read.
	sent             int
	totals, agreeing []int
	prices           []price
	// id is the place of espo_id among Columns, and idOnly the same unless a value is read from there too.
	id, idOnly int
	// title and account are the places of a contact's two fields among Targets, or noTarget.
	title, account int
	// names are the places of the fields of which a lead needs one.
	names []int
	// slots holds, for each field with a typed or a second mapping row, its targets.
	slots [][]slotTarget
}

const noTarget = -1

// IDColumn is the place among Columns of the one that may hold a record's id.
func (m *Mapping) IDColumn() (place int, ok bool) { return m.id, m.id != noColumn }

// Unhashed is the place of a column on which no value depends, or a place that no row has.
func (m *Mapping) Unhashed() int {
	if m == nil {
		return noColumn
	}
	return m.idOnly
}

// Target is a field that the integration writes.
type Target struct {
	Field
	// Column is empty for a constant, a computed value or a fixed team.
	Column string
	// Owner is never empty.
	Owner rule.Owner
	// Required is the mapping row's own setting.
	Required, Unique, MatchBy, WriteBack, Volatile bool
	// Link is set when the value is a text to look up.
	Link *Link
	// CreateOnly is true where Espo drops the value from an update.
	CreateOnly bool

	def    *crm.Field
	onBad  rule.OnBad
	recipe recipe
	// total and absent are nil unless the mapping row has a total, and a when_absent.
	total  *total
	absent *Input
	// taxCode is true for the VAT number and the fiscal code.
	taxCode bool
	// country makes the cell that says where a phone number is. It is nil when no country is mapped.
	country *recipe
}

// IsQuantity is true for a number, a date or a yes-or-no.
func (t Target) IsQuantity() bool { return t.def.IsQuantity() }

// Link says how a text finds its record.
type Link struct {
	Entity string
	// By are the attributes, any of which may match.
	By []string
	// KeyPrefix stands before the text in a look-up by key.
	KeyPrefix string
	// Several is true for a link to many.
	Several bool
	// Own is true when a text may stand for another row of the same integration, and Tree when that is a row's parent.
	Own, Tree bool
}

// Input is what a row says of one field. For a Link, Value is the text to look up.
type Input struct {
	Value  Value
	Absent bool
	// Found is true for a value from the history. A Link's is then the id, and Name that of its record.
	Found bool
	Name  string
}

// Convert takes cells that follow Columns and gives inputs that follow Targets, with all that is wrong with them.
// The input of a target that has a problem is Absent.
func (m *Mapping) Convert(cells []source.Cell) (inputs []Input, warnings []report.Message, problems []Problem) {
	if IsRecalled(cells) {
		return m.recalledInputs(cells), nil, nil
	}
	inputs = make([]Input, len(m.Targets))
	for i := range m.Targets {
		t := &m.Targets[i]
		input, err := t.convert(cells)
		if err != nil {
			input, problems = Input{Absent: true}, append(problems, m.ProblemOf(i, report.Explain(err)))
		}
		if inputs[i] = input; t.taxCode && input.Value != "" && doubtfulCode(string(input.Value), m.locale) {
			warnings = append(warnings, t.about(report.Say("convert.check_digit"), input.Value))
		}
	}
	for _, problem := range problems {
		m.LeaveOut(inputs, problem.Target)
	}
	refuse := func(target int, why report.Message) {
		problems = append(problems, m.ProblemOf(target, why))
		m.LeaveOut(inputs, target)
	}
	for _, p := range m.prices {
		if err := p.settle(m, cells, inputs); err != nil {
			refuse(p.amount, report.Explain(err))
		}
	}
	if m.losesTitle(inputs) {
		refuse(m.title, m.Targets[m.title].about(report.Say("convert.title_without_account"), inputs[m.title].Value))
	}
	if m.isNameless(inputs, problems) {
		nameless := m.ProblemOf(m.names[0], report.Say("convert.nameless"))
		nameless.Skipped = false
		problems = append(problems, nameless)
	}
	return inputs, warnings, problems
}

// ConvertOne gives one of Convert's inputs, whatever is wrong with the row's other fields.
func (m *Mapping) ConvertOne(target int, cells []source.Cell) (Input, error) {
	if IsRecalled(cells) {
		return m.recalledInputs(cells)[target], nil
	}
	i := slices.IndexFunc(m.prices, func(p price) bool { return p.amount == target || p.currency == target })
	if i < 0 {
		return m.Targets[target].convert(cells)
	}
	p, inputs := m.prices[i], make([]Input, len(m.Targets))
	var err error
	if inputs[p.amount], err = m.Targets[p.amount].convert(cells); err == nil && p.currency != noTarget {
		inputs[p.currency], err = m.Targets[p.currency].convert(cells)
	}
	if err == nil {
		err = p.settle(m, cells, inputs)
	}
	if err != nil {
		return Input{}, err
	}
	return inputs[target], nil
}

func (t *Target) about(why report.Message, v Value) report.Message {
	return plain{def: t.def}.refuse(why, string(v))
}

func (t *Target) convert(cells []source.Cell) (Input, error) {
	cell, err := t.recipe.cell(t.def.Name, cells)
	if err != nil {
		return Input{}, err
	}
	if cell.Kind == source.Absent {
		return Input{Absent: true}, nil
	}
	if t.IsComputed() {
		cell = t.fit(cell)
	}
	v, err := t.parse(cell, cells)
	switch {
	case err != nil:
		return Input{}, err
	case v == "":
		return t.empty()
	case t.Unique && t.Sharing() == OursWhenListed && len(Items(v)) > 1:
		return Input{}, t.about(report.Say("convert.unique_several"), v)
	case t.holdsCodes() && Spoiled(string(v)):
		return Input{}, t.about(ErrLostDigits, v)
	}
	return Input{Value: v}, nil
}

func (t *Target) parse(cell source.Cell, cells []source.Cell) (Value, error) {
	if phone, ok := t.Field.(phoneField); ok {
		return phone.parseIn(cell, t.countryIn(cells))
	}
	return t.Parse(cell)
}

func (t *Target) countryIn(cells []source.Cell) string {
	if t.country == nil {
		return ""
	}
	cell, _ := t.country.cell("", cells) // a country that cannot be read is not understood either
	return cellText(cell)
}

// EarlierCode gives a link's code as the first release read it, where that differs, since its record may have it so.
func (t *Target) EarlierCode(cells []source.Cell) string {
	if t.Link.KeyPrefix == "" || t.recipe.column == noColumn || t.recipe.has("constant", "join", "key", "map", "replace", "split", "cut") {
		return ""
	}
	cell := cells[t.recipe.column]
	if tidied, _ := t.recipe.tidy(cell); cell.Earlier == "" && tidied == cell {
		return ""
	}
	cell, _ = t.recipe.transform(source.Cell{Text: cmp.Or(cell.Earlier, cell.Text)}, cells)
	return cellText(cell)
}

func (t *Target) holdsCodes() bool {
	return t.taxCode || t.Unique || t.MatchBy || t.def.Type == "barcode" || t.Link != nil && t.Link.KeyPrefix != ""
}

func (t *Target) empty() (Input, error) {
	var why report.Message
	_, isCurrency := t.Field.(currencyField)
	switch {
	case t.Required:
		why = report.Say("convert.required")
	case isCurrency:
		return Input{Absent: true}, nil
	case t.Owner == rule.OwnerEspo || t.Clearable():
		return Input{}, nil
	case t.def.Required:
		why = report.Say("convert.required")
	default:
		why = report.Say("convert.not_clearable")
	}
	return Input{}, why.With("field", t.def.Name)
}

// losesTitle is true for a title beside an empty account. One that Espo owns may be there all the same.
func (m *Mapping) losesTitle(inputs []Input) bool {
	return m.title != noTarget && m.account != noTarget && inputs[m.title].Value != "" &&
		inputs[m.account] == Input{} && m.Targets[m.account].Owner == rule.OwnerSource
}

// isNameless is false while a name that Espo owns, or an Absent one, may be on the record.
func (m *Mapping) isNameless(inputs []Input, problems []Problem) bool {
	return len(m.names) > 0 && !slices.ContainsFunc(m.names, func(i int) bool {
		skipped := slices.ContainsFunc(problems, func(p Problem) bool { return p.Target == i && p.Skipped })
		return inputs[i] != Input{} && !skipped || m.Targets[i].Owner == rule.OwnerEspo
	})
}
