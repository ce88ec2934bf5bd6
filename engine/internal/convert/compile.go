package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Compile checks an inbound integration against Espo's schema and rights. now gives its expressions their day.
// The error is a report.Message.
func Compile(in rule.Integration, schema *crm.Schema, now time.Time) (*Mapping, error) {
	cat, err := newCatalogue(schema, in)
	if err != nil {
		return nil, err
	}
	c := compiler{cat, in, &Mapping{Entity: cat.entity, locale: cat.locale, today: now.In(cat.locale.zone)}}
	for _, stage := range []func() error{c.checkRights, c.checkPrepared, c.addTargets, c.placeID, c.placeTotals, c.markMatchBy, c.markWriteBack, c.pairFields, c.findCountry, c.findSlots} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	c.findUnmapped()
	c.Fingerprint = c.fingerprint()
	return c.Mapping, nil
}

type compiler struct {
	cat catalogue
	in  rule.Integration
	*Mapping
}

func (c compiler) checkRights() error {
	if e := c.Entity; !e.CanRead || !e.CanEdit || !e.CanCreate && c.in.KeyOf == "" {
		return report.Say("convert.entity_forbidden").Offer(report.PrepareEntity, e.Name).With("entity", e.Name)
	}
	return nil
}

func (c compiler) checkPrepared() error {
	if err := c.Entity.CheckKeyField(); err != nil {
		return err
	}
	for _, name := range [...]string{c.Entity.KeyField(), c.Entity.Own(crm.BadgeField)} {
		if c.Entity.Fields[name] == nil {
			return c.cat.about(report.Say("convert.not_prepared").Offer(report.PrepareEntity, c.Entity.Name), name)
		}
		if _, err := c.cat.field(name); err != nil {
			return err
		}
	}
	return nil
}

// column gives a column's place in Columns, and adds it if it is new.
func (c compiler) column(name string) int {
	if strings.TrimSpace(name) == "" {
		return noColumn
	}
	if i := source.FindColumn(c.Columns, name); i >= 0 {
		return i
	}
	c.Columns = append(c.Columns, name)
	return len(c.Columns) - 1
}

func (c compiler) target(field string) int {
	return slices.IndexFunc(c.Targets, func(t Target) bool { return t.def.Name == field })
}

func (c compiler) addTargets() (err error) {
	for _, name := range c.in.Identity {
		c.column(name)
	}
	if c.Only, err = c.filter(c.in.Only); err != nil {
		return err
	}
	for _, row := range c.in.Mapping {
		c.column(row.Column)
	}
	slots := rule.Slots(c.in.Mapping)
	for i, row := range c.in.Mapping {
		steps, err := row.Transform.Steps()
		if err != nil {
			return report.Say("convert.transform").With("field", row.Field).Because(err)
		}
		row.Field = slots[i]
		if err := c.add(row, steps); err != nil {
			return err
		}
	}
	return c.addVisibility()
}

func (c compiler) placeID() (err error) {
	others := len(c.Columns)
	if c.id, c.idOnly = c.column(c.in.EspoID), noColumn; c.id == others {
		c.idOnly = c.id
	}
	c.Key, err = c.cat.field(c.Entity.KeyField())
	return err
}

func (c compiler) addVisibility() error {
	v := c.in.Visibility
	if v == nil {
		return nil
	}
	if v.Team != "" || v.TeamColumn != "" {
		fixed := rule.Step{Name: "default", Text: v.Team}
		if v.TeamColumn == "" {
			fixed.Name = "constant"
		}
		if err := c.add(rule.MappingRow{Column: v.TeamColumn, Field: teamsName, Owner: v.Owner}, []rule.Step{fixed}); err != nil {
			return err
		}
	}
	if v.UserColumn == "" {
		return nil
	}
	return c.add(rule.MappingRow{Column: v.UserColumn, Field: assigneeName, Owner: v.Owner}, nil)
}

func (c compiler) add(row rule.MappingRow, steps []rule.Step) error {
	field, err := c.cat.field(row.Field)
	if err != nil {
		return err
	}
	def := c.Entity.Fields[rule.SlotField(row.Field)]
	t := Target{
		Field: field, Column: row.Column, Owner: cmp.Or(row.Owner, rule.OwnerSource),
		Required: row.Required, Volatile: row.Volatile, CreateOnly: def.ReadOnlyAfterCreate,
		def: def, onBad: row.OnBad, recipe: c.recipe(row.Column, steps),
		taxCode: def.Name == c.Entity.Own(crm.VATField) || def.Name == c.Entity.Own(crm.FiscalCodeField),
	}
	t.Unique = *cmp.Or(row.Unique, &t.taxCode)
	if row.Value != "" {
		if t.recipe.value, err = c.computed(row.Value); err != nil {
			return errNotComputed.With("field", def.Name).Because(err)
		}
		if row.Total == "" {
			c.values = append(c.values, t.recipe.value)
		}
	}
	switch {
	case c.cat.isNessos(def.Name):
		return c.cat.about(report.Say("convert.field_is_nessos"), def.Name)
	case c.target(def.Name) != noTarget && !rule.Repeatable(def.Name):
		return c.cat.about(report.Say("convert.field_twice"), def.Name)
	case t.recipe.column == noColumn && !t.IsComputed() && row.Total != rule.Count && !t.recipe.has("constant", "join"):
		return c.cat.about(report.Say("convert.no_column"), def.Name)
	}
	if t.Link, err = c.link(def, row.KeyOf); err != nil {
		return err
	}
	if link := t.Link; link != nil {
		link.Several = def.Type == "linkMultiple"
		link.Own = link.Entity == c.Entity.Name && (link.KeyPrefix == "" || link.KeyPrefix == c.in.KeyPrefix())
		link.Tree = link.Own && def.Type == "link"
	}
	if t.Unique && t.Link != nil {
		return report.Say("convert.not_on_link").With("setting", "unique").With("field", def.Name)
	}
	t.recipe.content = c.contentOf(t)
	if t.total, err = c.total(row, &t); err != nil {
		return err
	}
	if t.absent, err = t.whenAbsent(row.WhenAbsent); err != nil {
		return err
	}
	c.Targets = append(c.Targets, t)
	return nil
}

func (c compiler) recipe(column string, steps []rule.Step) recipe {
	r := recipe{column: c.column(column)}
	for _, s := range steps {
		var joined []int
		for _, name := range s.Columns {
			joined = append(joined, c.column(name))
		}
		r.steps = append(r.steps, step{s, joined})
	}
	return r
}

func (c compiler) link(def *crm.Field, keyOf string) (*Link, error) {
	isLink := def.Type == "link" || def.Type == "linkOne" || def.Type == "linkMultiple"
	entity := cmp.Or(map[string]string{teamsName: "Team", assigneeName: "User"}[def.Name], def.Target)
	linked := c.cat.schema.Lent(entity, keyOf)
	if keyOf == c.in.ID && entity == c.Entity.Name {
		linked = c.Entity // the integration may not be saved yet
	}
	var why report.Message
	switch {
	case keyOf != "" && (!isLink || crm.OffLimits(entity)):
		why = report.Say("convert.key_of_no_link")
	case !isLink:
		return nil, nil
	case entity == "User" && c.cat.schema.CanAssign, entity == "User" && linked != nil && linked.CanRead:
		return &Link{Entity: entity, By: []string{"userName", "name", "emailAddress"}}, nil
	case def.Name != teamsName && (linked == nil || !linked.CanRead):
		why = report.Say("convert.link_forbidden").With("linked", entity)
	case keyOf == "":
		return &Link{Entity: entity, By: []string{"name"}}, nil
	case linked.Fields[linked.KeyField()] == nil:
		return nil, report.Say("convert.not_prepared").Offer(report.PrepareEntity, entity).With("entity", entity).With("field", linked.KeyField())
	default:
		return &Link{Entity: entity, By: []string{linked.KeyField()}, KeyPrefix: keyOf + ":"}, nil
	}
	return nil, c.cat.about(why, def.Name)
}

func (c compiler) markMatchBy() error {
	for _, name := range c.in.MatchBy {
		i := c.target(name)
		if i == noTarget {
			return report.Say("convert.not_mapped").With("setting", "match_by").With("field", name)
		}
		if c.Targets[i].Link != nil {
			return report.Say("convert.not_on_link").With("setting", "match_by").With("field", name)
		}
		for i := range c.Targets {
			c.Targets[i].MatchBy = c.Targets[i].MatchBy || c.Targets[i].def.Name == name
		}
	}
	return nil
}

var oneWaySteps = []string{"constant", "join", "map", "date", "replace", "split", "cut"}

func (c compiler) markWriteBack() error {
	for _, name := range c.in.WriteFields {
		i := c.target(name)
		if i == noTarget {
			i = slices.IndexFunc(c.Targets, func(t Target) bool { return t.Column != "" && source.SameColumn(t.Column, name) })
		}
		if i == noTarget {
			return report.Say("convert.not_mapped").With("setting", "write_fields").With("field", name)
		}
		t := &c.Targets[i]
		if bool(c.in.WriteBack) && slices.ContainsFunc(c.Targets, func(other Target) bool { return other.def == t.def && other.Name() != t.def.Name }) {
			return c.cat.about(report.Say("convert.no_way_back_typed"), t.def.Name)
		}
		// Espo's value would reach the source in a form that the source never had.
		if t.WriteBack = bool(c.in.WriteBack); t.WriteBack && (t.Link != nil || t.IsComputed() || t.recipe.has(oneWaySteps...)) {
			return c.cat.about(report.Say("convert.no_way_back"), t.def.Name)
		}
	}
	return nil
}

// pairFields finds the fields whose values depend on each other.
func (c compiler) pairFields() error {
	c.title, c.account = noTarget, c.target(accountName)
	for i, t := range c.Targets {
		if main := mainOf(c.Entity, t.def.Name); main != nil && c.target(main.Name) != noTarget {
			return c.cat.about(report.Say("convert.link_and_list").With("list", t.def.Name), main.Name)
		} else if main != nil && main.Name == accountName {
			c.account = i
		}
		if _, ok := t.Field.(amountField); ok {
			c.prices = append(c.prices, price{i, c.target(t.def.Name + currencySuffix)})
		}
		if c.cat.isContactTitle(t.def.Name) {
			c.title = i
		}
		if c.Entity.Name == "Lead" && c.in.KeyOf == "" && slices.Contains(leadNames, t.def.Name) {
			c.names = append(c.names, i)
		}
	}
	// With borrowed keys, the other integration may be the one that sets the account.
	if c.title != noTarget && c.account == noTarget && c.in.KeyOf == "" {
		return report.Say("convert.title_needs_account")
	}
	return nil
}

// findCountry tells the phone number which column says its country: that of the main address, or else of any other.
func (c compiler) findCountry() error {
	country := max(c.target("billingAddressCountry"), c.target("addressCountry"))
	if country == noTarget {
		country = slices.IndexFunc(c.Targets, func(t Target) bool { return strings.HasSuffix(t.def.Name, "Country") && t.Link == nil })
	}
	for i, t := range c.Targets {
		if t.def.Type == "phone" && country != noTarget {
			c.Targets[i].country = new(c.Targets[country].recipe)
		}
	}
	return nil
}

// Espo refuses a lead that has none of these, though its metadata requires no field.
var leadNames = []string{"firstName", "middleName", "lastName", "accountName", "emailAddress", "phoneNumber"}

func (c compiler) neededOnCreate(def *crm.Field) bool {
	nameless := c.Entity.Name == "Lead" && def.Name == "lastName" && len(c.names) == 0
	return nameless || def.Required && !def.HasDefault && def.Type != "bool"
}

func (c compiler) findUnmapped() {
	for _, name := range slices.Sorted(maps.Keys(c.Entity.Fields)) {
		def := c.Entity.Fields[name]
		filled := c.target(name) != noTarget || c.cat.isNessos(name) || c.cat.amountOf(def) != nil || len(c.cat.parts(def)) > 0
		// Espo asks for no field that the API user may not write.
		if filled || !c.neededOnCreate(def) || def.ReadOnly || def.NoEdit || def.Disabled || def.Utility {
			continue
		}
		field := c.cat.build(def, name)
		if field == nil {
			field = newTextField(def)
		}
		c.Unmapped = append(c.Unmapped, field)
	}
}
