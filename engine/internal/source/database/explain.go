package database

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"nesso/engine/report"
)

// errorCause is what a driver's error is about.
type errorCause int

const (
	noAnswer   errorCause = iota // the server was not reached, or has gone
	wrongLogin                   // it does not know this user and password
	collision                    // somebody else changed the row during the statement
	refusal                      // it answered with another error of its own
)

func (s *Source) explainSettings(err error) error {
	if _, ok := errors.AsType[report.Message](err); ok {
		return err
	}
	return report.Say("database.bad_options").With("cause", s.withoutPassword(err))
}

func (s *Source) explainLogin(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch s.dialect.causeOf(err) {
	case wrongLogin:
		return report.Say("database.wrong_login").With("user", s.conn.User)
	case refusal, collision:
		return report.Say("database.not_opened").With("cause", s.withoutPassword(err))
	default:
		host, _, _ := strings.Cut(strings.TrimSpace(s.conn.Address), "/")
		if errors.Is(err, context.DeadlineExceeded) {
			return report.Say("database.silent").With("host", host)
		}
		if why, ok := s.dialect.explainHandshake(err); ok {
			return why.With("host", host).With("cause", s.withoutPassword(err))
		}
		return report.Say("database.unreachable").With("host", host).With("cause", s.withoutPassword(err))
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
	case s.dialect.causeOf(err) == noAnswer:
		return report.Say("database.connection_lost").With("cause", s.withoutPassword(err))
	}
	return refused.With("cause", s.withoutPassword(err))
}

// withoutPassword is a driver's error on one line, with every spelling of the password removed.
func (s *Source) withoutPassword(err error) string {
	if s.dialect.summary != nil {
		err = s.dialect.summary(err)
	}
	text := err.Error()
	if s.password != "" {
		inURL := strings.TrimPrefix(url.UserPassword("", s.password).String(), ":")
		text = strings.NewReplacer(inURL, "***", s.password, "***").Replace(text)
	}
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.ToValidUTF8(text, "?")), " "), ".")
}
