package espo_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
)

type values = espotest.Values

const keyField = "cExternalKey"

// contract runs a test as the API user, on every CRM at hand.
func contract(t *testing.T, test func(t *testing.T, crm *espotest.CRM, api *espo.Client)) {
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) {
		test(t, crm, crm.API(crm.PrepareFor(prepare.Request{Bulk: true}), nil))
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func texts(records []crm.Record, attribute string) []string {
	var all []string
	for _, record := range records {
		all = append(all, record.Text(attribute))
	}
	return slices.Sorted(slices.Values(all))
}

// load imports rows, removes the import, and gives its result and failures.
func load(t *testing.T, api *espo.Client, job espo.Import, rows []string) espo.ImportResult {
	t.Helper()
	var err error
	job.AttachmentID, err = api.UploadImport(t.Context(), []byte(strings.Join(rows, "\n")+"\n"))
	check(t, err)
	result, err := api.RunImport(t.Context(), job)
	check(t, err)
	imports, err := api.Imports(t.Context())
	check(t, err)
	same(t, "listed", slices.Contains(imports, espo.ImportRecord{ID: result.ID, AttachmentID: job.AttachmentID}), true)
	check(t, api.DeleteImport(t.Context(), result.ID))
	check(t, api.DeleteImport(t.Context(), result.ID))
	return result
}

func TestTheSchemaForeseesEspo(t *testing.T) {
	contract(t, func(t *testing.T, crm *espotest.CRM, api *espo.Client) {
		schema, err := api.Schema(t.Context())
		check(t, err)
		account, contact := schema.Entities["Account"], schema.Entities["Contact"]
		name := account.Fields["name"]
		for what, holds := range map[string]bool{
			"an API user who may assign and import": schema.API && !schema.Admin && schema.CanAssign && schema.CanImport,
			"settings":                              schema.Settings.Version != "" && slices.Contains(schema.Settings.Currencies, schema.Settings.DefaultCurrency),
			"only practice says that it is":         api.Practice() == !crm.Real,
			"rights on Account":                     account.CanCreate && account.CanRead && account.CanEdit && account.Object && !account.Custom,
			"a prepared entity is versioned":        account.Versioned && contact.Versioned,
			"no entity outside the role":            schema.Entities["Campaign"] == nil,
			"teams are read, not written":           schema.Entities["Team"].CanRead && !schema.Entities["Team"].CanEdit,
			"the name's checks":                     name.Required && name.MaxLength == 249 && name.Pattern == "[^<>=]+",
			"the key's index":                       account.Fields[keyField].Indexed && account.Fields[keyField].NotCopied,
			"a link's target":                       contact.Fields["account"].Target == "Account",
			"options":                               slices.Contains(account.Fields["type"].Options, "Customer") && !account.Fields["type"].CustomOptions,
			"a default":                             account.Fields["cStatus"].HasDefault && !name.HasDefault,
			"a read-only field":                     account.Fields["modifiedAt"].ReadOnly,
			"labels":                                name.Labels[report.English] == "Name" && name.Labels[report.Italian] != "",
		} {
			if !holds {
				t.Errorf("not so: %s", what)
			}
		}
	})
}

func TestARecordIsCreatedReadAndUpdated(t *testing.T) {
	contract(t, func(t *testing.T, crm *espotest.CRM, api *espo.Client) {
		name := crm.Unique("Caffè & Co ")
		crm.Create("Account", values{"name": name})
		id, err := api.Create(t.Context(), "Account", values{"name": name, "billingAddressCity": "Udine", "description": "keep"}.Record())
		check(t, err)
		crm.Own("Account", id)
		before, err := api.Get(t.Context(), "Account", id)
		check(t, err)
		check(t, api.Update(t.Context(), "Account", id, values{"billingAddressCity": nil}.Record(), before.Version()))

		after := crm.Get("Account", id)
		same(t, "record", []string{after.Text("name"), after.Text("billingAddressCity"), after.Text("description")}, []string{name, "", "keep"})
		count, err := api.Count(t.Context(), "Account", espo.Equals("name", name))
		check(t, err)
		same(t, "namesakes", count, 2)

		err = api.Update(t.Context(), "Account", id, values{"description": "late"}.Record(), before.Version())
		same(t, "a stale version", espo.KindOf(err), espo.Modified)
		stamped, err := time.Parse(time.DateTime, after.Text("modifiedAt"))
		if age := api.Clock().Sub(stamped); err != nil || age < -time.Second || age > time.Minute {
			t.Errorf("the clock says %v, the record %v", api.Clock(), stamped)
		}
	})
}

func TestEsposRefusalsHaveTheirKinds(t *testing.T) {
	contract(t, func(t *testing.T, crm *espotest.CRM, api *espo.Client) {
		gone := crm.Create("Account", values{"name": crm.Unique("Gone ")})
		crm.Delete("Account", gone)
		create := func(entity string, v values) error {
			_, err := api.Create(t.Context(), entity, v.Record())
			return err
		}
		get := func(client *espo.Client, id string) error {
			_, err := client.Get(t.Context(), "Account", id)
			return err
		}
		for name, c := range map[string]struct {
			err         error
			kind        espo.Kind
			field, code string
		}{
			"required":      {create("Account", values{"name": " "}), espo.Refused, "name", "espo.refused_required"},
			"pattern":       {create("Account", values{"name": "A <B>"}), espo.Refused, "name", "espo.refused_pattern"},
			"length":        {create("Account", values{"name": "A", keyField: strings.Repeat("x", 151)}), espo.Refused, keyField, "espo.refused_length"},
			"option":        {create("Account", values{"name": "A", "type": "customer"}), espo.Refused, "type", "espo.refused_value"},
			"link":          {create("Contact", values{"lastName": "A", "accountId": gone}), espo.Refused, "account", "espo.refused_link"},
			"no right":      {create("Team", values{"name": "A"}), espo.Forbidden, "", "espo.no_right"},
			"no entity":     {create("Nothing", values{"name": "A"}), espo.Forbidden, "", "espo.no_entity"},
			"read gone":     {get(api, gone), espo.NotFound, "", "espo.not_found"},
			"admin's read":  {get(crm.Client, gone), espo.NotFound, "", "espo.not_found"},
			"read no id":    {get(api, ""), espo.NotFound, "", "espo.not_found"},
			"update gone":   {api.Update(t.Context(), "Account", gone, nil, 0), espo.NotFound, "", "espo.not_found"},
			"unknown where": {api.Each(t.Context(), "Account", espo.Query{}.And(espo.IsNull("cNothing")), nil), espo.Internal, "", "espo.bad_request"},
		} {
			if e, ok := errors.AsType[*espo.Error](c.err); !ok || e.Kind != c.kind || e.Field != c.field || e.Message.Code != c.code {
				t.Errorf("%s: got %#v", name, c.err)
			}
		}
	})
}

func TestCredentialsAreCheckedInEachForm(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) {
		name := crm.Unique("hmac")
		user := crm.Get("User", crm.Create("User", values{"userName": name, "type": "api", "authMethod": "Hmac"}))
		signed := crm.Connect(espo.Config{APIKey: user.Text("apiKey"), Secret: user.Text("secretKey")})
		schema, err := signed.Schema(t.Context())
		check(t, err)
		same(t, "user", schema.UserName, name)
		_, err = signed.Count(t.Context(), "Account", espo.NotNull("name"))
		same(t, "a signed request with a query and no right", report.Explain(err).Code, "espo.no_right")

		_, err = crm.Connect(espo.Config{APIKey: user.Text("apiKey"), Secret: "wrong"}).Schema(t.Context())
		same(t, "a wrong secret", espo.KindOf(err), espo.Unauthorized)
	})
}

func TestFiltersTakeTheirTextLiterally(t *testing.T) {
	contract(t, func(t *testing.T, crm *espotest.CRM, api *espo.Client) {
		id := crm.Unique("f")
		for _, key := range []string{"_a:1", "xa:1", `%\:1`, "%x:1", "&+ #è\":1"} {
			crm.Create("Account", values{"name": id, keyField: id + key})
		}
		crm.Create("Account", values{"name": id})
		for _, c := range []struct {
			filter espo.Filter
			want   []string
		}{
			{espo.StartsWith(keyField, id+"_a"), []string{id + "_a:1"}},
			{espo.StartsWith(keyField, id+`%\`), []string{id + `%\:1`}},
			{espo.OneOf(keyField, id+"&+ #è\":1"), []string{id + "&+ #è\":1"}},
			{espo.Or(espo.IsNull(keyField), espo.And(espo.NotNull(keyField), espo.Equals(keyField, id+"xa:1"))), []string{"", id + "xa:1"}},
			{espo.Equals(keyField, ""), nil},
			{espo.OneOf(keyField), nil},
		} {
			found, err := api.In(t.Context(), "Account", "name", []string{id}, espo.Query{Select: []string{keyField}}.And(c.filter))
			check(t, err)
			same(t, fmt.Sprint(c.filter), texts(found, keyField), c.want)
		}
	})
}

func TestListsGiveEveryMatchOnce(t *testing.T) {
	contract(t, func(t *testing.T, site *espotest.CRM, api *espo.Client) {
		id := site.Unique("list")
		site.OwnKeys("Account", id)
		var rows, keys []string
		for i := range 1001 {
			keys = append(keys, fmt.Sprintf("%s:città/%04d", id, i))
			rows = append(rows, keys[i]+","+id)
		}
		load(t, api, espo.Import{Entity: "Account", Action: espo.ImportCreate, Attributes: []string{keyField, "name"}}, rows)
		query := espo.Query{Select: []string{keyField}}

		// After the first page of 200 the rest is read from both ends, which may overlap, touch or leave a gap.
		for _, n := range []int{200, 201, 400, 450, 600, 601, 1000} {
			var all []crm.Record
			last := query.And(espo.StartsWith(keyField, id+":"), espo.After(keyField, keys[1000-n]))
			check(t, api.Each(t.Context(), "Account", last, func(page []crm.Record) error {
				all = append(all, page...)
				return nil
			}))
			same(t, fmt.Sprint("every page of ", n), texts(all, keyField), keys[1001-n:])
		}

		found, err := api.In(t.Context(), "Account", keyField, slices.Concat(keys, keys, []string{strings.ToUpper(keys[449])}), query)
		check(t, err)
		same(t, "more values than a URL holds", texts(found, keyField), keys)

		found, err = api.In(t.Context(), "Account", "name", []string{id}, query)
		check(t, err)
		same(t, "more matches than a page holds", texts(found, keyField), keys)
	})
}

func TestATextComesWholeThoughEspoCutsItInAList(t *testing.T) {
	contract(t, func(t *testing.T, site *espotest.CRM, api *espo.Client) {
		for _, length := range []int{crm.TextCut - 1, crm.TextCut, crm.TextCut + 5} {
			id := site.Create("Account", values{"name": site.Unique("Long "), "description": strings.Repeat("è", length)})
			var raw struct{ List []crm.Record }
			site.Call(http.MethodGet, "Account?select=description&where[0][type]=equals&where[0][attribute]=id&where[0][value]="+id, nil, &raw)
			listed, err := api.In(t.Context(), "Account", "id", []string{id}, espo.Query{Select: []string{"description"}})
			check(t, err)
			whole, err := api.Get(t.Context(), "Account", id)
			check(t, err)
			same(t, "as Espo lists it", len([]rune(raw.List[0].Text("description"))), min(length, crm.TextCut))
			same(t, "listed", len([]rune(listed[0].Text("description"))), length)
			same(t, "whole", len([]rune(whole.Text("description"))), length)
		}
	})
}

func TestAnImportPassesOverItsFailedRowsAndKeepsOurIDs(t *testing.T) {
	contract(t, func(t *testing.T, crm *espotest.CRM, api *espo.Client) {
		id := crm.Unique("import0")
		crm.Own("Account", id)
		rows := []string{"x,,Udine", id + `,"Bar ""Sport"", snc",Udine`, id + ",Again,Udine"}
		job := espo.Import{Entity: "Account", Action: espo.ImportCreate, Attributes: []string{"id", "name", "billingAddressCity"}}
		same(t, "created", load(t, api, job, rows).Created, 1)
		same(t, "name", crm.Get("Account", id).Text("name"), `Bar "Sport", snc`)

		job.Action, job.UpdateBy = espo.ImportUpdate, []int{0}
		same(t, "updated", load(t, api, job, []string{"nothing,Bar,Roma", id + ",Bar,Roma"}).Updated, 1)
	})
}

func TestAnUploadWithNoImportCanBeRemoved(t *testing.T) {
	contract(t, func(t *testing.T, crm *espotest.CRM, api *espo.Client) {
		attachment, err := api.UploadImport(t.Context(), []byte("a\n"))
		check(t, err)
		check(t, api.DeleteUpload(t.Context(), attachment))
		err = api.Call(t.Context(), http.MethodDelete, "Attachment/"+attachment, nil, nil)
		same(t, "removing it again", espo.KindOf(err), espo.NotFound)
	})
}

func TestAPreparedUserCanLinkAndAssign(t *testing.T) {
	contract(t, func(t *testing.T, crm *espotest.CRM, api *espo.Client) {
		account := crm.Create("Account", values{"name": crm.Unique("Linked ")})
		team, user := crm.AddTeam("Sales"), crm.AddUser("mario", "Mario", "Rossi")
		patch := values{"lastName": "Neri", "accountId": account, "accountsIds": []string{account}, "teamsIds": []string{team}, "assignedUserId": user}
		id, err := api.Create(t.Context(), "Contact", patch.Record())
		check(t, err)
		crm.Own("Contact", id)
		got := crm.Get("Contact", id)
		same(t, "links", append(got.Texts("teamsIds"), got.Text("accountId"), got.Text("assignedUserId")), []string{team, account, user})
	})
}
