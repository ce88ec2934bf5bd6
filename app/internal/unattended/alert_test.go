package unattended

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/app/internal/alert"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func expectedBy(clock string) func(*rule.Integration) {
	return func(in *rule.Integration) { in.Expect = &rule.Expect{By: clock} }
}

func TestEspoDownAllNightIsOneAlert(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("arrival", rule.Folder, rule.OnArrival, expectedBy("07:00"))
		o.add("follower", rule.Folder, rule.OnArrival, expectedBy("07:00"), after("arrival"))
		o.add("often", rule.Folder, "20m")
		o.add("nightly", rule.Folder, "0 2 * * *")
		o.drop("arrival", oneRow)
		o.drop("follower", oneRow)
		o.espoDown.Store(true)
		for range 12 {
			o.serve()
			o.pass(2 * time.Minute)
			o.lidClosed(time.Hour)
		}
		down := "arrival: The run failed. EspoCRM does not answer at " + espoURL
		o.wantAlerts(down)
		o.same("on the desktop", 1, len(o.shown))

		// The nightly one still shows its error, which must not hide the next outage.
		o.espoDown.Store(false)
		o.pass(3 * time.Minute)
		const back = "arrival, often: Runs no longer fail.\nStill in trouble: nightly."
		o.wantAlerts(down, back)
		o.espoDown.Store(true)
		o.pass(25 * time.Minute)
		o.wantAlerts(down, back, "often: The run failed. EspoCRM does not answer")
	})
}

func TestOneLastingTroubleDoesNotHideAnother(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		for _, id := range []string{"first", "second", "third"} {
			o.add(id, rule.Folder, rule.OnArrival)
		}
		o.must(os.Remove(filepath.Dir(o.file("first"))))
		o.must(os.Remove(filepath.Dir(o.file("second"))))
		o.serve()
		o.pass(2 * time.Minute)
		o.must(os.Remove(filepath.Dir(o.file("third"))))
		o.pass(2 * time.Minute)
		o.wantAlerts("first: The run failed.", "third: The run failed.")
	})
}

func TestLateIsToldOnceAndOnlyARealRunClearsIt(t *testing.T) {
	inOffice(t, "2026-06-01 06:55", func(_ *testing.T, o *office) {
		wantLate := func(when string, want bool) {
			o.t.Helper()
			o.pass(2 * time.Minute)
			overview, err := o.Overview(o.ctx)
			o.must(err)
			o.same("late "+when, want, overview.Integrations[0].Late)
		}
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, rule.OnArrival, expectedBy("07:00"))
		o.serve()
		wantLate("before seven", false)
		o.wantAlerts()
		o.pass(3 * time.Minute)
		wantLate("after seven", true)

		o.must(o.SetReadMode(o.ctx, "erp", true))
		o.drop("erp", oneRow)
		wantLate("after a run in read mode", true)
		preview, err := o.Preview(o.ctx, "erp", engine.RunOptions{})
		o.must(err)
		o.must(preview.Close())
		wantLate("after a preview", true)
		o.must(o.StopWrites(o.ctx, true))
		o.must(o.SetReadMode(o.ctx, "erp", false))
		wantLate("after a held run", true)
		o.must(o.StopWrites(o.ctx, false))
		wantLate("after a real run", false)
		o.wantStatuses("erp", report.ReadMode, report.Held, report.OK)
		const late, ended = "erp: Late", "erp: No longer late."
		o.wantAlerts(late, ended)

		o.lidClosed(48 * time.Hour)
		wantLate("two days on", true)
		o.wantAlerts(late, ended, late)
	})
}

func TestClosesThatWaitAreToldWithTheirCount(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, rule.OnArrival, func(in *rule.Integration) {
			in.Close = &rule.Close{Field: "cStatus", Closed: "Closed", Open: "Active"}
		})
		o.serve()
		for _, content := range []string{oneRow + "C2;Beta\nC3;Gamma\n", oneRow, oneRow} {
			o.drop("erp", content)
			o.pass(2 * time.Minute)
		}
		o.wantAlerts("erp: 2 records wait for your yes")
	})
}

func TestDesktopAlertsStartOnAndAreOnlyText(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival, func(in *rule.Integration) { in.Name = "“Price” in $" })
		o.drop("erp", badFile)
		o.serve()
		o.pass(2 * time.Minute)
		o.set("alert_desktop", "0")
		o.drop("erp", oneRow)
		o.pass(2 * time.Minute)
		o.same("on the desktop", 1, len(o.shown))
		o.same("its start", true, strings.HasPrefix(o.shown[0], "«Price» in ＄: A file was rejected"))
	})
}

func TestAnAlertSaysThatAFileIsDatedBeforeTheLast(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", oneRow)
		o.serve()
		o.pass(time.Minute)
		o.drop("erp", oneRow+"\n")
		yesterday := o.now().AddDate(0, 0, -1)
		o.must(os.Chtimes(o.file("erp"), yesterday, yesterday))
		o.pass(2 * time.Minute)
		o.same("on the desktop", 1, len(o.shown))
		o.same("its cause", true, strings.Contains(o.shown[0], "It is dated before the last file"))
	})
}

func TestWithNoDesktopATroubleIsToldOnceMailIsSetUp(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", badFile)
		service := o.options()
		service.Notify = nil
		o.serveWith(service)
		o.pass(2 * time.Minute)
		o.setUpMail()
		o.pass(time.Minute)
		o.drop("erp", oneRow)
		o.pass(2 * time.Minute)
		var subjects []string
		for _, mail := range o.mails {
			subjects = append(subjects, strings.Split(mail, "\n")[0])
		}
		o.same("subjects", []string{"Nesso needs you: erp", "Nesso, a trouble has ended: erp"}, subjects)
	})
}

func TestOnlyANewRejectedRowIsTold(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, rule.OnArrival)
		o.serve()
		for _, rows := range []string{"C2;\n", "C2;\nC3;Gamma\n", "C2;\nC3;Gamma\nC4;\n", "C2;Beta\nC3;Gamma\n"} {
			o.drop("erp", oneRow+rows)
			o.pass(2 * time.Minute)
			o.lidClosed(24 * time.Hour)
		}
		o.wantAlerts("erp: 1 row is rejected.", "erp: 2 rows are rejected.", "erp: No row is rejected any more.")
	})
}

func TestAFailedPostIsTriedAgainAndNothingPrivateIsLoggedOrSent(t *testing.T) {
	inOffice(t, evening, func(t *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("erp", rule.Folder, rule.OnArrival)
		o.add("shop", rule.Webhook, "")
		o.drop("erp", badFile)
		o.setUpMail()
		o.chatDown.Store(true)
		o.serve()
		o.post("/webhook/shop", `{"code": "C1", "name": "Alfa <"}`)
		o.post("/inbox/"+token+"/clienti.csv", oneRow)
		o.pass(5 * time.Minute)
		o.serve()
		o.chatDown.Store(false)
		o.wantAlerts()
		o.same("mails and faults while the chat is down", []int{1, 1}, []int{len(o.mails), len(alert.Undelivered(o.Dir()))})
		o.pass(10 * time.Minute)
		o.wantAlerts("erp: A file was rejected")
		o.same("faults", 0, len(alert.Undelivered(o.Dir())))

		everything := o.log.String() + strings.Join(slices.Concat(o.posts, o.mails, o.shown), "\n")
		o.same("the failed post is in the log", true, strings.Contains(everything, "cannot deliver an alert"))
		for _, private := range []string{"s3cr3t", "chat.invalid", "clienti", "Alfa", "surname"} {
			if strings.Contains(everything, private) {
				t.Errorf("%q is in the log or an alert:\n%s", private, everything)
			}
		}
	})
}
