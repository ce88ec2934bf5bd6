package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func TestAQuestionWithNoTerminalTakesALineOrAsksForYes(t *testing.T) {
	o := emptyOffice(t)
	o.write("nesso.yaml", "version: 1\nconnections: [{id: erp, kind: folder, path: in}]")
	saved := func() bool { return strings.Contains(o.nesso("config", "export").stdout, "erp") }
	o.nesso("config", "import", "nesso.yaml").exits(exitUsage).says("Connection erp", "--yes")
	o.typing("\n", "config", "import", "nesso.yaml").exits(exitFailed)
	o.equal(false, saved())
	o.typing("Sì\r\n", "config", "import", "nesso.yaml").exits(exitDone).says("nesso espo prepare")
	o.equal(true, saved())
}

func TestYesAloneDoesNotChangeAnIdentity(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;Alba;;;")
	o.nesso("run", o.id).exits(exitDone)
	o.write("nesso.yaml", strings.Replace(o.read("nesso.yaml"), "identity: code", "identity: vat", 1))
	o.nesso("config", "import", "nesso.yaml", "--yes").exits(exitFailed).says("--rekey")
	o.nesso("config", "export").says("identity: code")
	o.nesso("config", "import", "nesso.yaml", "--yes", "--rekey").exits(exitDone)
	o.nesso("config", "export").says("identity: vat")
}

func TestAFieldThatEspoLacksWarnsAtImportAndFailsTheCheck(t *testing.T) {
	o := readyOffice(t)
	o.nesso("config", "check").exits(exitDone)
	o.write("nesso.yaml", strings.Replace(o.read("nesso.yaml"), "billingAddressCity", "town", 1))
	o.nesso("config", "check", "nesso.yaml").exits(exitFailed).says("town")
	o.nesso("config", "import", "nesso.yaml", "--yes").exits(exitDone).says("Warning: ", "town")
	o.equal("error", decode[printedRun](o.nesso("config", "check", "--json").exits(exitFailed)).Status)
}

func TestAnExportAndAMappingSheetComeBackTheSame(t *testing.T) {
	o := readyOffice(t)
	exported := o.nesso("config", "export").stdout
	o.typing(exported, "config", "import", "-", "--yes", "--home", "other").exits(exitDone)
	o.equal(exported, o.nesso("config", "export", "--home", "other").stdout)
	o.equal(false, strings.Contains(o.nesso("config", "export", "--no-addresses").stdout, "path:"))

	o.nesso("mapping", "export", o.id, "--out", "sheet.csv").exits(exitDone)
	o.write("sheet.csv", strings.Replace(o.read("sheet.csv"), "billingAddressCity", "shippingAddressCity", 1))
	o.nesso("mapping", "import", o.id, "sheet.csv", "--yes").exits(exitDone)
	o.equal(strings.Replace(exported, "billingAddressCity", "shippingAddressCity", 1), o.nesso("config", "export").stdout)

	o.write("sheet.csv", "column;field;type;total;when_absent\ncell;phoneNumber;Mobile;;\ndue;cDue;;sum;0\n")
	o.nesso("mapping", "import", o.id, "sheet.csv").exits(exitUsage).says("phoneNumber:Mobile", "sum of the code’s rows; 0 once")
}

func TestAProposalWithNoEspoRunsAsItIsPrinted(t *testing.T) {
	o := emptyOffice(t)
	const file = "Clienti_20260114.csv"
	content := "Cod. Cliente;Rag. Sociale;Località;Fido\nC1;Alba Srl;Udine;\"1000\nplan: x\"\nC2;Ferri Spa;Gorizia;\n"
	o.write(file, content)
	proposal := o.nesso("init", file).exits(exitDone).says("No EspoCRM is connected", "pattern: Clienti_*.csv",
		"identity: Cod. Cliente", "field: billingAddressCity", "holds “1000↵plan: x”", "# close:")
	o.typing(strings.Replace(proposal.stdout, "kind: folder", "kind: folder\n    settle_seconds: 0", 1), "config", "import", "-", "--yes", "--practice").exits(exitDone)
	o.nesso("preview", "clienti", "--practice").exits(exitDone).says("2 new", "nesso run clienti --practice")

	o.nesso("init", file, "--entity", "contact", "--identity", "fido", "--id", "people").exits(exitDone).says("entity: Contact", "identity: Fido", "id: people")
	o.nesso("init", file, "--identity", "codice").exits(exitFailed).says("no column “codice”")
	o.nesso("init", file, "--out", "./"+file).exits(exitUsage)
	o.equal(content, o.read(file))
}

func TestAProposalSaysWhatItCouldNotTell(t *testing.T) {
	o := emptyOffice(t)
	o.write("export.csv", "alfa;beta\n1;2\n")
	o.nesso("init", "export.csv").exits(exitDone).says(`# The columns do not say which entity`, `{column: beta, field: ""}`)
}

func TestANewWebhookIsTriedOnAnExample(t *testing.T) {
	o := emptyOffice(t)
	o.write("nesso.yaml", strings.Replace(fmt.Sprintf(configuration, "shop"), "kind: folder, path: in, settle_seconds: 0", "kind: webhook", 1))
	o.nesso("config", "import", "nesso.yaml", "--yes", "--practice").exits(exitDone).says("nesso dry-run shop --example FILE")
	o.typing(`{"code": "C1", "name": "Alba"}`, "dry-run", "shop", "--example", "-", "--practice").exits(exitDone).says("1 new")
}

func TestWhatIsUnsetIsSaidToBe(t *testing.T) {
	o := emptyOffice(t)
	o.nesso("set", "language", "").exits(exitDone).says("language is no longer set")
	o.nesso("set", "keep_days", "").exits(exitDone).says("keep_days is now 90")
	o.nesso("set", "alert_url", "").exits(exitDone).says("alert_url now has no secret")
}

func TestInitSaysHowToReadADatabase(t *testing.T) {
	o := emptyOffice(t)
	o.nesso("backup", "erp.sqlite").exits(exitDone)
	o.failsInOneLine("driver: sqlite", "init", "erp.sqlite")
}

func TestThePracticeCRMIsLabelledInTheChosenLanguage(t *testing.T) {
	o := emptyOffice(t)
	o.nesso("fields", "Account", "--practice", "--lang", "it").exits(exitDone).says("Partita IVA")
}

func TestThePlanLeadsFromPreviewToTurningOn(t *testing.T) {
	o := readyOffice(t)
	o.nesso("plan", "set", o.id).exits(exitDone).says("nesso preview " + o.id)
	o.nesso("plan", "confirm", o.id).exits(exitFailed)
	o.nesso("preview", o.id).exits(exitDone)
	o.nesso("plan", "confirm", o.id).exits(exitDone).says("nesso resume " + o.id)
	o.nesso("resume", o.id).exits(exitDone)
	o.equal(true, decode[struct{ Plan []report.PlanStep }](o.nesso("plan", "show", "--json")).Plan[0].On)
}

func TestHelpFollowsTheSavedLanguageAndCreatesNoFolder(t *testing.T) {
	o := emptyOffice(t)
	o.nesso("--help").exits(exitDone).says("5  held by the global switch")
	o.nesso("--version").exits(exitDone).says("nesso dev")
	_, err := os.Stat("home")
	o.equal(true, os.IsNotExist(err))
	o.nesso("set", "language", "it").exits(exitDone)
	o.nesso("--lang=", "help", "run").exits(exitDone).says("Codice di uscita")
}

func TestTheDemoIsRepeatableAndLeavesNothing(t *testing.T) {
	o := emptyOffice(t)
	scratch := t.TempDir()
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, scratch)
	}
	said := o.nesso("demo", "--practice").exits(exitDone).says("not EspoCRM", "1 close waiting for a yes", "have changed places", "the end of the demo")
	o.equal(false, strings.Contains(said.stdout, "cVatNumber"))
	played := decode[struct{ Steps []demoStepJSON }](o.nesso("demo", "--json").exits(exitDone)).Steps
	o.equal(report.FileRejected, played[len(played)-1].Result.Status)
	left, err := os.ReadDir(scratch)
	o.must(err)
	o.equal([]int{0, 0}, []int{len(left), len(decode[view.StatusJSON](o.nesso("status", "--json")).Integrations)})
}

// background starts a command that goes on until stop is called. What it prints must be read.
func (o *office) background(args ...string) (output *bufio.Reader, stop func() exitStatus) {
	ctx, cancel := context.WithCancel(o.Context())
	reader, writer := io.Pipe()
	ended := make(chan exitStatus, 1)
	go func() {
		ended <- exitStatus(Run(ctx, args, Surroundings{Stdin: strings.NewReader(""), Stdout: writer, Stderr: writer}))
		writer.Close()
	}()
	return bufio.NewReader(reader), func() exitStatus {
		cancel()
		return <-ended
	}
}

func TestThePracticeCRMIsServedUntilStopped(t *testing.T) {
	o := emptyOffice(t)
	output, stop := o.background("practice", "--listen", "127.0.0.1:0", "--json")
	var served struct{ URL string }
	o.must(json.NewDecoder(output).Decode(&served))
	t.Setenv(adminPasswordVariable, "admin")
	o.nesso("espo", "prepare", "--url", served.URL, "--admin", "admin", "--entity", "Account", "--no-status", "--yes").exits(exitDone).says("not EspoCRM")
	fields := o.nesso("fields", "account").exits(exitDone).says("cVatNumber")
	o.equal(false, strings.Contains(fields.stdout, "cStatus"))
	o.equal(exitDone, stop())
}
