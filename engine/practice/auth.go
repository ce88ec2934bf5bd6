package practice

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
)

const (
	maxFailedLogins = 10
	lockOutPeriod   = time.Minute

	// passwordHash is no attribute, so no answer can show it.
	passwordHash = "passwordHash"
)

// errNoCredentials is the one refusal that has a browser ask for a password.
var errNoCredentials = refuse.Bare(http.StatusUnauthorized)

func (k *call) authenticate() error {
	user, tried := k.identify()
	if !tried {
		return errNoCredentials
	}
	address, _, _ := net.SplitHostPort(k.RemoteAddr)
	failures := slices.DeleteFunc(k.failedLogins[address], func(at time.Time) bool { return k.at.Sub(at) >= lockOutPeriod })
	k.failedLogins[address] = failures
	switch {
	case len(failures) > maxFailedLogins:
		return refuse.Bare(http.StatusForbidden)
	case !user.Is("isActive"):
		k.failedLogins[address] = append(failures, k.at)
		return refuse.Bare(http.StatusUnauthorized)
	}
	k.user, k.rights = user, k.rightsOf(user)
	if k.Settings.Is("maintenanceMode") && !k.rights.admin {
		return refuse.With(http.StatusServiceUnavailable, "Application is in maintenance mode.").
			Saying(map[string]string{"message": "The application currently is in maintenance mode."})
	}
	return nil
}

// identify gives nil for wrong credentials, and says whether the request had any.
func (k *call) identify() (user table.Record, tried bool) {
	users := k.table("User")
	if header := k.Header.Get("X-Hmac-Authorization"); header != "" {
		key, signature := splitCredentials(header)
		user = users.First("apiKey", key)
		digest := sign(user.Text("secretKey"), k.Method+" /"+k.path)
		signed := hmac.Equal([]byte(signature), digest) || hmac.Equal([]byte(signature), hex.AppendEncode(nil, digest))
		return userIf(user, signed && user.Text("authMethod") == "Hmac"), true
	}
	if key := k.Header.Get("X-Api-Key"); key != "" {
		user = users.First("apiKey", key)
		return userIf(user, user.Text("authMethod") == "ApiKey"), true
	}
	name, password, tried := k.BasicAuth()
	if header := k.Header.Get("Espo-Authorization"); header != "" {
		name, password = splitCredentials(header)
		tried = true
	}
	user = users.First("userName", name)
	known := hmac.Equal([]byte(user.Text(passwordHash)), []byte(hashPassword(user.ID(), password)))
	return userIf(user, known && user.Text("type") != "api"), tried
}

func userIf(user table.Record, proven bool) table.Record {
	if !proven {
		return nil
	}
	return user
}

func splitCredentials(header string) (name, secret string) {
	plain, _ := base64.StdEncoding.DecodeString(header) // what does not decode matches nobody
	name, secret, _ = strings.Cut(string(plain), ":")
	return name, secret
}

func sign(secret, text string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// hashPassword only keeps passwords out of the saved file. It is quick because it runs at every request.
func hashPassword(userID, password string) string { return hex.EncodeToString(sign(userID, password)) }

// prepareUser does for a user what Espo does before saving one: unique name, password, keys.
func (k *call) prepareUser(e *schema.Entity, user table.Record) error {
	if other := k.table(e.Name).First("userName", user.Text("userName")); other != nil && other.ID() != user.ID() {
		return refuse.Conflict("userNameExists")
	}
	if password := user.Text("password"); password != "" {
		user[passwordHash] = hashPassword(user.ID(), password)
	}
	delete(user, "password")
	if user.Text("type") != "api" {
		return nil
	}
	user["lastName"] = user["userName"]
	if user["apiKey"] == nil {
		user["apiKey"] = randomHex(16)
	}
	if user["secretKey"] == nil && user.Text("authMethod") == "Hmac" {
		user["secretKey"] = randomHex(16)
	}
	return nil
}
