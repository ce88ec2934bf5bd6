package alert

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"mime"
	"mime/quotedprintable"
	"net/http/httptest"
	"net/mail"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine"
	"nesso/engine/report"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withSettings takes pairs of a name and a value.
func withSettings(t *testing.T, pairs ...string) *engine.Engine {
	e, err := engine.Open(t.Context(), t.TempDir(), engine.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	for i := 0; i < len(pairs); i += 2 {
		must(t, e.Set(t.Context(), pairs[i], pairs[i+1]))
	}
	return e
}

// mailsTo gives the sender, the subject and the text of what the server has stored for an address.
func mailsTo(t *testing.T, folder, address string) (mails []string) {
	files, _ := filepath.Glob(filepath.Join(folder, "maildir", "new", "*"))
	for _, file := range files {
		stored, err := os.ReadFile(file)
		must(t, err)
		m, err := mail.ReadMessage(strings.NewReader(string(stored)))
		must(t, err)
		if m.Header.Get("X-RcptTo") == address {
			subject, err := new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))
			must(t, err)
			text, err := io.ReadAll(quotedprintable.NewReader(m.Body))
			must(t, err)
			mails = append(mails, m.Header.Get("From"), subject, strings.TrimSpace(string(text)))
		}
	}
	return mails
}

func TestMailThroughARealServer(t *testing.T) {
	folder := os.Getenv("NESSO_TEST_SMTP")
	if folder == "" {
		t.Skip("needs a mail server: .ci/servers/smtp starts one and gives NESSO_TEST_SMTP")
	}
	var at struct{ StartTLS, TLS, Clear string }
	addresses, err := os.ReadFile(filepath.Join(folder, "addresses.json"))
	must(t, err)
	must(t, json.Unmarshal(addresses, &at))

	const subject, text = "Città: 5 €", "Forlì è qui.\n.\nFine"
	for name, c := range map[string]struct {
		server   string
		settings []string
		distrust bool
		want     string
	}{
		"STARTTLS":              {server: at.StartTLS},
		"TLS":                   {server: at.TLS, settings: []string{"mail_security", "tls"}},
		"no encryption":         {server: at.Clear, want: "alert.mail.not_encrypted"},
		"TLS on the wrong port": {server: at.StartTLS, settings: []string{"mail_security", "tls"}, want: "alert.mail.not_encrypted"},
		"unknown certificate":   {server: at.StartTLS, distrust: true, want: "alert.mail.certificate"},
		"the same with TLS":     {server: at.TLS, settings: []string{"mail_security", "tls"}, distrust: true, want: "alert.mail.certificate"},
		"wrong password":        {server: at.StartTLS, settings: []string{"mail_password", "pàss wrong"}, want: "alert.mail.login"},
		"no login":              {server: at.StartTLS, settings: []string{"mail_user", "", "mail_from", "a@example.com"}, want: "alert.mail.needs_login"},
		"nobody there":          {server: at.StartTLS, settings: []string{"mail_to", "gone@example.com"}, want: "alert.mail.recipient"},
		"one has left":          {server: at.StartTLS, settings: []string{"mail_to", "gone@example.com; TO;"}, want: errSomeRefused.Code},
	} {
		t.Run(name, func(t *testing.T) {
			to, network := rand.Text()+"@example.com", Network{}
			e := withSettings(t, "mail_server", c.server, "mail_user", "nesso@example.com", "mail_password", "pàss word", "mail_to", to)
			if !c.distrust {
				must(t, e.Set(t.Context(), "ca_file", filepath.Join(folder, "cert.pem")))
			}
			for i := 0; i < len(c.settings); i += 2 {
				must(t, e.Set(t.Context(), c.settings[i], strings.Replace(c.settings[i+1], "TO", to, 1)))
			}
			var got report.Message
			if err := network.mail(t.Context(), e, subject+"\n"+text); err != nil {
				got = report.Explain(err)
			}
			if said := got.In(report.Italian); got.Code != c.want || strings.Contains(said, "pàss") || strings.Contains(said, "<no value>") {
				t.Errorf("got %s (%s), want %q", got.Code, said, c.want)
			}
			var want []string
			if c.want == "" || c.want == errSomeRefused.Code {
				want = []string{`"Nesso" <nesso@example.com>`, subject, text}
			}
			if diff := cmp.Diff(want, mailsTo(t, folder, to)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestMailNamesTheSettingThatItLacks(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	e := withSettings(t)
	for _, step := range [][3]string{
		{"mail_to", "anna@example.com", "alert.mail.no_server"},
		{"mail_server", gone.Listener.Addr().String(), "alert.mail.no_sender"},
		{"mail_user", "nesso@example.com", "alert.mail.no_password"},
		{"mail_password", "hunter2", "alert.mail.unreachable"},
		{"mail_server", "other.invalid", "alert.mail.no_password"},
	} {
		must(t, e.Set(t.Context(), step[0], step[1]))
		if got := report.Explain(Network{}.mail(t.Context(), e, "a\nb")); got.Code != step[2] {
			t.Errorf("after setting %s: %v, want %s", step[0], got, step[2])
		}
	}
}

func TestThePortAndTheEncryptionFollowEachOther(t *testing.T) {
	e := withSettings(t, "mail_to", "anna@example.com", "mail_from", "nesso@example.com")
	for _, c := range []struct {
		server, security string
		port             int
		tls              bool
	}{{"a.invalid", "", 587, false}, {"a.invalid", "TLS", 465, true}, {"a.invalid:465", "", 465, true}, {"a.invalid:25", "", 25, false}} {
		must(t, e.Set(t.Context(), "mail_server", c.server))
		must(t, e.Set(t.Context(), "mail_security", c.security))
		if got, err := e.MailAccount(t.Context()); err != nil || got.Port != c.port || got.TLSFromStart != c.tls {
			t.Errorf("%+v gives %+v, %v", c, got, err)
		}
	}
	for _, bad := range [][2]string{
		{"mail_server", "smtp://me:pw@a.invalid"}, {"mail_server", "a.invalid:0"}, {"mail_security", "none"},
		{"mail_to", "anna"}, {"mail_from", "a@example.com\nBcc: b@example.com"}, {"morning_mail", "25:00"}, {"morning_mail", "1"},
	} {
		if e.Set(t.Context(), bad[0], bad[1]) == nil {
			t.Errorf("%s took %q", bad[0], bad[1])
		}
	}
}
