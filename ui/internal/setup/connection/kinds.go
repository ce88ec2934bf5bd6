package connection

import (
	"cmp"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/rule"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// kindWords are the codes and the icon that present a kind of connection.
type kindWords struct {
	name, about string
	icon        func() fyne.Resource
}

var kinds = map[rule.Kind]kindWords{
	rule.Folder:   {"form.kind.folder", "form.kind.folder_about", theme.FolderIcon},
	rule.Database: {"form.kind.database", "form.kind.database_about", theme.StorageIcon},
	rule.SFTP:     {"form.kind.sftp", "form.kind.sftp_about", theme.ComputerIcon},
	rule.Webhook:  {"form.kind.webhook", "form.kind.webhook_about", theme.LoginIcon},
	rule.Inbox:    {"form.kind.inbox", "form.kind.inbox_about", theme.DownloadIcon},
	rule.HTTP:     {"form.kind.http", "form.kind.http_about", theme.MailSendIcon},
}

var aboutSending = map[rule.Kind]string{
	rule.Folder: "outbound.form.folder_about", rule.Database: "outbound.form.database_about", rule.SFTP: "outbound.form.sftp_about",
}

// KindName names a kind of connection.
func KindName(env *screen.Env, kind rule.Kind) string { return env.T(kinds[kind].name) }

// KindAbout says what a kind of connection is for.
func KindAbout(env *screen.Env, kind rule.Kind, sending bool) string {
	if code := aboutSending[kind]; sending && code != "" {
		return env.T(code)
	}
	return env.T(kinds[kind].about)
}

// KindIcon stands for a kind of connection.
func KindIcon(kind rule.Kind) fyne.Resource { return kinds[kind].icon() }

// Title is the name to show.
func Title(c rule.Connection) string { return cmp.Or(c.Name, c.ID) }

// Place says where a connection leads. It is empty for those that are called.
func Place(c rule.Connection) string {
	switch {
	case c.Has(rule.FolderPath):
		return filepath.Join(c.Path, c.Pattern)
	case c.Has(rule.ServerPath):
		return c.Address + " " + c.Path
	}
	return cmp.Or(c.Address, c.URL)
}

// IDs lists the ids that connections have taken.
func IDs(config rule.Config) (ids []string) {
	for _, c := range config.Connections {
		ids = append(ids, c.ID)
	}
	return ids
}

// ChooseKind asks what kind a new connection is, of those that have any of the abilities.
func ChooseKind(env *screen.Env, abilities rule.Ability, chosen func(rule.Kind)) {
	var answers []form.Answer
	for _, kind := range rule.Kinds(abilities) {
		about := KindAbout(env, kind, abilities == rule.IsTarget)
		answers = append(answers, form.Answer{Icon: KindIcon(kind), Title: KindName(env, kind), About: about, Chosen: func() { chosen(kind) }})
	}
	form.AskOne(env, env.T("form.kind.title"), "", answers...)
}
