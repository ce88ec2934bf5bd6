package setup

import (
	"context"
	"errors"
	"io"
	"os"

	"fyne.io/fyne/v2"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
)

// mostRead is well over the size that rule.Parse takes, so that it is the one to refuse a huge file.
const mostRead = 16 << 20

func askExport(env *kit.Env) {
	var hide func()
	choice := func(title, about string, shape func(rule.Config) rule.Config) fyne.CanvasObject {
		return kit.NewTile(kit.Inset(kit.Gap, 10, kit.Stack(2, kit.Strong(env.T(title)), kit.Caption(env.T(about)))), func() {
			hide()
			env.Export(env.T(title), "nesso.yaml", func(ctx context.Context, w io.Writer) error {
				config, err := env.App.Config(ctx)
				if err != nil {
					return err
				}
				text, err := shape(config).YAML()
				if err == nil {
					_, err = w.Write(text)
				}
				return err
			})
		})
	}
	hide = env.Ask(env.T("form.config.export_title"), kit.Stack(kit.GapSmall,
		kit.Muted(env.T("form.config.export_hint")),
		choice("form.config.whole", "form.config.whole_about", func(c rule.Config) rule.Config { return c }),
		choice("form.config.bare", "form.config.bare_about", rule.Config.WithoutAddresses))).Hide
}

// incoming is a configuration that has been read and not saved.
type incoming struct {
	config rule.Config
	holds  []report.Message
	// rekey is set when saving would change how existing records are recognised.
	rekey error
}

func readIncoming(ctx context.Context, from *app.App, path string) (in incoming, err error) {
	var text []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		text, err = io.ReadAll(io.LimitReader(file, mostRead))
	}
	if err != nil {
		return in, report.Say("source.file_unreadable").With("file", path).Because(err)
	}
	if in.config, err = rule.Parse(text); err != nil {
		return in, err
	}
	existing, err := from.Config(ctx)
	if err != nil {
		return in, err
	}
	in.holds = app.DescribeConfig(in.config, existing)
	if err = from.CheckSave(ctx, in.config); errors.Is(err, engine.ErrRekey) {
		in.rekey, err = err, nil
	}
	return in, err
}

func readImport(env *kit.Env, path string) {
	kit.Load(env, func(ctx context.Context) (incoming, error) { return readIncoming(ctx, env.App, path) }, func(in incoming, err error) {
		if env.ShowError(err); err != nil {
			return
		}
		content := kit.Stack(kit.GapSmall)
		for _, held := range in.holds {
			content.Add(kit.Split(kit.GapSmall, 8, kit.Muted("•"), kit.Body(env.Say(held))))
		}
		content.Add(kit.NewNotice(kit.Info, env.T("form.config.nothing_saved")))
		button := kit.Primary
		if in.rekey != nil {
			button = kit.Danger
			content.Add(kit.NewNotice(kit.Warn, env.Explain(in.rekey)))
		}
		env.AskWide(env.T("form.config.holds"), content, button(env.T("form.config.accept"), nil, func() {
			env.Do(func(ctx context.Context) error { return env.App.Save(ctx, in.config, in.rekey != nil) }, func() {
				env.Toast(env.T("form.config.imported"))
				env.Go.Integrations()
			})
		}))
	})
}
