package practice

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
	"nesso/engine/report"
)

func defaultSettings() table.Record {
	return table.Record{
		"applicationName":          "Nesso practice CRM",
		"language":                 "en_US",
		"timeZone":                 "Europe/Rome",
		"dateFormat":               "DD.MM.YYYY",
		"timeFormat":               "HH:mm",
		"defaultCurrency":          "EUR",
		"baseCurrency":             "EUR",
		"currencyList":             []any{"EUR"},
		"phoneNumberInternational": true,
		"phoneNumberExtensions":    false,
		"recordListMaxSizeLimit":   200.0,
		"maintenanceMode":          false,
	}
}

func (c *CRM) valueSettings() value.Settings {
	return value.Settings{
		InternationalPhones: c.Settings.Is("phoneNumberInternational"),
		Currencies:          c.Settings.Texts("currencyList"),
	}
}

func (c *CRM) shownSettings() table.Record {
	settings := maps.Clone(c.Settings)
	settings["version"], settings["nessoPractice"] = c.version, true
	return settings
}

func (k *call) readSettings() (any, error) { return k.shownSettings(), nil }

func (k *call) writeSettings() (any, error) {
	changes, err := k.object()
	if err != nil {
		return nil, err
	}
	for name, v := range changes {
		if k.Settings.Has(name) || name == textCutSetting {
			k.Settings[name] = v
		}
	}
	return k.shownSettings(), nil
}

func (k *call) about() (any, error) {
	return map[string]string{"version": k.version, "text": report.Say("practice.page").In(report.English)}, nil
}

func (k *call) appUser() (any, error) {
	user := k.show(k.Schema["User"], k.user)
	for _, field := range secretField {
		delete(user, field)
	}
	return map[string]any{
		"user":        user,
		"acl":         k.accessTable(),
		"settings":    k.shownSettings(),
		"preferences": k.preferencesOf(k.user.ID()),
		"language":    k.language(),
		"token":       nil,
	}, nil
}

func (k *call) language() string {
	return cmp.Or(k.Languages[k.user.ID()], k.Settings.Text("language"))
}

func (k *call) preferencesOf(user string) map[string]any {
	return map[string]any{"id": user, "language": value.OrNull(k.Languages[user])}
}

// preferences keeps only the language, which is the one way to have I18n in another.
func (k *call) preferences() (any, error) {
	user := k.PathValue("id")
	if user != k.user.ID() && !k.rights.admin {
		return nil, refuse.Bare(http.StatusForbidden)
	}
	changes, err := k.object()
	if changes.Has("language") && k.Method != http.MethodGet {
		k.Languages[user] = changes.Text("language")
	}
	return k.preferencesOf(user), err
}

func (k *call) labels() (any, error) {
	language := k.language()
	if k.URL.Query().Get("default") == "true" {
		language = k.Settings.Text("language")
	}
	return k.Schema.Labels(language, k.rights.sees)
}

func (k *call) metadata() (any, error) {
	if found := branch(k.Schema.Metadata(k.rights.sees), k.URL.Query().Get("key")); found != nil {
		return found, nil
	}
	return noBody{}, nil
}

// rawMetadata is the administrator's view, the only one with the scripts.
func (k *call) rawMetadata() (any, error) {
	tree, formulas := k.Schema.Metadata(k.rights.sees), map[string]any{}
	for name, e := range k.Schema {
		scripts := map[string]any{}
		for kind, source := range e.Scripts {
			scripts[kind] = source
		}
		if len(scripts) > 0 {
			formulas[name] = scripts
		}
	}
	tree["formula"] = formulas
	return branch(tree, k.URL.Query().Get("key")), nil
}

func branch(tree any, key string) any {
	if key == "" {
		return tree
	}
	for step := range strings.SplitSeq(key, ".") {
		object, _ := tree.(map[string]any)
		tree = object[step]
	}
	return tree
}
