package unattended

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func italian(context.Context) report.Language { return report.Italian }

func TestTheClockAfterAnError(t *testing.T) {
	for name, c := range map[string]struct {
		cadence     rule.Cadence
		retryFailed string
		want        []string
	}{
		"on arrival":               {rule.OnArrival, "0", []string{"20:00:05 error", "20:15:05 ok"}},
		"on arrival, retry_failed": {rule.OnArrival, "1", []string{"20:00:05 error", "20:02:05 error", "20:04:05 error", "20:06:05 error", "20:08:05 error", "20:10:05 error", "20:12:05 error", "20:14:05 ok"}},
		"timed":                    {"10m", "0", []string{"20:10:05 error", "20:20:10 ok"}},
		"timed, retry_failed":      {"10m", "1", []string{"20:10:05 error", "20:12:10 error", "20:14:15 ok"}},
	} {
		t.Run(name, func(t *testing.T) {
			inOffice(t, evening, func(_ *testing.T, o *office) {
				o.set("retry_failed", c.retryFailed)
				o.add("erp", rule.Folder, c.cadence)
				o.drop("erp", oneRow)
				o.espoDown.Store(true)
				o.serve()
				o.pass(13 * time.Minute)
				o.espoDown.Store(false)
				o.pass(9 * time.Minute)
				o.wantRuns("erp", c.want...)
				o.wantAccounts("Alfa")
			})
		})
	}
}

func TestRunsMissedInSleepHappenOnce(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("often", rule.Folder, "15m")
		o.add("nightly", rule.Folder, "0 2 * * *")
		o.serve()
		o.lidClosed(60 * time.Hour)
		o.pass(16 * time.Minute)
		o.wantRuns("often", "08:00:35 ok", "08:15:40 ok")
		o.wantRuns("nightly", "08:00:35 ok")
	})
}

func TestACronLineFiresOnceWhenTheClocksChange(t *testing.T) {
	for start, want := range map[string]string{"2026-03-29 01:50": "03:00:05 ok", "2026-10-25 01:50": "02:30:05 ok"} {
		t.Run(start, func(t *testing.T) {
			inOffice(t, start, func(_ *testing.T, o *office) {
				o.add("erp", rule.Folder, "30 2 * * *")
				o.serve()
				o.pass(2 * time.Hour)
				o.wantRuns("erp", want)
			})
		})
	}
}

// withAgent gives rows that are rejected until Espo has their user.
func withAgent(in *rule.Integration) { in.Visibility = &rule.Visibility{UserColumn: "agent"} }

func (o *office) retryState() report.RetryState {
	o.t.Helper()
	retries, err := o.Retries(o.ctx, "erp")
	if err != nil || len(retries) != 1 {
		o.t.Fatalf("the queue is %v (%v), want one entry", retries, err)
	}
	return retries[0].State
}

func queueOneRow(o *office) {
	o.set("retry_queue", "1")
	o.add("erp", rule.Folder, rule.OnArrival, withAgent)
	o.drop("erp", "code;name;agent\nC1;Alfa;nuovo\n")
	o.serve()
}

func TestRetriesDoubleTheirWaitUntilGivenUp(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		queueOneRow(o)
		o.pass(4*time.Hour + 16*time.Minute)
		o.lidClosed(48 * time.Hour)
		o.pass(time.Minute)
		var waits []float64
		runs := o.journal("erp")
		for i, run := range runs[1:] {
			waits = append(waits, run.Started.Sub(runs[i].Started).Minutes())
		}
		o.same("minutes between tries", []float64{1, 2, 4, 8, 16, 32, 64, 128}, waits)
		o.same("state", report.RetryGivenUp, o.retryState())
	})
}

func TestARetryThatSucceedsIsKeptAsDone(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		queueOneRow(o)
		o.pass(2 * time.Minute)
		o.same("state", report.RetryWaiting, o.retryState())
		_, err := o.person.Create(o.ctx, "User", map[string]string{"userName": "nuovo", "lastName": "Nuovo"})
		o.must(err)
		o.pass(20 * time.Minute)
		o.wantRuns("erp", "20:00:05 ok", "20:01:05 ok", "20:03:05 ok")
		o.same("state", report.RetryDone, o.retryState())
		o.wantAccounts("Alfa")
	})
}

func TestRetriesBackOffWhileEspoIsDown(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		queueOneRow(o)
		o.pass(30 * time.Second)
		o.espoDown.Store(true)
		o.pass(20 * time.Minute)
		o.wantStatuses("erp", report.OK, report.Failed, report.Failed)
	})
}

func TestPausedManualAndDraftIntegrationsAreLeftAlone(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("arrival", rule.Folder, rule.OnArrival)
		o.add("timed", rule.Folder, "5m")
		o.add("manual", rule.Folder, rule.Manual)
		o.add("draft", rule.Folder, rule.OnArrival, func(in *rule.Integration) { in.Draft = true })
		o.must(errors.Join(o.SetPaused(o.ctx, "arrival", true), o.SetPaused(o.ctx, "timed", true)))
		for _, id := range []string{"arrival", "timed", "manual", "draft"} {
			o.drop(id, "code;name\nC1;"+id+"\n")
		}
		o.serve()
		o.pass(20 * time.Minute)
		o.wantStatuses("")
		o.must(errors.Join(o.SetPaused(o.ctx, "arrival", false), o.SetPaused(o.ctx, "timed", false)))
		o.pass(time.Minute)
		o.wantAccounts("arrival", "timed")
	})
}

func slowWrites(o *office, d time.Duration) {
	o.beforeWrite.Store(new(func(r *http.Request) {
		select {
		case <-time.After(d):
		case <-r.Context().Done():
		}
	}))
}

func TestAfterWaitsForInputAndForTheRunWhileOthersOverlap(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("customers", rule.Folder, "10 20 * * *")
		o.add("contacts", rule.Folder, rule.OnArrival, after("customers"))
		o.add("apart", rule.Folder, "10 20 * * *")
		for _, id := range []string{"customers", "contacts", "apart"} {
			o.drop(id, "code;name\nC1;"+id+"\n")
		}
		slowWrites(o, 10*time.Second)
		o.serve()
		o.pass(15 * time.Minute)
		o.wantRuns("customers", "20:10:05 ok")
		o.wantRuns("apart", "20:10:05 ok")
		o.wantRuns("contacts", "20:10:15 ok")
	})
}

func TestAfterOrdersTwoRunsThatAreDueTogether(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("customers", rule.Folder, "10 20 * * *")
		o.add("contacts", rule.Folder, "10 20 * * *", after("customers"))
		o.serve()
		o.pass(15 * time.Minute)
		runs := o.journal("")
		o.same("order", []string{"customers", "contacts"}, []string{runs[0].Integration, runs[1].Integration})
	})
}

func TestAfterDoesNotWaitForARejectedOrHeldFile(t *testing.T) {
	for status, content := range map[report.Status]string{report.FileRejected: badFile, report.ReadMode: oneRow} {
		t.Run(string(status), func(t *testing.T) {
			inOffice(t, evening, func(_ *testing.T, o *office) {
				o.add("customers", rule.Folder, rule.OnArrival)
				o.add("contacts", rule.Folder, rule.OnArrival, after("customers"))
				o.must(o.SetReadMode(o.ctx, "customers", status == report.ReadMode))
				o.drop("customers", content)
				o.drop("contacts", oneRow)
				o.serve()
				o.pass(time.Minute)
				o.wantStatuses("", status, report.OK)
			})
		})
	}
}

func TestARunByHandIsSkippedSilently(t *testing.T) {
	inOffice(t, evening, func(t *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", oneRow)
		slowWrites(o, 40*time.Second)
		o.serve()
		o.pass(time.Second)
		result, err := o.Run(o.ctx, "erp", engine.RunOptions{})
		o.must(err)
		o.must(result.Close())
		o.pass(time.Minute)
		o.wantRuns("erp", "20:00:01 ok")
		if strings.Contains(o.log.String(), "level=ERROR") {
			t.Errorf("the log has an error:\n%s", &o.log)
		}
	})
}

func TestOnlyOneSchedulerServesADataFolder(t *testing.T) {
	inOffice(t, evening, func(t *testing.T, o *office) {
		o.same("served before", false, Served(o.Dir()))
		o.serve()
		o.same("served", true, Served(o.Dir()))
		if err := Serve(o.ctx, o.options()); !errors.Is(err, ErrServing) {
			t.Errorf("the second scheduler gave %v", err)
		}
		o.stop()
		o.same("served after the stop", false, Served(o.Dir()))
		o.serve()
		o.same("served again", true, Served(o.Dir()))
	})
}

func TestARunCutByAStopIsCompletedAtTheNextStart(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, "1 20 * * *")
		o.drop("erp", oneRow)
		slowWrites(o, 20*time.Second)
		o.serve()
		o.pass(70 * time.Second)
		o.stop()
		o.wantStatuses("erp", report.Failed)
		o.serve()
		o.pass(20 * time.Minute)
		o.wantStatuses("erp", report.Failed, report.OK)
		o.wantAccounts("Alfa")
		o.wantAlerts()
	})
}

func TestAPanicInOneRunStopsNothingElse(t *testing.T) {
	inOffice(t, evening, func(t *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("faulty", rule.Folder, rule.OnArrival)
		o.add("sound", rule.Folder, rule.OnArrival)
		o.drop("faulty", oneRow)
		o.drop("sound", "code;name\nC2;Beta\n")
		options := o.options()
		var once sync.Once
		options.Progress = func(id string, _ report.Progress) {
			if id == "faulty" {
				once.Do(func() { panic("Alfa") })
			}
		}
		o.serveWith(options)
		o.pass(14 * time.Minute)
		o.wantAccounts("Beta")
		o.pass(2 * time.Minute)
		o.wantAccounts("Alfa", "Beta")
		o.wantAlerts("faulty: The run failed. The run stopped because of a fault in Nesso.", "faulty: Runs no longer fail.")
		if log := o.log.String(); !strings.Contains(log, "msg=panic") || strings.Contains(log, "Alfa") {
			t.Errorf("the log should tell of the panic and not quote it:\n%s", log)
		}
	})
}

func TestTheJournalIsPrunedDaily(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("keep_days", "2")
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", badFile)
		o.serve()
		o.pass(time.Minute)
		o.lidClosed(25 * time.Hour)
		o.drop("erp", oneRow)
		o.pass(time.Minute)
		o.wantStatuses("erp", report.FileRejected, report.OK)
		o.lidClosed(25 * time.Hour)
		o.pass(time.Minute)
		o.wantStatuses("erp", report.OK)
	})
}
