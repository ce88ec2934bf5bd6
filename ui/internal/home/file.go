package home

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// chooseFile asks for a file and takes it.
func chooseFile(env *screen.Env) {
	env.OpenFile(env.T("ui.home.choose_title"), screen.DataFiles, func(path string) { TakeFile(env, path) })
}

// TakeFile previews a file where it is, or starts an integration from it. Where a drop lands in the window
// cannot be trusted on every system, so among several integrations it asks.
func TakeFile(env *screen.Env, path string) {
	screen.Load(env, env.App.Engine.Config, func(config rule.Config, err error) {
		candidates := slices.DeleteFunc(slices.Clone(config.Integrations), func(in rule.Integration) bool { return !changes.TakesFiles(config, in) })
		switch {
		case err != nil:
			env.ShowError(err)
		case len(candidates) == 0:
			env.Go.NewIntegration(path)
		case len(candidates) == 1:
			env.Go.Preview(candidates[0].ID, path)
		default:
			askWhich(env, candidates, path)
		}
	})
}

func askWhich(env *screen.Env, candidates []rule.Integration, path string) {
	var dialog *widget.PopUp
	choices := kit.Stack(look.GapSmall, kit.Muted(env.T("ui.home.which_hint")))
	for _, in := range candidates {
		line := kit.Spread(kit.Strong(in.Title()).OneLine(), kit.Icon(look.Quiet, theme.NavigateNextIcon(), 18))
		choices.Add(kit.NewTile(kit.Inset(look.Gap, look.GapSmall+2, line), func() {
			dialog.Hide()
			env.Go.Preview(in.ID, path)
		}))
	}
	dialog = env.Ask(env.Say(report.Say("ui.home.which").With("file", filepath.Base(path))), choices,
		kit.Button(env.T("ui.home.new"), theme.ContentAddIcon(), func() { env.Go.NewIntegration(path) }))
}
