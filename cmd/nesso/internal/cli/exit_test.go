package cli

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestTheGlobalSwitchHoldsEveryKindOfWrite(t *testing.T) {
	o, typedID, _ := referenceNight(t)
	o.nesso("run", o.id).exits(exitRejectedRows)
	o.nesso("closes", "list", o.id).exits(exitDone)
	o.drop("C050;Held;;;")
	o.nesso("writes", "stop").exits(exitDone)
	for _, args := range [][]string{
		{"run", o.id}, {"undo", o.id}, {"closes", "confirm", o.id}, {"link", o.id, "C020", typedID},
		{"conflicts", "keep-source", strconv.FormatInt(o.conflicts()[0].ID, 10)},
	} {
		o.nesso(args...).exits(exitHeld).says("nesso writes allow")
		o.equal("held", decode[printedRun](o.nesso(append(args, "--json")...).exits(exitHeld)).Status)
	}
	o.nesso("preview", o.id).exits(exitDone)
	o.equal(0, len(o.accountsOf("C050")))
	o.nesso("writes", "allow").exits(exitDone)
	o.nesso("run", o.id).exits(exitDone)
	o.account("C050")
}

func TestARunInReadModeIsNoFailure(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;Alba;;;")
	o.nesso("read-mode", o.id, "on").exits(exitDone)
	run := decode[printedRun](o.nesso("run", o.id, "--json").exits(exitDone))
	o.equal(printedRun{Status: "lettura", Counts: counts(1, 0, 0, 0, 0, 0), Rejects: []printedReject{}}, run)
	o.equal(true, o.fileWaits())
	o.nesso("status").exits(exitDone).says("Read mode")
}

// atFirstWrite calls do when Nesso first writes to Espo, before that write goes on.
func (o *office) atFirstWrite(do func()) {
	var once sync.Once
	o.meddle.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet {
			once.Do(do)
		}
		return false
	}))
}

func TestASecondRunIsRefusedWhileOneIsUnderWay(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;Alba;;;")
	second := make(chan reply, 1)
	o.atFirstWrite(func() { second <- o.nesso("run", o.id) })
	o.nesso("run", o.id).exits(exitDone)
	(<-second).exits(exitRunning).says("already in progress")
}

func TestAnInterruptedRunIsCompletedByTheNext(t *testing.T) {
	o := readyOffice(t)
	var rows []string
	for n := range 12 {
		rows = append(rows, fmt.Sprintf("C%d;Customer %d;;;", n, n))
	}
	o.drop(rows...)
	ctx, interrupt := context.WithCancel(t.Context())
	o.atFirstWrite(interrupt)
	o.equal("error", decode[printedRun](o.until(ctx, "", "run", o.id, "--json").exits(exitFailed)).Status)
	o.equal(true, o.fileWaits())
	o.nesso("run", o.id).exits(exitDone)
	for n := range rows {
		o.account(fmt.Sprint("C", n))
	}
}

func TestAMissingColumnRejectsTheFileAndLosesNothing(t *testing.T) {
	o := readyOffice(t)
	o.write(nightFile, "code;name;vat;note\nC1;Alba;;\n")
	o.nesso("preview", o.id).exits(exitFailed).says("city")
	run := decode[printedRun](o.nesso("run", o.id, "--json").exits(exitFailed))
	o.equal([]any{"file_rejected", "file", true}, []any{run.Status, run.Rejects[0].Level, strings.Contains(run.Rejects[0].Message, "city")})
	o.equal([]any{true, 0}, []any{o.fileWaits(), len(o.accountsOf("C1"))})
	o.nesso("status").exits(exitFailed).says("was rejected", "nesso journal "+o.id)
}

// failsInOneLine checks a command that has nothing to show but its error, with and without --json.
func (o *office) failsInOneLine(want string, args ...string) {
	o.Helper()
	r := o.nesso(args...).exits(exitFailed).says(want)
	o.equal([]any{"", 1}, []any{r.stdout, strings.Count(r.stderr, "\n")})
	answer := decode[printedRun](o.nesso(append(args, "--json")...).exits(exitFailed))
	o.equal([]string{"error", r.stderr}, []string{answer.Status, answer.Message + "\n"})
}

func TestAMistypedFileIsNoFailedRun(t *testing.T) {
	o := readyOffice(t)
	o.failsInOneLine("no file absent.csv", "run", o.id, "--file", "absent.csv")
	o.nesso("status").exits(exitDone)
}

func TestNoOutputReplacesTheDataFile(t *testing.T) {
	o := readyOffice(t)
	for _, args := range [][]string{{"handover", "--out"}, {"config", "export", "--out"}, {"rejects", o.id, "--export"}, {"preview", o.id, "--export"}} {
		o.nesso(append(args, "home/nesso.db")...).exits(exitUsage).says("Nesso's own data")
	}
	o.nesso("config", "export").exits(exitDone).says(o.id)
}

func TestAWrongKeyIsRefusedAndTheRightOneStays(t *testing.T) {
	o := readyOffice(t)
	t.Setenv(apiKeyVariable, "not-the-key")
	o.failsInOneLine("key", "espo", "connect", "--url", o.url)
	o.drop("C1;Alba;;;")
	o.nesso("run", o.id).exits(exitDone)
}

func TestEspoDownFailsTheRunAndLosesNothing(t *testing.T) {
	o := readyOffice(t)
	o.drop("C1;Alba;;;")
	o.sleep = func(context.Context, time.Duration) error { return nil }
	o.meddle.Store(new(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) }))
	o.failsInOneLine("Espo", "run", o.id)
	o.nesso("config", "check").exits(exitFailed).says("could not be checked")
	o.equal(true, o.fileWaits())
	o.equal("error", decode[printedRun](o.nesso("status", "--json").exits(exitFailed)).Status)

	o.meddle.Store(nil)
	o.nesso("run", o.id).exits(exitDone).says("1 new")
	o.nesso("status").exits(exitDone)
}

func TestABadConfigurationIsNamedAndSavesNothing(t *testing.T) {
	o := readyOffice(t)
	before := o.nesso("config", "export").exits(exitDone).stdout
	for mistake, edit := range map[string][2]string{"identty": {"identity", "identty"}, "nowhere": {"connection: erp", "connection: nowhere"}} {
		o.write("bad.yaml", strings.Replace(o.read("nesso.yaml"), edit[0], edit[1], 1))
		o.failsInOneLine(mistake, "config", "import", "bad.yaml", "--yes")
	}
	o.failsInOneLine("absent.yaml", "config", "import", "absent.yaml", "--yes")
	o.equal(before, o.nesso("config", "export").stdout)
}

func TestWrongUsageIsExplainedInTheLanguageAndTheFormat(t *testing.T) {
	o := emptyOffice(t)
	for line, want := range map[string][2]string{
		"previw a":                 {"Did you mean preview?", "Intendevi preview?"},
		"closes nonsense":          {"no command “nonsense”", "“nonsense” non esiste"},
		"closes accounts":          {"list, confirm, decline", "list, confirm, decline"},
		"prepare":                  {"Did you mean espo prepare", "Intendevi espo prepare"},
		"version":                  {"Did you mean --version?", "Intendevi --version?"},
		"set keep_dais":            {"The settings are: language", "keep_days"},
		"help nonsense":            {"no command “nonsense”", "“nonsense” non esiste"},
		"writes":                   {"stop, allow", "Indica quale"},
		"run":                      {"ID is missing", "Manca ID"},
		"run a b":                  {"too many", "troppi"},
		"run a --fast":             {"no flag --fast", "l'opzione --fast"},
		"run a -x":                 {"no flag -x", "l'opzione -x"},
		"run a ---x":               {"misspelt", "scritta male"},
		"run a --file":             {"--file needs", "--file richiede"},
		"journal --limit=many":     {"“many” is not", "“many” non è"},
		"read-mode a maybe":        {"on, off", "Scegli tra"},
		"handover":                 {"--out FILE is missing", "Manca --out"},
		"link a C1":                {"KEY and RECORD", "KEY e RECORD"},
		"conflicts keep-espo C007": {"not a conflict's number", "non è il numero"},
		"set keep_days":            {"VALUE is missing", "Manca VALUE"},
	} {
		args := strings.Fields(line)
		o.equal("", o.nesso(args...).exits(exitUsage).says(want[0], "Usage: nesso").stdout)
		answer := decode[printedRun](o.nesso(append([]string{"--json", "--lang", "it"}, args...)...).exits(exitUsage))
		if answer.Status != "error" || !strings.Contains(answer.Message, want[1]) {
			t.Errorf("nesso %s answers %+v, want %q", line, answer, want[1])
		}
	}
	o.nesso("status", "--lang", "fr").exits(exitUsage).says("“fr”")
}
