package view

import (
	"cmp"
	"encoding/json"
	"strings"

	"nesso/engine"
	"nesso/engine/report"
)

// SettingValues gives each setting as `set` would take it, and for a secret where it is kept.
func SettingValues(settings report.Settings) map[string]string {
	var raw map[string]json.RawMessage
	encoded, _ := json.Marshal(settings) // texts, numbers and switches always encode
	_ = json.Unmarshal(encoded, &raw)
	values := map[string]string{}
	for name, value := range raw {
		text := strings.NewReplacer("true", "1", "false", "0").Replace(string(value))
		_ = json.Unmarshal(value, &text) // only a string has quotes to lose
		values[name] = text
	}
	return values
}

func (p *Printer) Settings(settings report.Settings) error {
	values := SettingValues(settings)
	table := p.table(report.Say("cli.column.name"), report.Say("cli.column.value"), report.Say("cli.column.about")).EndingInProse()
	for _, setting := range engine.KnownSettings() {
		value := values[setting.Name]
		if setting.Secret {
			value = p.Text(report.SecretPlace(value).Label())
		}
		table.Add(setting.Name, cmp.Or(value, nothing), p.Text(setting.About))
	}
	table.Print()
	p.Next(report.Say("cli.next.set"), "set NAME VALUE")
	return p.Answer(settings)
}
