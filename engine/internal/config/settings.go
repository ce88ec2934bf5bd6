package config

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	keyringSetting = "keyring"
	AlertURL       = "alert_url"
	ModelKey       = "model_key"

	defaultKeepDays = 90
	maxKeepDays     = 36500
	defaultParallel = 4
	maxParallel     = 16
	defaultListen   = "127.0.0.1:8642"
)

// settingRule is a setting and the way its value is read.
type settingRule struct {
	report.Setting
	// parse gives the value to store, or false for one that does not fit.
	parse func(string) (string, bool)
}

var settingRules = []settingRule{
	{report.Setting{Name: "language", About: report.Say("setting.language")}, oneOf("it", "en")},
	{report.Setting{Name: "scheduler_language", About: report.Say("setting.scheduler_language")}, oneOf("it", "en")},
	{report.Setting{Name: "theme", About: report.Say("setting.theme")}, oneOf("system", "light", "dark")},
	{report.Setting{Name: "retry_queue", About: report.Say("setting.retry_queue")}, parseSwitch},
	{report.Setting{Name: "retry_failed", About: report.Say("setting.retry_failed")}, parseSwitch},
	{report.Setting{Name: "keep_days", About: report.Say("setting.keep_days").Num("default", defaultKeepDays)}, upTo(maxKeepDays)},
	{report.Setting{Name: "parallel", About: report.Say("setting.parallel").Num("most", maxParallel).Num("default", defaultParallel)}, upTo(maxParallel)},
	{report.Setting{Name: keyringSetting, About: report.Say("setting.keyring")}, parseSwitch},
	{report.Setting{Name: "listen", About: report.Say("setting.listen").With("default", defaultListen)}, parseHostPort},
	{report.Setting{Name: caFile, About: report.Say("setting.ca_file")}, anyText},
	{report.Setting{Name: "alert_desktop", About: report.Say("setting.alert_desktop")}, parseSwitchThatStartsOn},
	{report.Setting{Name: AlertURL, About: report.Say("setting.alert_url"), Secret: true}, webAddress(true)},
	{report.Setting{Name: mailServer, About: report.Say("setting.mail_server")}, parseServer},
	{report.Setting{Name: "mail_security", About: report.Say("setting.mail_security")}, oneOf("starttls", "tls")},
	{report.Setting{Name: "mail_user", About: report.Say("setting.mail_user")}, anyText},
	{report.Setting{Name: mailPassword, About: report.Say("setting.mail_password"), Secret: true}, anyText},
	{report.Setting{Name: "mail_from", About: report.Say("setting.mail_from")}, parseMailAddress},
	{report.Setting{Name: "mail_to", About: report.Say("setting.mail_to")}, parseMailAddresses},
	{report.Setting{Name: "morning_mail", About: report.Say("setting.morning_mail")}, parseClock},
	{report.Setting{Name: "model_url", About: report.Say("setting.model_url")}, webAddress(false)},
	{report.Setting{Name: "model_name", About: report.Say("setting.model_name")}, anyText},
	{report.Setting{Name: ModelKey, About: report.Say("setting.model_key"), Secret: true}, anyText},
	{report.Setting{Name: "handover_contacts", About: report.Say("setting.handover_contacts")}, anyText},
	{report.Setting{Name: "handover_notes", About: report.Say("setting.handover_notes")}, anyText},
}

func oneOf(values ...string) func(string) (string, bool) {
	return func(value string) (string, bool) {
		value = strings.ToLower(value)
		return value, slices.Contains(values, value)
	}
}

func upTo(most int) func(string) (string, bool) {
	return func(value string) (string, bool) {
		n, err := strconv.Atoi(value)
		return value, err == nil && n >= 1 && n <= most
	}
}

// SwitchValue is how a switch is stored.
func SwitchValue(on bool) string {
	if on {
		return "1"
	}
	return ""
}

func parseSwitch(value string) (string, bool) {
	_, on := oneOf("1", "on", "true")(value)
	_, off := oneOf("0", "off", "false")(value)
	return SwitchValue(on), on || off
}

const switchedOff = "0"

func parseSwitchThatStartsOn(value string) (string, bool) {
	stored, fits := parseSwitch(value)
	return cmp.Or(stored, switchedOff), fits
}

func parseHostPort(value string) (string, bool) {
	_, port, err := net.SplitHostPort(value)
	_, portErr := strconv.ParseUint(port, 10, 16)
	return value, err == nil && portErr == nil
}

// webAddress takes credentials in an address only where the address is kept as a secret.
func webAddress(secret bool) func(string) (string, bool) {
	return func(value string) (string, bool) {
		u, err := url.Parse(value)
		return value, err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") &&
			(secret || (u.User == nil && !rule.HasSecretParameter(value)))
	}
}

func anyText(value string) (string, bool) { return value, true }

func readSettings(stored map[string]string) report.Settings {
	number := func(name string, fallback int) int {
		n, _ := strconv.Atoi(stored[name])
		return cmp.Or(n, fallback)
	}
	return report.Settings{
		Language:          report.Language(stored["language"]),
		SchedulerLanguage: report.Language(stored["scheduler_language"]),
		Theme:             cmp.Or(stored["theme"], "system"),
		RetryQueue:        stored["retry_queue"] != "",
		RetryFailed:       stored["retry_failed"] != "",
		KeepDays:          number("keep_days", defaultKeepDays),
		Parallel:          number("parallel", defaultParallel),
		Keyring:           stored[keyringSetting] != "",
		Listen:            cmp.Or(stored["listen"], defaultListen),
		CAFile:            stored[caFile],
		AlertDesktop:      stored["alert_desktop"] != switchedOff,
		AlertURL:          secret.PlaceOf(stored[AlertURL]),
		MailServer:        stored[mailServer],
		MailSecurity:      stored["mail_security"],
		MailUser:          stored["mail_user"],
		MailPassword:      secret.PlaceOf(stored[mailPassword]),
		MailFrom:          stored["mail_from"],
		MailTo:            stored["mail_to"],
		MorningMail:       stored["morning_mail"],
		ModelURL:          stored["model_url"],
		ModelName:         stored["model_name"],
		ModelKey:          secret.PlaceOf(stored[ModelKey]),
		HandoverContacts:  stored["handover_contacts"],
		HandoverNotes:     stored["handover_notes"],
	}
}

func KnownSettings() []report.Setting {
	known := make([]report.Setting, len(settingRules))
	for i, setting := range settingRules {
		known[i] = setting.Setting
	}
	return known
}

func Settings(ctx context.Context, data *datadir.Dir) (report.Settings, error) {
	stored, err := data.DB.Settings(ctx)
	return readSettings(stored), err
}

func Set(ctx context.Context, data *datadir.Dir, name, value string) error {
	i := slices.IndexFunc(settingRules, func(setting settingRule) bool { return setting.Name == name })
	if i < 0 {
		var names []string
		for _, setting := range settingRules {
			names = append(names, setting.Name)
		}
		return report.Say("setting.unknown").With("name", name).With("names", strings.Join(names, ", "))
	}
	setting := settingRules[i]
	if value = strings.TrimSpace(value); value != "" {
		var fits bool
		if value, fits = setting.parse(value); !fits {
			return report.Say("setting.bad_value").With("name", name).Because(setting.About)
		}
	}
	s, err := Load(ctx, data)
	if err == nil && name == caFile && value != "" {
		value, err = checkCAFile(value)
	}
	switch {
	case err != nil:
		return err
	case setting.Secret:
		return s.replaceSecret(ctx, s.stored[name], value, func(tx *store.Tx, stored string) { tx.Set(name, stored) })
	case s.movesMail(name, value):
		return updateSecrets(ctx, data, []string{s.stored[mailPassword]}, func(tx *store.Tx) {
			tx.Set(name, value)
			tx.Set(mailPassword, "")
		})
	}
	return data.DB.Update(ctx, func(tx *store.Tx) { tx.Set(name, value) })
}
