package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Targetable says whether an integration may write to the entity at all, rights aside.
func Targetable(e *crm.Entity) bool {
	return e != nil && e.Object && !crm.OffLimits(e.Name)
}

// catalogue makes the fields of one entity.
type catalogue struct {
	schema *crm.Schema
	entity *crm.Entity
	locale *locale
	// mapping says whether an amount's currency has a column of its own.
	mapping []rule.MappingRow
}

func newCatalogue(schema *crm.Schema, in rule.Integration) (catalogue, error) {
	entity := schema.EntityOf(in)
	switch {
	case entity == nil && !crm.OffLimits(in.Entity):
		return catalogue{}, schema.Misspelt(in.Entity, report.Say("convert.entity_unknown").Offer(report.PrepareEntity, in.Entity))
	case !Targetable(entity):
		return catalogue{}, report.Say("convert.entity_refused").With("entity", in.Entity)
	}
	l, err := newLocale(in, schema.Settings)
	return catalogue{schema, entity, l, in.Mapping}, err
}

// FieldOf gives any writable field of the integration's entity, mapped or not.
func FieldOf(schema *crm.Schema, in rule.Integration, name string) (Field, error) {
	c, err := newCatalogue(schema, in)
	if err != nil {
		return nil, err
	}
	return c.field(name)
}

func (c catalogue) about(why report.Message, field string) report.Message {
	return why.With("entity", c.entity.Name).With("field", field)
}

// field takes a field's name, or one of rule.Slots.
func (c catalogue) field(slot string) (Field, error) {
	name := rule.SlotField(slot)
	def := c.entity.Fields[name]
	if def == nil {
		return nil, c.about(c.whyUnknown(name), name)
	}
	if err := c.checkSlot(def, slot); err != nil {
		return nil, err
	}
	field := c.build(def, slot)
	var why report.Message
	switch parts := c.parts(def); {
	case len(parts) > 0:
		why = report.Say("convert.field_composite").With("parts", strings.Join(parts, ", "))
	case def.ReadOnly:
		why = report.Say("convert.field_read_only")
	case def.Disabled || def.Utility || def.NotStorable && !c.storedElsewhere(def):
		why = report.Say("convert.field_not_stored")
	case field == nil:
		why = report.Say("convert.field_unsupported").With("type", def.Type)
	case def.NoRead || def.NoEdit:
		why = report.Say("convert.field_forbidden")
	case isVisibility(name) && !c.schema.CanAssign:
		why = report.Say("convert.cannot_assign").Offer(report.PrepareEspo)
	default:
		return field, nil
	}
	return nil, c.about(why, name)
}

func isVisibility(field string) bool { return field == teamsName || field == assigneeName }

// linkedEntity is the entity that a link points to, or "".
func linkedEntity(def *crm.Field) string {
	return cmp.Or(map[string]string{teamsName: "Team", assigneeName: "User"}[def.Name], def.Target)
}

// whyUnknown knows the usual slips: letter case, Espo's prefix, and a link's attribute for the link.
func (c catalogue) whyUnknown(name string) report.Message {
	for _, known := range slices.Sorted(maps.Keys(c.entity.Fields)) {
		for _, slip := range [...]string{known, strings.TrimPrefix(known, "c"), "c" + known, known + "Id", known + "Name"} {
			if strings.EqualFold(slip, name) {
				return report.Say("convert.field_misspelt").With("known", known)
			}
		}
	}
	return report.Say("convert.field_unknown")
}

// storedElsewhere is true of the fields that have no column and are saved all the same.
func (c catalogue) storedElsewhere(def *crm.Field) bool {
	return def.Type == "email" || def.Type == "phone" || def.Name == teamsName || c.isContactTitle(def.Name)
}

// isContactTitle is true of the field that Espo keeps on the link between a contact and its account.
func (c catalogue) isContactTitle(name string) bool {
	return c.entity.Name == "Contact" && name == titleName
}

func (c catalogue) build(def *crm.Field, slot string) Field {
	if c.amountOf(def) != nil {
		return newCurrencyField(def, c.schema.Settings)
	}
	if c.entity.Name == "Opportunity" && def.Name == "probability" {
		return derivedField{newNumberField(def, c.locale)}
	}
	switch def.Type {
	case "varchar", "text", "wysiwyg", "barcode", "colorpicker", "url":
		return newTextField(def)
	case "enum":
		return enumField{plain{def: def}, newOptions(def)}
	case "enumInt", "enumFloat":
		return numberEnumField{newNumberField(def, c.locale), newOptions(def)}
	case "multiEnum", "array", "checklist", "urlMultiple":
		return newListField(def)
	case "int", "float", "decimal":
		return newNumberField(def, c.locale)
	case "currency":
		mapped := slices.ContainsFunc(c.mapping, func(row rule.MappingRow) bool { return row.Field == def.Name+currencySuffix })
		return amountField{newNumberField(def, c.locale), c.schema.Settings.DefaultCurrency, !mapped}
	case "bool":
		return boolField{plain{def, canonicalBool}, c.locale}
	case "date", "datetime":
		return dateField{plain{def: def}, c.locale}
	case "datetimeOptional":
		return optionalTimeField{dateField{plain{def: def}, c.locale}}
	}
	return c.buildRelated(def, slot)
}

// buildRelated makes the fields whose values are records of their own. Espo saves addresses and
// numbers only under their usual names.
func (c catalogue) buildRelated(def *crm.Field, slot string) Field {
	switch {
	case def.Type == "email" && def.Name == "emailAddress":
		return emailField{reachField{itemSet{plain{def, canonicalEmail}}, c.slot(def, slot)}}
	case def.Type == "phone" && def.Name == "phoneNumber":
		return newPhoneField(def, c.slot(def, slot), c.locale, c.schema.Settings)
	case def.Type == "linkMultiple" && (def.Name == teamsName || def.ManyToMany):
		return newLinksField(c.entity, def)
	case def.Type == "link" && def.Name == assigneeName:
		return assigneeField{newLinkField(c.entity, def)}
	case c.entity.Name == "Contact" && def.Name == accountName:
		return employerField{newLinkField(c.entity, def)}
	case def.Type == "link" || def.Type == "linkOne":
		return newLinkField(c.entity, def)
	}
	return nil
}

// amountOf gives the amount whose currency def is, or nil.
func (c catalogue) amountOf(def *crm.Field) *crm.Field {
	name, ok := strings.CutSuffix(def.Name, currencySuffix)
	if amount := c.entity.Fields[name]; ok && amount != nil && amount.Type == "currency" {
		return amount
	}
	return nil
}

// parts names the fields that a composite one is written through.
func (c catalogue) parts(def *crm.Field) []string {
	parts := def.Parts()
	switch def.Type {
	case "currency":
		return nil
	case "rangeInt", "rangeFloat", "rangeCurrency":
		name := strings.ToUpper(def.Name[:1]) + def.Name[1:]
		parts = []string{"from" + name, "to" + name}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return c.entity.Fields[part] == nil })
}

// isNessos is true of every key field and of the badge.
func (c catalogue) isNessos(name string) bool {
	return slices.Contains(c.entity.KeyFields(), name) || name == c.entity.Own(crm.BadgeField)
}

// Mappable lists the fields that a mapping row may name, by label.
func Mappable(schema *crm.Schema, entity string, lang report.Language) ([]report.Field, error) {
	c, err := newCatalogue(schema, rule.Integration{Entity: entity})
	if err != nil {
		return nil, err
	}
	var fields []report.Field
	for name, def := range c.entity.Fields {
		field, err := c.field(name)
		if err != nil || c.isNessos(name) {
			continue
		}
		options := def.Options
		if c.amountOf(def) != nil {
			options = currencyList(schema.Settings)
		}
		fields = append(fields, c.labelled(def, lang, report.Field{
			Name: name, Type: def.Type, Required: def.Required, Target: linkedEntity(def), Types: def.Types,
			Options: newOptions(&crm.Field{Options: options}).list, OptionLabels: def.OptionLabels[lang], Totals: totalsOf(field, def),
		}))
	}
	slices.SortFunc(fields, func(a, b report.Field) int {
		return cmp.Or(cmp.Compare(fold(a.Label), fold(b.Label)), cmp.Compare(a.Name, b.Name))
	})
	return fields, nil
}

// labelled puts the address before its part, since Espo calls both the billing and the shipping one "City".
func (c catalogue) labelled(def *crm.Field, lang report.Language, field report.Field) report.Field {
	field.Label = ownLabel(def, lang)
	if amount := c.amountOf(def); amount != nil {
		field.Label = report.Say("convert.currency_label").With("amount", ownLabel(amount, lang)).In(lang)
	}
	for _, whole := range c.entity.Fields {
		if whole.Type == "address" && slices.Contains(c.parts(whole), def.Name) {
			field.Whole, field.Part = ownLabel(whole, lang), ownLabel(def, lang)
			field.Label = field.Whole + ": " + field.Part
		}
	}
	return field
}

func ownLabel(def *crm.Field, lang report.Language) string {
	return cmp.Or(def.Labels[lang], def.Labels[report.English], def.Name)
}
