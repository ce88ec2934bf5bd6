package lookup_test

import (
	"fmt"
	"strings"
	"testing"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/lookup"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/prepare"
)

// Holders never reads every record, so it stands for a run on an Espo with many.
func TestAVATNumberIsFoundWhereverItsSpacesAre(t *testing.T) {
	for name, others := range map[string]int{"few have spaces": 0, "many have": 410} {
		t.Run(name, func(t *testing.T) {
			site := espotest.Start(t)
			api := site.API(site.PrepareFor(prepare.Request{Bulk: true}), nil)
			schema, err := api.Schema(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if others > 0 {
				importSpaced(t, site, others)
			}
			var values, ids []string
			for _, form := range []string{"%s %s", "IT %s.%s", "it%s-%s", "%s\u00a0%s", "%s\t%s", "%s\u200b%s"} {
				vat := site.VAT()
				values = append(values, vat)
				ids = append(ids, site.Create("Account", espotest.Values{"name": "Spaced", "cVatNumber": fmt.Sprintf(form, vat[:4], vat[4:])}))
			}
			reader := lookup.Reader{Espo: api, Schema: schema, Entity: schema.Entities["Account"]}
			holders, err := reader.Holders(t.Context(), "cVatNumber", values)
			if err != nil {
				t.Fatal(err)
			}
			for i, value := range values {
				if found := holders[plan.ClaimOf("cVatNumber", value)]; len(found) != 1 || found[0].ID != ids[i] {
					t.Errorf("form %d is held by %v", i, found)
				}
			}
		})
	}
}

func importSpaced(t *testing.T, site *espotest.CRM, n int) {
	t.Helper()
	var rows strings.Builder
	batch := site.Unique("")[:8]
	for i := range n {
		id := fmt.Sprintf("%s%09d", batch, i)
		site.Own("Account", id)
		fmt.Fprintf(&rows, "%s,Other,IT %s\n", id, site.VAT())
	}
	file, err := site.Client.UploadImport(t.Context(), []byte(rows.String()))
	if err != nil {
		t.Fatal(err)
	}
	job := espo.Import{Entity: "Account", AttachmentID: file, Action: espo.ImportCreate, Attributes: []string{"id", "name", "cVatNumber"}}
	if result, err := site.Client.RunImport(t.Context(), job); err != nil || result.Created != n {
		t.Fatalf("%+v, %v", result, err)
	}
}
