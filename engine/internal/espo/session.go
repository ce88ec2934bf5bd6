package espo

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
	_ "time/tzdata" // Windows has no zone database of its own.

	"nesso/engine/internal/crm"
)

const sessionPath = "App/user"

// rights is a role's line for one scope: true or false, or a level for each action.
type rights struct {
	Create, Read, Edit string
}

type sessionAnswer struct {
	User     struct{ ID, UserName, Type string }
	Language string
	ACL      struct {
		// Table is decoded further by rightsOn.
		Table                crm.Record
		FieldTable           map[string]map[string]rights
		AssignmentPermission string
	}
	Settings struct {
		Version, TimeZone, DefaultCurrency, Language    string
		CurrencyList                                    []string
		PhoneNumberInternational, PhoneNumberExtensions bool
		PhoneNumberMaxCount, EmailAddressMaxCount       int
		RecordListMaxSizeLimit                          int64
		MaxSelectTextAttributeLengthForList             json.Number
	}
}

func (a *sessionAnswer) fromEspo() bool { return a.User.ID != "" }

func (a *sessionAnswer) rightsOn(scope string) (r rights, visible bool) {
	if a.ACL.Table.Text(scope) == "true" {
		return rights{Create: "yes", Read: "all", Edit: "all"}, true
	}
	r = lenient[rights](a.ACL.Table[scope])
	return r, r != rights{}
}

func (a *sessionAnswer) session() crm.Session {
	zone, err := time.LoadLocation(a.Settings.TimeZone)
	if err != nil {
		zone = time.UTC
	}
	teams, _ := a.rightsOn("Team")
	users, _ := a.rightsOn("User")
	_, canImport := a.rightsOn("Import")
	return crm.Session{
		UserID: a.User.ID, UserName: a.User.UserName,
		Admin:     a.User.Type == "admin" || a.User.Type == "super-admin",
		API:       a.User.Type == "api",
		CanAssign: a.ACL.AssignmentPermission == "all" && teams.Read == "all" && users.Read == "all",
		CanImport: canImport,
		Settings: crm.Settings{
			Version: a.Settings.Version, Zone: zone, Language: a.Settings.Language,
			DefaultCurrency: a.Settings.DefaultCurrency, Currencies: a.Settings.CurrencyList,
			PhoneInternational: a.Settings.PhoneNumberInternational, PhoneExtensions: a.Settings.PhoneNumberExtensions,
		},
	}
}

// Session says who the client is to Espo. It also learns the page size that this Espo allows, and where it cuts texts.
func (c *Client) Session(ctx context.Context) (crm.Session, error) {
	got, err := c.readSession(ctx)
	if err != nil {
		return crm.Session{}, err
	}
	return got.session(), nil
}

func (c *Client) readSession(ctx context.Context) (*sessionAnswer, error) {
	var got sessionAnswer
	if err := c.do(ctx, request{method: http.MethodGet, path: sessionPath}, &got); err != nil {
		return nil, err
	}
	if limit := got.Settings.RecordListMaxSizeLimit; limit > 0 {
		c.pageSize.Store(min(limit, largestPageSize))
	}
	if cut, err := got.Settings.MaxSelectTextAttributeLengthForList.Int64(); err == nil {
		c.textCut.Store(cut)
	}
	return &got, nil
}
