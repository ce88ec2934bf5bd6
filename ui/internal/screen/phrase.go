package screen

import (
	"regexp"
	"strings"

	"nesso/engine/report"
)

// The engine words its sentences for the command line too. The window says them without commands,
// keys of the configuration file or record ids.

// reworded has the window's own sentence for each one whose advice is a command.
var reworded = map[string]string{
	"config.no_espo":              "ui.said.no_espo",
	"closing.list_first":          "ui.said.list_first",
	"convert.cannot_assign":       "ui.said.cannot_assign",
	"convert.entity_forbidden":    "ui.said.entity_forbidden",
	"convert.entity_unknown":      "ui.said.entity_unknown",
	"convert.not_prepared":        "ui.said.not_prepared",
	"rule.yaml.secret_key":        "ui.said.secret_key",
	"rule.connection.credentials": "ui.said.credentials",
	"source.sftp_key_changed":     "ui.said.key_changed",
	"source.sftp_key_unknown":     "ui.said.key_unknown",
	"source.sftp_no_secret":       "ui.said.no_secret",
	"trial.other_espo":            "form.trial.other_espo",
}

// settingLabels has the forms' label for each key that a sentence names.
var settingLabels = map[string]string{
	"match_by": "form.match.title", "key_of": "form.rare.key_of", "write_fields": "form.back.fields",
	"alert_url": "form.set.alert_url", "listen": "form.set.listen",
	"encoding": "form.file.encoding", "separator": "form.file.separator", "sheet": "form.file.sheet",
}

var (
	aside = regexp.MustCompile(" \\((`nesso [^`]*`|--bulk|drop_last|no_bulk|key_of|match_by|write_fields|write_back|portal_json)\\)| \\[[0-9a-f]{17}\\]")
	// A key that is also an ordinary word counts only between straight quotes.
	settingKey = regexp.MustCompile(`[“«"]?\b(match_by|key_of|write_fields|alert_url)\b[”»"]?|"(encoding|separator|sheet|listen)"`)
	quoted     = regexp.MustCompile("`([^`]+)`")
)

// T gives a sentence that has no placeholders.
func (e *Env) T(code string) string { return report.Say(code).In(e.Lang) }

// Say gives a message in the window's language and words.
func (e *Env) Say(m report.Message) string {
	text := Rephrase(eachCause(m, func(m report.Message) report.Message {
		if own, ok := reworded[m.Code]; ok {
			m.Code = own
		}
		return m
	}).In(e.Lang), e.Lang)
	if strings.HasPrefix(m.Code, "trial.") || strings.HasPrefix(m.Code, "demo.") {
		return quoted.ReplaceAllStringFunc(text, func(command string) string { return quote(strings.Trim(command, "`"), e.Lang) })
	}
	return text
}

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

// Rephrase puts a finished sentence, such as one of the journal, in the window's words.
func Rephrase(text string, lang report.Language) string {
	return settingKey.ReplaceAllStringFunc(aside.ReplaceAllString(text, ""), func(key string) string {
		return quote(report.Say(settingLabels[strings.Trim(key, `“”«»"`)]).In(lang), lang)
	})
}

func quote(text string, lang report.Language) string {
	return report.Say("ui.said.quoted").With("text", text).In(lang)
}

// Labelled has a message and its causes name their field as label does.
func Labelled(m report.Message, label func(field string) string) report.Message {
	return eachCause(m, func(m report.Message) report.Message {
		if field := m.Args["field"]; field != "" {
			return m.With("field", label(field))
		}
		return m
	})
}

func eachCause(m report.Message, change func(report.Message) report.Message) report.Message {
	if m.Cause != nil {
		m.Cause = new(eachCause(*m.Cause, change))
	}
	return change(m)
}
