package setup

import (
	"context"
	"errors"
	"io"
	"os"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// mostRead is above rule.Parse's own limit, so that a huge file gets Parse's message.
const mostRead = 16 << 20

func askExport(env *screen.Env) {
	answer := func(title, about string, shape func(rule.Config) rule.Config) form.Answer {
		write := func(ctx context.Context, w io.Writer) error {
			config, err := env.App.Engine.Config(ctx)
			if err != nil {
				return err
			}
			text, err := shape(config).YAML()
			if err == nil {
				_, err = w.Write(text)
			}
			return err
		}
		return form.Answer{Title: env.T(title), About: env.T(about), Chosen: func() { env.Export(env.T(title), "nesso.yaml", write) }}
	}
	form.AskOne(env, env.T("form.config.export_title"), env.T("form.config.export_hint"),
		answer("form.config.whole", "form.config.whole_about", func(c rule.Config) rule.Config { return c }),
		answer("form.config.bare", "form.config.bare_about", rule.Config.WithoutAddresses))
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
	existing, err := from.Engine.Config(ctx)
	if err != nil {
		return in, err
	}
	in.holds = app.DescribeConfig(in.config, existing)
	if err = from.Engine.CheckSave(ctx, in.config); errors.Is(err, engine.ErrRekey) {
		in.rekey, err = err, nil
	}
	return in, err
}

func readImport(env *screen.Env, path string) {
	screen.Load(env, func(ctx context.Context) (incoming, error) { return readIncoming(ctx, env.App, path) }, func(in incoming, err error) {
		if env.ShowError(err); err != nil {
			return
		}
		content := kit.Stack(look.GapSmall)
		for _, held := range in.holds {
			content.Add(kit.Split(look.GapSmall, 8, kit.Muted("•"), kit.Body(env.Say(held))))
		}
		content.Add(kit.NewNotice(look.Info, env.T("form.config.nothing_saved")))
		button := kit.Primary
		if in.rekey != nil {
			button = kit.Danger
			content.Add(kit.NewNotice(look.Warn, env.Explain(in.rekey)))
		}
		env.AskWide(env.T("form.config.holds"), content, button(env.T("form.config.accept"), nil, func() {
			env.Do(func(ctx context.Context) error { return env.App.Engine.Save(ctx, in.config, in.rekey != nil) }, func() {
				env.Toast(env.T("form.config.imported"))
				env.Go.Integrations()
			})
		}))
	})
}
