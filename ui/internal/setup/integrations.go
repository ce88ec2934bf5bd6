package setup

import (
	"cmp"
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/connection"
)

// Integrations lists the integrations, with their brakes.
func Integrations(env *screen.Env) screen.Screen {
	add := func() { env.Go.NewIntegration("") }
	list, refresh := redrawing(env, readState, func(s app.State) fyne.CanvasObject {
		if len(s.Integrations) == 0 {
			return kit.EmptyCard(theme.ListIcon(), env.T("form.list.empty"),
				env.T("form.list.empty_text"),
				kit.Button(env.T("form.source.choose_file"), theme.FolderOpenIcon(), func() {
					env.OpenFile(env.T("form.source.file_title"), screen.DataFiles, env.Go.NewIntegration)
				}))
		}
		cards := kit.Stack(10)
		for _, in := range s.Integrations {
			cards.Add(integrationCard(env, s, in))
		}
		return cards
	})
	return screen.Screen{Refresh: refresh, Content: kit.ScrollPage(env.T("ui.nav.integrations"),
		env.T("form.list.subtitle"), list,
		kit.Button(env.T("ui.nav.plan"), theme.ListIcon(), env.Go.Plan),
		kit.Primary(env.T("ui.home.new"), theme.ContentAddIcon(), add))}
}

func integrationCard(env *screen.Env, s app.State, in rule.Integration) fyne.CanvasObject {
	standing, conn := s.Of(in.ID), s.Connection(in.Connection)
	from := cmp.Or(connection.Title(conn), in.Connection)
	ends, icon := []string{from, in.Entity}, theme.DownloadIcon()
	if in.Direction == rule.Outbound {
		ends, icon = []string{in.Entity, from}, theme.UploadIcon()
	}
	route := strings.Trim(strings.Join(ends, " › ")+" · "+env.Say(in.When(conn.Kind)), " ›·")
	lines := []fyne.CanvasObject{kit.Heading(in.Title()).OneLine(), kit.Muted(route).OneLine(), standingChips(env, in, standing)}
	edit := func() { env.Go.EditIntegration(in.ID) }
	remove := fyne.NewMenuItem(env.T("form.remove_more"), func() { removeIntegration(env, in) })
	if in.Draft {
		return listCard(kit.Emblem(look.Quiet, theme.DocumentCreateIcon()), lines,
			kit.Button(env.T("form.list.finish"), theme.DocumentCreateIcon(), edit), env.Menu(env.T("ui.more"), remove))
	}
	pause, read := "form.list.pause", "form.list.read_on"
	pauseIcon := theme.MediaPauseIcon()
	if standing.Paused {
		pause, pauseIcon = "form.list.resume", theme.MediaPlayIcon()
	}
	if standing.ReadMode {
		read = "form.list.read_off"
	}
	return listCard(kit.Emblem(look.Info, icon), lines,
		kit.Button(env.T(pause), pauseIcon, func() {
			env.Do(func(ctx context.Context) error { return env.App.Engine.SetPaused(ctx, in.ID, !standing.Paused) }, nil)
		}),
		kit.Button(env.T("form.edit"), theme.DocumentCreateIcon(), edit),
		env.Menu(env.T("ui.more"),
			fyne.NewMenuItem(env.T("ui.preview"), func() { env.Go.Preview(in.ID, "") }),
			fyne.NewMenuItem(env.T(read), func() {
				env.Do(func(ctx context.Context) error { return env.App.Engine.SetReadMode(ctx, in.ID, !standing.ReadMode) }, nil)
			}),
			fyne.NewMenuItemSeparator(), remove))
}

func standingChips(env *screen.Env, in rule.Integration, standing report.IntegrationState) fyne.CanvasObject {
	chips := kit.Row()
	if in.Draft {
		return kit.Row(kit.Chip(look.Quiet, theme.DocumentCreateIcon(), env.T("standing.is.draft")))
	}
	// Nothing here is green, since only Home also looks in the folder.
	worst := standing.Standing().Worst()
	if worst.Grade.WorseThan(report.Noted) && worst.Condition != report.IsPaused {
		chips.Add(kit.Chip(screen.GradeTone(worst.Grade), nil, env.Say(worst.Word)))
	} else if !standing.Paused {
		chips.Add(kit.Chip(look.Info, theme.MediaPlayIcon(), env.T("form.list.active")))
	}
	if standing.Paused {
		chips.Add(kit.Chip(look.Warn, theme.MediaPauseIcon(), env.T("standing.is.paused")))
	}
	if !standing.ReadMode {
		return chips
	}
	chips.Add(kit.Chip(look.Info, theme.VisibilityIcon(), env.T("form.read.label")))
	if in.ReadHours == "" {
		return chips
	}
	return kit.Lead(chips, kit.Caption(env.Say(report.Say("form.list.hours").With("hours", in.ReadHours))).OneLine())
}

func removeIntegration(env *screen.Env, in rule.Integration) {
	env.ConfirmDanger(env.Say(report.Say("form.remove_title").With("name", in.Title())),
		env.T("form.list.remove_text"), env.T("form.remove"), func() {
			env.Do(func(ctx context.Context) error { return env.App.Engine.RemoveIntegration(ctx, in.ID) }, nil)
		})
}
