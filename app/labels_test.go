package app_test

import (
	"os"
	"strings"
	"testing"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestNessosOwnFieldsReadInEitherLanguageWithOrWithoutEspo(t *testing.T) {
	for _, connected := range []bool{true, false} {
		a := openHandedOver(t, connected)
		for lang, want := range map[report.Language]string{
			report.English: "External key, Last update, VAT number, Status, Active, Closed, Closed",
			report.Italian: "Chiave esterna, Ultimo aggiornamento, Partita IVA, Stato, Attivo, Chiuso, Closed",
		} {
			l := a.Labels(t.Context(), "accounts", lang, app.LabelWait)
			got := strings.Join([]string{
				l.Of("cExternalKey"), l.Of("cNessoOrigin"), l.Of("cVatNumber"), l.Of("cStatus"),
				l.Value("cStatus", "Active"), l.Value("cStatus", "Closed"), l.Value("name", "Closed"),
			}, ", ")
			if got != want {
				t.Errorf("connected %v: got %q, want %q", connected, got, want)
			}
		}
	}
}

func TestAnAdministratorsWordsForNessosFieldsStay(t *testing.T) {
	got := report.Field{
		Name: "cStatus", Label: "Rapporto", Options: []string{"Active", "Closed"},
		OptionLabels: map[string]string{"Active": "Active", "Closed": "Cessato"},
	}.In(report.Italian)
	if said := got.Label + " " + got.OptionLabel("Active") + " " + got.OptionLabel("Closed"); said != "Rapporto Attivo Cessato" {
		t.Errorf("got %q", said)
	}
}

func TestAnExportedCloseReadsInTheWindowsLanguage(t *testing.T) {
	a := openHandedOver(t, true)
	config, err := a.Engine.Config(t.Context())
	must(t, err)
	config.Integrations[0].Close = &rule.Close{Field: "cStatus", Closed: "Closed", Open: "Active"}
	must(t, a.Engine.Save(t.Context(), config, false))
	const kept = "code;<script>;=1+1;note\n2;Bora;;\n"
	must(t, os.WriteFile("erp-out/clienti.csv", []byte(kept+"1;Alba;;\n"), 0o600))
	result, err := a.Engine.Run(t.Context(), "accounts", engine.RunOptions{})
	must(t, err)
	must(t, result.Close())
	must(t, os.WriteFile("erp-out/clienti.csv", []byte(kept), 0o600))
	result, err = a.Engine.Preview(t.Context(), "accounts", engine.RunOptions{})
	must(t, err)
	defer result.Close()

	var exported strings.Builder
	must(t, app.ExportChanges(&exported, result, report.Filter{}, report.Italian, a.Labels(t.Context(), "accounts", report.Italian, app.LabelWait)))
	if !strings.Contains(exported.String(), ";Stato;Attivo;Chiuso;") {
		t.Errorf("the export reads:\n%s", exported.String())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
