package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

var languages = []form.Option{{Value: string(report.Italian), Label: "Italiano"}, {Value: string(report.English), Label: "English"}}

func (s *settings) lookCard() fyne.CanvasObject {
	env := s.env
	themes := form.Coded(env, "system", "form.set.system", "light", "form.set.light", "dark", "form.set.dark")
	return kit.Card(env.T("form.set.look"),
		s.choice("language", "form.set.language", "", string(s.Language), append(form.Coded(env, "", "form.set.system"), languages...), env.Go.Rebuild),
		s.choice("theme", "form.set.theme", "", s.Theme, themes, env.Go.Rebuild))
}

func (s *settings) espoCard(espo report.Espo) fyne.CanvasObject {
	env := s.env
	if env.App.Practising() {
		return kit.Card("EspoCRM", kit.Spread(kit.Body(env.T("form.set.practising")),
			kit.Button(env.T("ui.practice.leave"), nil, func() { env.Go.UsePractice(false) })))
	}
	practise := kit.Spread(kit.Muted(env.T("ui.welcome.practice_about")), practiceButton(env, kit.Button))
	if espo.URL == "" {
		return kit.Card("EspoCRM", kit.Spread(kit.Body(env.T("form.set.no_espo")), kit.Button(env.T("form.connect"), nil, env.Go.ConnectEspo)), practise)
	}
	about := env.Say(report.Say("form.set.espo").With("version", espo.Version).With("user", espo.User).Because(espo.Secret.Label()))
	change := kit.Button(env.T("form.set.change_espo"), nil, env.Go.ConnectEspo)
	return kit.Card("EspoCRM", kit.Spread(kit.Stack(2, kit.Strong(espo.URL).OneLine(), kit.Caption(about)), change), practise)
}

func (s *settings) runsCard() fyne.CanvasObject {
	env := s.env
	login := s.form.Check("form.set.login", s.atLogin, nil)
	login.OnChanged = func(on bool) {
		screen.Load(env, func(context.Context) (bool, error) {
			err := app.SetStartAtLogin(on)
			return app.StartsAtLogin(), err
		}, func(now bool, err error) {
			env.ShowError(err)
			login.Checked = now
			login.Refresh()
		})
	}
	return kit.Card(env.T("form.set.runs"),
		form.Explained(login, env.T("form.set.login_hint")),
		s.flag("retry_failed", "form.set.retry_failed", "form.set.retry_failed_hint", s.RetryFailed),
		s.serviceField(),
		s.choice("scheduler_language", "form.set.scheduler", "form.set.scheduler_hint", string(s.SchedulerLanguage),
			append(form.Coded(env, "", "form.set.as_window"), languages...), nil),
		s.entry("parallel", "form.set.parallel", "form.set.parallel_hint", strconv.Itoa(s.Parallel), ""),
		s.entry("listen", "form.set.listen", "form.set.listen_hint", s.Listen, ""),
		s.entry("ca_file", "setting.ca_label", "setting.ca_file", s.CAFile, ""))
}

// serviceField hands over a command, since only the computer's administrator can install a service.
func (s *settings) serviceField() fyne.CanvasObject {
	env, command := s.env, `nesso service install --home "`+s.env.App.Home()+`"`
	button := kit.Button(env.T("form.set.service_copy"), theme.ContentCopyIcon(), func() { env.Copy(command) })
	return s.form.Field("service", "form.set.service", kit.Row(button), "form.set.service_hint")
}

func (s *settings) modelCard() fyne.CanvasObject {
	return kit.Card(s.env.T("form.set.model"),
		kit.Muted(s.env.T("form.set.model_about")),
		s.entry("model_url", "form.conn.url", "form.set.model_hint", s.ModelURL, "https://llm.example.com/v1"),
		s.entry("model_name", "form.set.model_name", "", s.ModelName, ""),
		s.secret("model_key", "form.set.model_key", "", func(now report.Settings) report.SecretPlace { return now.ModelKey }))
}

func (s *settings) dataCard() fyne.CanvasObject {
	env, folder := s.env, s.env.App.Engine.Dir()
	open := kit.Button(env.T("ui.file.open"), theme.FolderOpenIcon(), func() {
		env.OpenURL((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}).String())
	})
	var withSecrets bool
	return kit.Card(env.T("form.set.data"),
		s.form.Field("home", "form.set.folder", kit.Spread(kit.Body(folder), open), ""),
		s.entry("keep_days", "form.set.keep", "form.set.keep_hint", strconv.Itoa(s.KeepDays), ""),
		s.form.Field("backup", "form.set.backup", kit.Stack(look.GapTiny,
			kit.Row(kit.Button(env.T("form.set.backup_now"), theme.DocumentSaveIcon(), func() { s.backUp(withSecrets) })),
			s.form.Flag("form.set.backup_secrets", &withSecrets)),
			"form.set.backup_hint"),
		kit.Caption("Nesso "+app.Version()))
}

func (s *settings) backUp(withSecrets bool) {
	env, title := s.env, s.env.T("form.set.backup")
	env.SaveFile(title, "nesso-"+env.App.Now().Format("2006-01-02-150405")+".db", func(path string) {
		screen.Work(env, title, func(ctx context.Context, _ func(report.Progress)) (struct{}, error) {
			return struct{}{}, replaceWithBackup(ctx, env.App, path, withSecrets)
		}, func(_ struct{}, err error) {
			if env.ShowError(err); err == nil {
				env.Toast(env.Say(report.Say("ui.file.saved").With("path", path)))
			}
		})
	})
}

// replaceWithBackup goes by way of a new file, since Backup never overwrites and an older copy must outlast a failure.
func replaceWithBackup(ctx context.Context, data *app.App, path string, withSecrets bool) error {
	if _, err := os.Lstat(path); err != nil {
		return data.Engine.Backup(ctx, path, withSecrets)
	}
	fresh := path + "." + rand.Text()[:8]
	if err := data.Engine.Backup(ctx, fresh, withSecrets); err != nil {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		_ = os.Remove(fresh)
		return report.Say("handover.cannot_write").With("path", path).Because(errors.Unwrap(err))
	}
	return nil
}
