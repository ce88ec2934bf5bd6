package espo

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/http"

	"nesso/engine/report"
)

// noCredentials is the challenge of Espo itself, which it gives only to a request that brought no credentials.
const noCredentials = `Basic realm=""`

func (c *Client) authenticate(req *http.Request, path string) {
	switch own := c.ownHeader.Load(); {
	case own != nil:
		req.Header.Set("Espo-Authorization", base64.StdEncoding.EncodeToString([]byte(c.config.User+":"+*own)))
	case c.config.APIKey == "":
		req.SetBasicAuth(c.config.User, c.config.Password)
	case c.config.Secret == "":
		req.Header.Set("X-Api-Key", c.config.APIKey)
	default:
		mac := hmac.New(sha256.New, []byte(c.config.Secret))
		mac.Write([]byte(req.Method + " /" + path))
		signed := c.config.APIKey + ":" + hex.EncodeToString(mac.Sum(nil))
		req.Header.Set("X-Hmac-Authorization", base64.StdEncoding.EncodeToString([]byte(signed)))
	}
}

// exchangeLoggedIn goes over to Espo's own header when a web server strips Authorization. That header is not the
// first choice, because each password sent in it opens a session, which may end the person's others. So the
// session's token takes the password's place as soon as there is one.
func (c *Client) exchangeLoggedIn(ctx context.Context, req request) (answer, error) {
	got, err := c.exchange(ctx, req)
	stripped := got.status == http.StatusUnauthorized && got.header.Get("WWW-Authenticate") == noCredentials
	if stripped && c.config.APIKey == "" && c.ownHeader.CompareAndSwap(nil, &c.config.Password) {
		got, err = c.exchange(ctx, req)
	}
	var session struct{ Token string }
	if c.ownHeader.Load() != nil && req.path == sessionPath && json.Unmarshal(got.body, &session) == nil && session.Token != "" {
		c.ownHeader.Store(&session.Token)
	}
	return got, err
}

// whyUnauthorized tells who has refused a request, and for what.
func (c *Client) whyUnauthorized(got answer, said complaint) report.Message {
	switch challenge := got.header.Get("WWW-Authenticate"); {
	case challenge == noCredentials:
		return report.Say("espo.headers_stripped").With("url", c.URL())
	case challenge != "":
		return report.Say("espo.server_password").With("url", c.URL())
	case said.reason == "second-step-required":
		return report.Say("espo.two_factor").With("user", c.config.User)
	case c.config.APIKey == "":
		return errWrongPassword.With("user", c.config.User)
	}
	return report.Say("espo.wrong_key")
}

var errWrongPassword = report.Say("espo.wrong_password")

// takesNoPassword asks, as the login page does, whether people sign in elsewhere and only there.
func (c *Client) takesNoPassword(ctx context.Context) bool {
	var settings struct {
		LoginData struct {
			Method   string
			Fallback bool
		}
	}
	got, err := c.exchange(ctx, request{method: http.MethodGet, path: "Settings", anonymous: true})
	return err == nil && json.Unmarshal(got.body, &settings) == nil && settings.LoginData.Method != "" && !settings.LoginData.Fallback
}
