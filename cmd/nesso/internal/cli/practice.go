package cli

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/cmd/nesso/internal/view"
	"nesso/engine/practice"
	"nesso/engine/report"
)

const (
	// practiceAddress keeps clear of the two ports that webhooks use, in real work and in practice mode.
	practiceAddress = "127.0.0.1:8644"
	headerTimeout   = 10 * time.Second
)

func (p *program) practiceCommand() *cobra.Command {
	var address string
	c := p.standalone("practice", report.Say("cli.about.practice"), func(ctx context.Context, _ []string) error {
		return p.servePractice(ctx, address)
	})
	c.Flags().StringVar(&address, "listen", practiceAddress, p.out.Text(report.Say("cli.flag.listen").With("default", practiceAddress)))
	c.AddCommand(p.resetPracticeCommand())
	return c
}

func (p *program) resetPracticeCommand() *cobra.Command {
	var yes bool
	c := p.standalone("reset", report.Say("cli.about.practice_reset"), func(ctx context.Context, _ []string) error {
		if err := p.confirm(ctx, yes, report.Say("cli.practice.ask_reset")); err != nil {
			return err
		}
		if err := app.ResetPractice(p.home); err != nil {
			return err
		}
		return p.out.Done(report.Say("cli.practice.reset"))
	})
	p.yesFlag(c, &yes)
	return c
}

// inThrowAway works on practice data that is made for the occasion and removed afterwards.
func (p *program) inThrowAway(ctx context.Context, do func() error) error {
	home, err := os.MkdirTemp("", "nesso-")
	if err != nil {
		return report.Say("data.cannot_open").With("path", os.TempDir()).Because(err)
	}
	defer os.RemoveAll(home)
	return p.within(ctx, app.Options{Home: home, Practice: true}, do)
}

func (p *program) servePractice(ctx context.Context, address string) error {
	crm, err := practice.New(practice.Options{})
	if err != nil {
		return err
	}
	defer crm.Close()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return report.Say("cli.practice.cannot_listen").With("address", address).Because(err)
	}
	defer listener.Close()
	url := "http://" + listener.Addr().String()
	if err := p.out.Done(report.Say("cli.practice.serving").With("url", url), view.Object{"url": url}); err != nil {
		return err
	}
	p.out.Say(report.Say("cli.practice.login").With("admin", practice.Admin).With("password", practice.Password))
	p.out.Next(report.Say("cli.next.other_terminal"), "espo prepare", "--url", url, "--admin", practice.Admin)

	server := &http.Server{Handler: crm, ReadHeaderTimeout: headerTimeout}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
