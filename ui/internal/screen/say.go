package screen

import (
	"cmp"
	"strings"

	"nesso/engine/report"
)

// settingLabels has the forms' label for each key that a sentence names with .config.Name.
var settingLabels = map[string]string{
	"match_by": "form.match.title", "key_of": "form.rare.key_of", "write_fields": "form.back.fields",
	"after": "form.rare.after", "close": "form.close.label", "table": "form.conn.table",
	"alert_url": "form.set.alert_url", "listen": "form.set.listen", "ca_file": "setting.ca_label",
	"mail_server": "form.mail.server", "mail_security": "form.mail.security", "mail_user": "form.mail.user",
	"mail_password": "form.mail.password", "mail_from": "form.mail.from", "mail_to": "form.mail.to",
	"model_key": "form.set.model_key", "accept_page": "form.conn.accept_page",
	"encoding": "form.file.encoding", "separator": "form.file.separator", "sheet": "form.file.sheet",
	"espo_id": "id.label",
}

// Wording is how the window words a message. field gives Espo's labels, and may be nil.
func (e *Env) Wording(field func(name string) string) report.Wording {
	return report.Wording{Language: e.Lang, Field: field, Option: e.OptionLabel, Setting: func(key string, lang report.Language) string {
		return cmp.Or(report.Say(settingLabels[key]).In(lang), key)
	}}
}

// T gives a sentence that has no placeholders.
func (e *Env) T(code string) string { return e.Say(report.Say(code)) }

// Say gives a message in the window's language and words.
func (e *Env) Say(m report.Message) string { return e.Wording(e.FieldLabel).Say(m) }

// Explain gives the sentence for any error.
func (e *Env) Explain(err error) string { return e.Say(report.Explain(err)) }

// Sentences says several messages, one a line.
func (e *Env) Sentences(messages []report.Message) string {
	lines := make([]string, len(messages))
	for i, m := range messages {
		lines[i] = e.Say(m)
	}
	return strings.Join(lines, "\n")
}
