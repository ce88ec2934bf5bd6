package alert

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	netmail "net/mail"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"nesso/engine"
	"nesso/engine/report"
)

const (
	// mailTime is the wait for each of the server's answers.
	mailTime = 20 * time.Second
	// loginNeeded is SMTP's answer to a sender who has not logged in.
	loginNeeded = 530
)

var errSomeRefused = report.Say("alert.mail.some_refused")

// mail sends a text whose first line is the subject.
func (n Network) mail(ctx context.Context, settings *engine.Engine, text string) error {
	subject, text, _ := strings.Cut(text, "\n")
	account, err := settings.MailAccount(ctx)
	switch {
	case err != nil:
		return err
	case n.Mail != nil:
		return n.Mail(subject, text)
	}
	web, err := settings.Transport(ctx)
	if err != nil {
		return err
	}
	call := mailCall{MailAccount: account}
	call.tls = &tls.Config{ServerName: account.Host, RootCAs: web.TLSClientConfig.RootCAs, MinVersion: tls.VersionTLS12}
	call.tls.VerifyConnection = func(tls.ConnectionState) error {
		call.encrypted = true
		return nil
	}
	return call.send(ctx, subject, text)
}

// mailCall is one connection to the mail server. It is encrypted before the login, or it ends.
// How far it got tells the cause of a failure, since the server's own words may quote a password.
type mailCall struct {
	engine.MailAccount
	tls                *tls.Config
	reached, encrypted bool
}

func (c *mailCall) send(ctx context.Context, subject, text string) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	options := []mail.Option{
		mail.WithPort(c.Port), mail.WithTimeout(mailTime), mail.WithTLSConfig(c.tls), mail.WithTLSPolicy(mail.TLSMandatory),
		mail.WithDialContextFunc(func(dialing context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(dialing, network, address)
			if err != nil {
				return nil, err
			}
			c.reached = true
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			if c.TLSFromStart {
				return tls.Client(conn, c.tls), nil
			}
			return conn, nil
		}),
	}
	if c.TLSFromStart {
		options = append(options, mail.WithSSL())
	}
	if c.User != "" {
		options = append(options, mail.WithUsername(c.User), mail.WithPassword(c.Password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin, mail.SMTPAuthCramMD5, mail.SMTPAuthNTLM))
	}
	client, err := mail.NewClient(c.Host, options...)
	if err != nil {
		return err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return c.about(c.whyNotOpened(err))
	}
	defer func() { _ = client.CloseWithSMTPClient(session) }()

	// Each recipient has a mail of their own, or one address that is gone would silence the alerts for all.
	var refused []string
	var failure error
	for _, to := range c.To {
		if err := client.SendWithSMTPClient(session, c.message(to, subject, text)); err != nil {
			refused, failure = append(refused, to.Address), cmp.Or(failure, err)
		}
	}
	if failure == nil {
		return nil
	}
	why := c.about(c.whyNotSent(failure).With("to", refused[0]))
	if len(refused) < len(c.To) {
		return errSomeRefused.With("to", strings.Join(refused, ", ")).Because(why)
	}
	return why
}

func (c *mailCall) message(to *netmail.Address, subject, text string) *mail.Msg {
	m := mail.NewMsg(mail.WithNoDefaultUserAgent())
	m.FromMailAddress(&netmail.Address{Name: cmp.Or(c.From.Name, "Nesso"), Address: c.From.Address})
	m.ToMailAddress(to)
	m.Subject(subject)
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	m.SetBodyString(mail.TypeTextPlain, text+"\n")
	return m
}

func (c *mailCall) about(m report.Message) report.Message {
	return m.With("server", net.JoinHostPort(c.Host, strconv.Itoa(c.Port)))
}

func (c *mailCall) whyNotOpened(err error) report.Message {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, cut := errors.AsType[net.Error](err)
	answer, _ := errors.AsType[*textproto.Error](err)
	switch {
	case !c.reached:
		return report.Say("alert.mail.unreachable")
	case badCertificate:
		return report.Say("alert.mail.certificate")
	case answer != nil && answer.Code/100 == 4:
		return report.Say("alert.mail.busy").Num("status", answer.Code)
	case !c.encrypted:
		return report.Say("alert.mail.not_encrypted")
	case cut || c.User == "":
		return report.Say("alert.mail.cut")
	}
	return report.Say("alert.mail.login").With("user", c.User)
}

func (c *mailCall) whyNotSent(err error) report.Message {
	failure, _ := errors.AsType[*mail.SendError](err)
	if failure == nil || failure.ErrorCode() == 0 {
		return report.Say("alert.mail.cut")
	}
	why := report.Say("alert.mail.refused").With("from", c.From.Address)
	switch {
	case failure.IsTemp():
		why = report.Say("alert.mail.busy")
	case failure.ErrorCode() == loginNeeded:
		why = report.Say("alert.mail.needs_login")
	case failure.Reason == mail.ErrSMTPRcptTo:
		why = report.Say("alert.mail.recipient")
	}
	return why.Num("status", failure.ErrorCode())
}
