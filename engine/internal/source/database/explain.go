package database

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"nesso/engine/report"
)

// trouble is what a driver's error is about.
type trouble int

const (
	noAnswer   trouble = iota // the server was not reached, or has gone
	wrongLogin                // it does not know this user and password
	refusal                   // it answered with an error of its own
)

func (s *Source) explainSettings(err error) error {
	if _, ok := errors.AsType[report.Message](err); ok {
		return err
	}
	return report.Say("database.bad_options").With("cause", s.discreet(err))
}

func (s *Source) explainLogin(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch s.dialect.blame(err) {
	case wrongLogin:
		return report.Say("database.wrong_login").With("user", s.conn.User)
	case refusal:
		return report.Say("database.not_opened").With("cause", s.discreet(err))
	default:
		host, _, _ := strings.Cut(strings.TrimSpace(s.conn.Address), "/")
		if errors.Is(err, context.DeadlineExceeded) {
			return report.Say("database.silent").With("host", host)
		}
		return report.Say("database.unreachable").With("host", host).With("cause", s.discreet(err))
	}
}

// explain words an error met after the login. limited is ctx with the time-out, and refused says what was being done.
func (s *Source) explain(ctx, limited context.Context, err error, refused report.Message) error {
	if _, ok := errors.AsType[report.Message](err); ok {
		return err
	}
	// A driver that puts the deadline on its socket may notice it before the context does.
	deadline, _ := limited.Deadline()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !time.Now().Before(deadline):
		return report.Say("database.timeout").Count(int(s.conn.Timeout().Seconds()))
	case s.dialect.blame(err) == noAnswer:
		return report.Say("database.connection_lost").With("cause", s.discreet(err))
	}
	return refused.With("cause", s.discreet(err))
}

// discreet is a driver's text on one line, without the password in any of its spellings.
func (s *Source) discreet(err error) string {
	if s.dialect.gist != nil {
		err = s.dialect.gist(err)
	}
	text := err.Error()
	if s.password != "" {
		inURL := strings.TrimPrefix(url.UserPassword("", s.password).String(), ":")
		text = strings.NewReplacer(inURL, "***", s.password, "***").Replace(text)
	}
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.ToValidUTF8(text, "?")), " "), ".")
}
