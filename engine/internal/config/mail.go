package config

import (
	"cmp"
	"net"
	"net/mail"
	"regexp"
	"strconv"
	"strings"
	"time"

	"nesso/engine/report"
)

const (
	mailServer   = "mail_server"
	mailPassword = "mail_password"

	startTLSPort = 587
	tlsPort      = 465
)

// MailAccount is how mail leaves. It holds the password in clear text.
type MailAccount struct {
	Host string
	Port int
	// TLSFromStart is false for STARTTLS.
	TLSFromStart bool
	// User is empty for a server that needs no login.
	User, Password string
	From           *mail.Address
	To             []*mail.Address
}

// MailAccount gives the account, or names the setting that it lacks.
func (s *Setup) MailAccount() (account MailAccount, err error) {
	set := s.Settings
	account.Host, account.Port, _ = splitServer(set.MailServer)
	account.TLSFromStart = set.MailSecurity == "tls" || (set.MailSecurity == "" && account.Port == tlsPort)
	if account.Port == 0 && account.TLSFromStart {
		account.Port = tlsPort
	}
	account.Port, account.User = cmp.Or(account.Port, startTLSPort), set.MailUser
	account.To, _ = mail.ParseAddressList(set.MailTo)
	account.From, _ = mail.ParseAddress(cmp.Or(set.MailFrom, set.MailUser))
	switch {
	case account.Host == "":
		return account, report.Say("alert.mail.no_server")
	case len(account.To) == 0:
		return account, report.Say("alert.mail.no_recipient")
	case account.From == nil:
		return account, report.Say("alert.mail.no_sender")
	case account.User == "":
		return account, nil
	case set.MailPassword == "":
		return account, report.Say("alert.mail.no_password")
	}
	if account.Password, err = s.Secret(mailPassword); err != nil {
		return account, report.Say("alert.mail.password_shut").Because(err)
	}
	return account, nil
}

var hostName = regexp.MustCompile(`^[\w.-]+$`)

// splitServer gives the port 0 when none is named.
func splitServer(server string) (host string, port int, fits bool) {
	host, portText, err := net.SplitHostPort(server)
	if err != nil {
		return server, 0, hostName.MatchString(server)
	}
	number, err := strconv.ParseUint(portText, 10, 16)
	return host, int(number), err == nil && number > 0 && (hostName.MatchString(host) || net.ParseIP(host) != nil)
}

func parseServer(value string) (string, bool) {
	_, _, fits := splitServer(value)
	return value, fits
}

// movesMail is true when a setting points the mail to another server, which must not get the old one's password.
func (s *Setup) movesMail(name, value string) bool {
	old, _, _ := splitServer(s.Settings.MailServer)
	host, _, _ := splitServer(value)
	return name == mailServer && old != "" && !strings.EqualFold(old, host)
}

func parseMailAddress(value string) (string, bool) {
	_, err := mail.ParseAddress(value)
	return value, err == nil
}

// parseMailAddresses also takes Outlook's semicolons.
func parseMailAddresses(value string) (string, bool) {
	value = strings.Trim(strings.ReplaceAll(value, ";", ","), ", ")
	addresses, err := mail.ParseAddressList(value)
	return value, err == nil && len(addresses) > 0
}

// parseClock also takes 7 and 7.30.
func parseClock(value string) (string, bool) {
	for _, layout := range []string{"15:04", "15.04", "15"} {
		// A lone 0 or 1 is someone setting a switch.
		if clock, err := time.Parse(layout, value); err == nil && value != "0" && value != "1" {
			return clock.Format("15:04"), true
		}
	}
	_, off := oneOf("0", "off", "false")(value)
	return "", off
}
