package unattended

import (
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	oneRow  = "code;name\nC1;Alfa\n"
	badFile = "code;surname\nC1;Alfa\n"
)

func TestAFileCopiedSlowlyIsRunOnceAndWhole(t *testing.T) {
	for name, cadence := range map[string]rule.Cadence{"on arrival": rule.OnArrival, "timed": "1 20 * * *"} {
		t.Run(name, func(t *testing.T) {
			inOffice(t, evening, func(_ *testing.T, o *office) {
				o.add("erp", rule.Folder, cadence)
				o.serve()
				content := "code;name\n"
				for _, letter := range "ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
					content += string(letter) + ";Ditta " + string(letter) + "\n"
					o.drop("erp", content)
					o.pass(4 * time.Second)
				}
				o.wantStatuses("erp")
				o.pass(20 * time.Minute)
				o.wantStatuses("erp", report.OK)
				o.same("accounts", 26, len(o.accounts()))
				moved, err := os.ReadFile(filepath.Join(o.folders, "erp", "elaborati", "clienti.csv"))
				o.must(err)
				o.same("the file in elaborati", content, string(moved))
				o.same("automatic", true, o.journal("erp")[0].Automatic)
			})
		})
	}
}

func TestAFileThatCameWhileNessoWasOffIsRunInTheSchedulersLanguage(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", oneRow)
		o.must(os.WriteFile(filepath.Join(o.folders, "erp", "~$clienti.xlsx"), nil, 0o600))
		options := o.options()
		options.Language = italian
		o.serveWith(options)
		o.pass(time.Minute)
		o.wantRuns("erp", "20:00:05 ok")
		o.same("language", report.Italian, o.journal("erp")[0].Language)
	})
}

func TestARejectedFileIsReportedOnceAndAgainWhenItChanges(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", badFile)
		o.serve()
		o.pass(20 * time.Minute)
		o.serve()
		o.pass(20 * time.Minute)
		o.wantStatuses("erp", report.FileRejected)
		o.drop("erp", badFile+"C2;Beta\n")
		o.pass(time.Minute)
		o.drop("erp", oneRow)
		o.pass(time.Minute)
		o.wantStatuses("erp", report.FileRejected, report.FileRejected, report.OK)
		const ended = "erp: No rejected file waits any more."
		rejected := `erp: A file was rejected, and nothing of it was written. The column "name" is missing. The file has: ….`
		o.wantAlerts(rejected, ended)

		o.drop("erp", badFile)
		o.pass(2 * time.Minute)
		o.must(os.Remove(o.file("erp")))
		o.pass(16 * time.Minute)
		o.drop("erp", badFile)
		o.pass(2 * time.Minute)
		o.wantAlerts(rejected, ended, rejected, ended, rejected)
	})
}

func TestAHeldFileIsCountedOnceAndRunOnRelease(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.must(o.StopWrites(o.ctx, true))
		o.drop("erp", oneRow)
		o.serve()
		o.pass(20 * time.Minute)
		o.must(o.StopWrites(o.ctx, false))
		o.pass(time.Minute)
		o.wantStatuses("erp", report.Held, report.OK)
	})
}

func TestABrakePulledAndReleasedBetweenTwoLooksStrandsNoFile(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", oneRow)
		o.beforeWrite.Store(new(func(*http.Request) { _ = o.StopWrites(o.ctx, true) }))
		o.serve()
		o.pass(6 * time.Second)
		o.beforeWrite.Store(nil)
		o.must(o.StopWrites(o.ctx, false))
		o.pass(2 * time.Minute)
		o.wantStatuses("erp", report.Held, report.OK)
	})
}

func TestAMissingFolderIsOneErrorAndOneAlert(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, rule.OnArrival)
		folder := filepath.Dir(o.file("erp"))
		o.must(os.Remove(folder))
		o.serve()
		o.pass(time.Hour)
		o.wantRuns("erp", "20:00:05 error")
		o.must(os.Mkdir(folder, 0o700))
		o.pass(time.Minute)
		o.wantStatuses("erp", report.Failed, report.OK)
		o.must(os.Remove(folder))
		o.pass(5 * time.Minute)
		failed := "erp: The run failed. The folder " + folder + " does not exist."
		o.wantAlerts(failed, "erp: Runs no longer fail.", failed)
	})
}

// The timed look comes after 30 seconds, so whatever happens within this test's patience came from an event.
func TestFileEventsBringFilesAndConfigurationForward(t *testing.T) {
	o := newOffice(t, evening)
	o.realTime = true
	changed := make(chan struct{}, 1)
	options := o.options()
	options.Changed = func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	await := func(accounts int) {
		t.Helper()
		for patience := time.After(20 * time.Second); ; {
			select {
			case <-changed:
				if _, err := os.Stat(o.file("erp")); err != nil && len(o.accounts()) == accounts {
					return
				}
			case <-patience:
				t.Fatalf("Espo has %v, want %d accounts", o.accounts(), accounts)
			}
		}
	}
	arrive := func(content string) {
		beside := filepath.Join(o.folders, "beside")
		o.must(os.WriteFile(beside, []byte(content), 0o600))
		o.must(os.Rename(beside, o.file("erp")))
	}
	o.serveWith(options)
	await(0)
	o.add("erp", rule.Folder, rule.OnArrival)
	arrive(oneRow)
	await(1)
	arrive(oneRow + "C2;Beta\n")
	await(2)
}

func TestAFileThatStartsArrivingAsARunBeginsIsReadWhole(t *testing.T) {
	inOffice(t, evening, func(t *testing.T, o *office) {
		o.add("erp", rule.Folder, "1 20 * * *")
		options := o.options()
		arrive := sync.OnceFunc(func() {
			o.drop("erp", "code;name\nC1;Alfa\nC2;Be")
			time.AfterFunc(2*time.Second, func() { o.drop("erp", "code;name\nC1;Alfa\nC2;Beta\nC3;Gamma\n") })
		})
		options.Progress = func(string, report.Progress) { arrive() }
		o.serveWith(options)
		o.pass(3 * time.Minute)
		o.wantAccounts("Alfa", "Beta", "Gamma")
	})
}

func TestAFileForThreeIsRunOnceByEachAndWaitsForTheOneThatGoesFirst(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		sameFile := func(in *rule.Integration) { in.Connection = "customers" }
		o.add("customers", rule.Folder, rule.OnArrival)
		o.add("contacts", rule.Folder, rule.OnArrival, sameFile, after("customers"))
		o.add("apart", rule.Folder, rule.OnArrival, sameFile)
		o.must(o.SetReadMode(o.ctx, "customers", true))
		o.drop("customers", oneRow)
		o.serve()
		o.pass(5 * time.Minute)
		o.wantStatuses("apart", report.OK)
		o.wantStatuses("contacts")
		o.must(o.SetReadMode(o.ctx, "customers", false))
		o.pass(5 * time.Minute)
		o.wantStatuses("customers", report.ReadMode, report.OK)
		o.wantStatuses("contacts", report.OK)
		o.wantStatuses("apart", report.OK)
		_, err := os.Stat(o.file("customers"))
		o.same("the file has moved", true, os.IsNotExist(err))
	})
}
