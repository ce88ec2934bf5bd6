package prepare

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

const (
	roleName = "Nesso"
	userName = "nesso"
)

func (w *Work) planAccess(ctx context.Context, needed rights) error {
	user, err := w.findUser(ctx)
	if err != nil {
		return err
	}
	role, err := w.findRole(ctx, user, needed)
	if err != nil {
		return err
	}
	w.userID, w.roleID = user.ID(), role.ID()

	_, gained := needed.widen(role)
	switch {
	case role == nil:
		scopes := strings.Join(slices.Sorted(maps.Keys(needed)), ", ")
		w.add(report.Say("prepare.add_role").With("role", roleName).With("entities", scopes),
			func(ctx context.Context) error { return w.createRole(ctx, needed) })
	case len(gained) > 0:
		w.add(report.Say("prepare.widen_role").With("role", roleName).With("entities", strings.Join(gained, ", ")),
			func(ctx context.Context) error { return w.widenRole(ctx, needed) })
	}
	switch {
	case user == nil:
		w.add(report.Say("prepare.add_user").With("user", userName).With("role", roleName), w.createUser)
	case !slices.Contains(user.Texts("rolesIds"), w.roleID):
		w.add(report.Say("prepare.give_role").With("user", userName).With("role", roleName), w.giveRole)
	}
	return nil
}

// named reads the whole of each record whose attribute has that value.
func (w *Work) named(ctx context.Context, entity, attribute, value string) ([]crm.Record, error) {
	records, err := w.admin.In(ctx, entity, attribute, []string{value}, espo.Query{Select: []string{attribute}})
	for i := 0; i < len(records) && err == nil; i++ {
		records[i], err = w.admin.Get(ctx, entity, records[i].ID())
	}
	return records, err
}

func (w *Work) findUser(ctx context.Context) (crm.Record, error) {
	users, err := w.named(ctx, "User", "userName", userName)
	switch {
	case err != nil || len(users) == 0:
		return nil, err
	case users[0].Text("type") != "api":
		return nil, report.Say("prepare.user_taken").With("user", userName)
	case users[0].Text("isActive") == "false":
		// Someone turned it off, perhaps to keep Nesso out. That is theirs to reverse.
		return nil, report.Say("prepare.user_inactive").With("user", userName)
	}
	return users[0], nil
}

// findRole takes a role that the API user does not hold only if it is just what prepare would create.
// Another of that name may be held by people, who must not gain Nesso's rights.
func (w *Work) findRole(ctx context.Context, user crm.Record, needed rights) (crm.Record, error) {
	roles, err := w.named(ctx, "Role", "name", roleName)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(roles, func(role crm.Record) bool { return slices.Contains(user.Texts("rolesIds"), role.ID()) })
	if at < 0 {
		at = slices.IndexFunc(roles, needed.grantedExactlyBy)
	}
	if at < 0 {
		return nil, nil
	}
	return roles[at], nil
}

func (w *Work) createRole(ctx context.Context, needed rights) (err error) {
	role, _ := needed.widen(nil)
	role.Set("name", roleName)
	w.roleID, err = w.admin.Create(ctx, "Role", role)
	return err
}

func (w *Work) widenRole(ctx context.Context, needed rights) error {
	role, err := w.admin.Get(ctx, "Role", w.roleID)
	if err != nil {
		return err
	}
	patch, _ := needed.widen(role)
	return w.admin.Update(ctx, "Role", w.roleID, patch, 0)
}

func (w *Work) createUser(ctx context.Context) (err error) {
	user := crm.Record{}
	user.Set("userName", userName)
	user.Set("type", "api")
	user.Set("authMethod", "ApiKey")
	user.Set("isActive", true)
	user.Set("rolesIds", []string{w.roleID})
	if w.userID, err = w.admin.Create(ctx, "User", user); err != nil {
		return err
	}
	// Espo gives a user the labels of its own language and of the default one. With the other of Nesso's
	// two as its own, both can be shown and read. Nesso works without, so a failure is let pass.
	language := "it_IT"
	if w.settings.Language == language {
		language = "en_US"
	}
	_ = w.admin.Call(ctx, http.MethodPut, "Preferences/"+w.userID, map[string]string{"language": language}, nil)
	return nil
}

func (w *Work) giveRole(ctx context.Context) error {
	user, err := w.admin.Get(ctx, "User", w.userID)
	if err != nil {
		return err
	}
	patch := crm.Record{}
	patch.Set("rolesIds", append(user.Texts("rolesIds"), w.roleID))
	return w.admin.Update(ctx, "User", w.userID, patch, 0)
}

func (w *Work) credentials(ctx context.Context) (Credentials, error) {
	user, err := w.admin.Get(ctx, "User", w.userID)
	if err != nil {
		return Credentials{}, err
	}
	credentials := Credentials{APIKey: user.Text("apiKey")}
	hmac := user.Text("authMethod") == "Hmac"
	if hmac {
		credentials.Secret = user.Text("secretKey")
	}
	if credentials.APIKey == "" || hmac && credentials.Secret == "" {
		return Credentials{}, report.Say("prepare.no_key").With("user", userName)
	}
	return credentials, nil
}
