package prepare_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
)

type values = espotest.Values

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

// planned gives the codes of the steps that a request would take.
func planned(t *testing.T, crm *espotest.CRM, request prepare.Request) (codes []string) {
	t.Helper()
	work, err := prepare.Plan(t.Context(), crm.Client, request)
	check(t, err)
	for _, step := range work.Steps() {
		codes = append(codes, step.Code)
	}
	return codes
}

func refused(t *testing.T, admin *espo.Client, request prepare.Request, code string) {
	t.Helper()
	if _, err := prepare.Plan(t.Context(), admin, request); !errors.Is(err, report.Say(code)) {
		t.Errorf("%v: got %v, want %s", request.Entities, err, code)
	}
}

// newEntity is one that nobody has prepared, even on a shared Espo.
func newEntity(t *testing.T, crm *espotest.CRM) (string, prepare.Request) {
	entity := crm.AddEntity(crm.Unique("Test"))
	return entity, prepare.Request{Entities: []string{entity}}
}

func setScript(crm *espotest.CRM, entity string, scripts values) {
	crm.Call(http.MethodPost, "EntityManager/action/formula", values{"scope": entity, "data": scripts}, nil)
}

func scriptsOf(site *espotest.CRM, entity string) (scripts crm.Record) {
	site.Call(http.MethodGet, "Metadata/action/get?key=formula."+entity, nil, &scripts)
	return scripts
}

func TestPreparingAgainFindsTheSameKeyAndWritesNothing(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) {
		first := crm.Prepare()
		var transport espotest.Transport
		admin := crm.Connect(espo.Config{User: crm.Admin, Password: crm.Password, Transport: &transport})
		work, err := prepare.Plan(t.Context(), admin, prepare.Request{Language: report.Italian})
		check(t, err)
		second, err := work.Apply(t.Context(), nil)
		check(t, err)
		same(t, "credentials", second, first)
		same(t, "steps and writes", []int{len(work.Steps()), transport.Writes()}, []int{0, 0})
	})
}

func TestAnEntityGetsOnlyTheFieldsThatFitIt(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, site *espotest.CRM) {
		product := site.AddEntity("Product")
		schema, err := site.API(site.Prepare("Account", "Lead", product), nil).Schema(t.Context())
		check(t, err)
		for name, want := range map[string][]string{
			"Account": {"cExternalKey", "cNessoOrigin", "cVatNumber", "cFiscalCode", "cStatus"},
			"Lead":    {"cExternalKey", "cNessoOrigin", "cVatNumber", "cFiscalCode"},
			product:   {"externalKey", "nessoOrigin", "status"},
		} {
			var got []string
			for _, own := range []string{crm.KeyField, crm.BadgeField, crm.VATField, crm.FiscalCodeField, crm.StatusField} {
				if entity := schema.Entities[name]; entity.Fields[entity.Own(own)] != nil {
					got = append(got, entity.Own(own))
				}
			}
			same(t, name, got, want)
		}
		same(t, "VAT index", schema.Entities["Account"].Fields["cVatNumber"].Indexed, true)
	})
}

func TestTheBadgeNamesAPersonAndNotTheAPIUser(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, crm *espotest.CRM) {
		entity, request := newEntity(t, crm)
		request.Language, request.NoStatus = report.Italian, true
		api := crm.API(crm.PrepareFor(request), nil)
		id, err := api.Create(t.Context(), entity, values{"name": "A", "nessoOrigin": "from the ERP"}.Record())
		check(t, err)
		same(t, "after the API user's save", crm.Get(entity, id).Text("nessoOrigin"), "from the ERP")

		crm.Edit(entity, id, values{"name": "B"})
		record := crm.Get(entity, id)
		if badge := record.Text("nessoOrigin"); !regexp.MustCompile(`^ultima modifica di \S.*, \d\d/\d\d/\d{4} \d\d:\d\d$`).MatchString(badge) {
			t.Errorf("after a person's save: %q", badge)
		}
		same(t, "has the declined status", record.Has("status"), false)
	})
}

func TestWhatIsThereIsKept(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, site *espotest.CRM) {
		entity, request := newEntity(t, site)
		site.AddField(entity, crm.KeyField, values{"type": "varchar", "maxLength": 200})
		const panel = `{"customLabel":"Ours","rows":[[false,{"name":"externalKey"}],[{"name":"name"}]],"style":"danger"}`
		site.Call(http.MethodPut, entity+"/layout/detail", json.RawMessage("["+panel+"]"), nil)
		setScript(site, entity, values{"beforeSaveCustomScript": "description = 'old'"})

		work, err := prepare.Plan(t.Context(), site.Client, request)
		check(t, err)
		// The script is changed while the plan waits for a yes.
		const script = "description = 'theirs' // with no semicolon"
		setScript(site, entity, values{"beforeSaveCustomScript": script, "beforeSaveApiScript": "$a = 1;"})
		credentials, err := work.Apply(t.Context(), nil)
		check(t, err)

		scripts := scriptsOf(site, entity)
		if !strings.HasPrefix(scripts.Text("beforeSaveCustomScript"), script+"\n") || scripts.Text("beforeSaveApiScript") != "$a = 1;" {
			t.Errorf("scripts: %s", scripts)
		}
		if saved := site.Get(entity, site.Create(entity, values{"name": "A"})); !strings.HasPrefix(saved.Text("nessoOrigin"), "last edited by") ||
			site.Real && saved.Text("description") != "theirs" {
			t.Errorf("one of the scripts did not run: %s", saved)
		}
		var got, want any
		site.Call(http.MethodGet, entity+"/layout/detail", nil, &got)
		check(t, json.Unmarshal([]byte("["+panel+`,{"customLabel":"Nesso","rows":[[{"name":"nessoOrigin","readOnly":true},{"name":"status"}]]}]`), &want))
		same(t, "layout", got, want)

		schema, err := site.API(credentials, nil).Schema(t.Context())
		check(t, err)
		if key := schema.Entities[entity].Fields[crm.KeyField]; key.MaxLength != 200 || !key.Indexed || !key.NotCopied {
			t.Errorf("key field: %+v", key)
		}
		same(t, "left to do", planned(t, site, request), nil)
	})
}

func TestWhatStandsInTheWayIsNamedBeforeAnyChange(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, site *espotest.CRM) {
		for entity, code := range map[string]string{
			"User": "prepare.off_limits", "Team": "prepare.off_limits", "Role": "prepare.off_limits", "PortalRole": "prepare.off_limits",
			"account": "prepare.misspelt_entity", "Nothing": "prepare.unknown_entity",
		} {
			refused(t, site.Client, prepare.Request{Entities: []string{"Account", entity}}, code)
		}
		refused(t, site.API(site.Prepare(), nil), prepare.Request{}, "prepare.not_admin")

		entity, request := newEntity(t, site)
		setScript(site, entity, values{"beforeSaveCustomScript": "if (name == 'a' {"})
		refused(t, site.Client, request, "prepare.broken_script")
		// Each of these is met before the one above it.
		site.AddField(entity, crm.StatusField, values{"type": "date"})
		refused(t, site.Client, request, "prepare.wrong_status")
		site.AddField(entity, crm.BadgeField, values{"type": "int"})
		refused(t, site.Client, request, "prepare.wrong_type")
		site.AddField(entity, crm.KeyField, values{"type": "varchar", "maxLength": 100})
		refused(t, site.Client, request, "prepare.too_short")
	})
}

func TestTheRoleWidensAndKeepsWhatItHas(t *testing.T) {
	espotest.EachVersion(t, func(t *testing.T, site *espotest.CRM) {
		credentials := site.Prepare("Contact")
		schema, err := site.API(credentials, nil).Schema(t.Context())
		check(t, err)
		if account := schema.Entities["Account"]; !account.CanRead || account.CanEdit || schema.CanImport || !schema.CanAssign {
			t.Errorf("rights for contacts alone: %+v", schema.Session)
		}
		role := site.FindOne("Role", "name", "Nesso")
		var data map[string]map[string]string
		check(t, json.Unmarshal(role["data"], &data))
		data["Account"]["delete"], data["Lead"] = "own", map[string]string{"read": "team"}
		site.Edit("Role", role.ID(), values{"data": data})

		same(t, "credentials", site.PrepareFor(prepare.Request{Entities: []string{"Account"}, Bulk: true}), credentials)
		var got crm.Record
		check(t, json.Unmarshal(site.Get("Role", role.ID())["data"], &got))
		data["Account"]["create"], data["Account"]["edit"] = "yes", "all"
		for scope, want := range data {
			var levels map[string]string
			check(t, json.Unmarshal(got[scope], &levels))
			same(t, scope, levels, want)
		}
		same(t, "Import", got.Text("Import"), "true")
	}, espotest.PracticeOnly())
}

func TestPeoplesRoleAndUserOfTheSameNameAreLeftAlone(t *testing.T) {
	crm := espotest.Start(t, espotest.PracticeOnly())
	theirs := crm.Create("Role", values{"name": "Nesso", "data": values{"Account": values{"read": "own"}}})
	before := crm.Get("Role", theirs)
	person := crm.AddUser("nesso", "Anna", "Nesso")
	refused(t, crm.Client, prepare.Request{}, "prepare.user_taken")

	crm.Delete("User", person)
	crm.Prepare()
	user := crm.FindOne("User", "userName", "nesso")
	same(t, "their role", crm.Get("Role", theirs), before)
	same(t, "the API user holds it", slices.Contains(user.Texts("rolesIds"), theirs), false)

	crm.Edit("User", user.ID(), values{"rolesIds": []string{theirs}, "isActive": false})
	refused(t, crm.Client, prepare.Request{}, "prepare.user_inactive")
}

func TestAnInterruptedPrepareIsFinishedByTheNext(t *testing.T) {
	request := prepare.Request{Entities: []string{"Account"}}
	for cut := 0; ; cut++ {
		crm := espotest.Start(t, espotest.PracticeOnly())
		var transport espotest.Transport
		work, err := prepare.Plan(t.Context(), crm.Connect(espo.Config{User: crm.Admin, Password: crm.Password, Transport: &transport}), request)
		check(t, err)
		transport.Reset()
		transport.FailOnce(espotest.Request.Writes, cut, espotest.CutAfter)
		if _, err = work.Apply(t.Context(), nil); err == nil {
			same(t, "every step was cut once", cut >= len(work.Steps()), true)
			return
		}
		_, err = crm.API(crm.PrepareFor(request), nil).Create(t.Context(), "Account", values{"name": "A"}.Record())
		check(t, err)
		same(t, "left to do", planned(t, crm, request), nil)
		same(t, "roles", len(crm.Find("Role", "name", "Nesso")), 1)
		same(t, "blocks", strings.Count(scriptsOf(crm, "Account").Text("beforeSaveCustomScript"), "nesso:begin"), 1)
	}
}

func TestAnIndexThatEspoDropsIsReported(t *testing.T) {
	crm := espotest.Start(t, espotest.PracticeOnly())
	var transport espotest.Transport
	transport.FailOnce(func(r espotest.Request) bool { return r.About("Admin") }, 0, espotest.After(espotest.Answer(200, `{"type":"varchar"}`)))
	work, err := prepare.Plan(t.Context(), crm.Connect(espo.Config{User: crm.Admin, Password: crm.Password, Transport: &transport}), prepare.Request{})
	check(t, err)
	var heard []string
	_, err = work.Apply(t.Context(), func(m report.Message) { heard = append(heard, m.Code) })
	check(t, err)
	same(t, "first heard", heard[:3], []string{"prepare.add_field", "prepare.index_dropped", "prepare.still_copied"})
	same(t, "all heard", len(heard), len(work.Steps())+2)
}
