package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

func (p *Printer) Fields(fields []report.Field) error {
	table := p.table(report.Say("cli.column.field"), report.Say("cli.column.label"), report.Say("cli.column.kind"),
		report.Say("cli.column.required"), report.Say("cli.column.values"))
	for _, field := range fields {
		values := strings.TrimPrefix(strings.Join(field.Options, ", "), ", ")
		table.Add(field.Name, field.Label, field.Type, p.yesNo(field.Required), cmp.Or(field.Target, values))
	}
	table.Print()
	return p.Answer(Object{"fields": List(fields)})
}

func (p *Printer) Entities(entities []report.Entity) error {
	table := p.table(report.Say("cli.column.entity"), report.Say("cli.column.label"), report.Say("cli.column.prepared"))
	for _, entity := range entities {
		table.Add(entity.Name, entity.Label, p.yesNo(entity.Prepared))
	}
	table.Print()
	p.Next(report.Say("cli.next.fields"), "fields ENTITY")
	return p.Answer(Object{"entities": List(entities)})
}

func (p *Printer) Mapping(in rule.Integration) {
	p.Say(report.Say("cli.mapping.new").With("id", in.ID))
	table := p.table(report.Say("cli.column.column"), report.Say("cli.column.field"), report.Say("cli.column.owner"),
		report.Say("cli.column.required"), report.Say("cli.column.transform")).EndingInProse()
	for _, row := range in.Mapping {
		field := cmp.Or(row.Field, nothing)
		if row.Type != "" {
			field += ":" + row.Type
		}
		how := p.Texts(row.Notes()...)
		if row.Transform != "" {
			how = slices.Insert(how, 0, string(row.Transform))
		}
		table.Add(cmp.Or(string(row.Value), row.Column), field, string(cmp.Or(row.Owner, rule.OwnerSource)), p.yesNo(row.Required), strings.Join(how, "; "))
	}
	table.Print()
}

func (p *Printer) Recipes(known []report.Recipe) error {
	var recipes []Object
	table := p.table(report.Say("cli.column.id"), report.Say("cli.column.name"), report.Say("cli.column.about")).EndingInProse()
	for _, recipe := range known {
		name, about := p.Text(recipe.Name), p.Text(recipe.About)
		recipes = append(recipes, Object{"id": recipe.ID, "name": name, "about": about})
		table.Add(recipe.ID, name, about)
	}
	table.Print()
	p.Next(report.Say("cli.next.init"), "init FILE --recipe ID")
	return p.Answer(Object{"recipes": recipes})
}

func (p *Printer) Plan(steps []report.PlanStep) error {
	table := p.table(report.Say("cli.column.number"), report.Say("cli.column.id"), report.Say("cli.column.name"),
		report.Say("cli.column.seen"), report.Say("cli.column.confirmed"), report.Say("cli.column.on"))
	for i, step := range steps {
		table.Add(strconv.Itoa(i+1), step.ID, step.Name, p.yesNo(step.PreviewSeen), p.yesNo(step.Confirmed), p.yesNo(step.On))
	}
	table.Print()
	if len(steps) == 0 {
		p.Say(report.Say("cli.plan.none"))
		p.Next(report.Say("cli.next.plan"), "plan set ID...")
	}
	for _, step := range steps {
		if p.suggestStep(step) {
			break
		}
	}
	return p.Answer(Object{"plan": List(steps)})
}

// suggestStep suggests the command that a step needs next, and is false when it needs none.
func (p *Printer) suggestStep(step report.PlanStep) bool {
	switch {
	case !step.PreviewSeen && !step.Confirmed:
		p.Next(report.Say("cli.next.preview"), "preview", step.ID)
	case !step.Confirmed:
		p.Next(report.Say("cli.next.confirm_step"), "plan confirm", step.ID)
	case !step.On:
		p.Next(report.Say("cli.next.turn_on"), "resume", step.ID)
	default:
		return false
	}
	return true
}
