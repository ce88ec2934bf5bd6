package outbound_test

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/outbound"
	"nesso/engine/report"
)

const killVariable = "NESSO_TEST_KILL"

// moments lie between all the steps of a delivery, those that only change the data folder included.
var moments = []string{"before stage", "after stage", "before publish", "after publish", "before clear", "after clear"}

func hasArrivedBy(moment string) bool {
	return slices.Index(moments, moment) >= slices.Index(moments, "after publish")
}

func TestKilledChildProcess(t *testing.T) {
	moment, dir, ordered := strings.Cut(os.Getenv(killVariable), "|")
	if !ordered {
		t.Skip("the tests of a kill start this one")
	}
	outbound.Watch(func(now string) error {
		if self, _ := os.FindProcess(os.Getpid()); now == moment {
			_, _ = os.Stdout.WriteString("killed " + now)
			_ = self.Kill()
			select {}
		}
		return nil
	})
	e, err := engine.Open(t.Context(), dir, engine.Options{})
	check(t, err)
	result, err := e.Run(t.Context(), "out", engine.RunOptions{})
	t.Fatalf("the run reached its end: %+v, %v", result, err)
}

// kill runs the integration in a process that is killed at a moment.
func (o *office) kill(moment string) {
	o.Helper()
	child := exec.CommandContext(o.Context(), os.Args[0], "-test.run=^TestKilledChildProcess$")
	child.Env = append(os.Environ(), killVariable+"="+moment+"|"+o.engine.Dir())
	if output, _ := child.CombinedOutput(); !strings.Contains(string(output), "killed "+moment) {
		o.Fatalf("no kill %s: %s", moment, output)
	}
}

// recovers has the ERP take what there is at once, and then insists that the next run sends just the rest.
func (o *office) recovers(arrived bool, names ...string) {
	o.Helper()
	early, late := []string(nil), names
	if arrived {
		early, late = names, nil
	}
	o.takes(early...)
	o.preview(report.OK, len(late))
	o.run(report.OK, len(late))
	o.takes(late...)
	o.run(report.OK, 0)
	o.takes()
	same(o.T, "traces", o.traces(), 0)
}

func TestAKillAtAnyStepNeitherLosesNorDoublesARecord(t *testing.T) {
	onEveryERP(t, func(o *office) {
		for _, moment := range moments {
			o.add("A "+moment, "B "+moment)
			o.kill(moment)
			o.recovers(hasArrivedBy(moment), "A "+moment, "B "+moment)
		}
	})
}

func TestAKillAtAnyStepKeepsTheCursorTrue(t *testing.T) {
	o := newOffice(t, folderERP(t))
	o.in.NewFor, o.in.KeyOf = "", "in"
	o.save()
	for _, moment := range moments {
		o.add(moment)
		o.kill(moment)
		o.recovers(hasArrivedBy(moment), moment)
	}
}

func TestASecondKillWhileTheFirstIsLookedIntoChangesNothing(t *testing.T) {
	for _, to := range []*erp{folderERP(t), tableERP(t, "sqlite")} {
		o := newOffice(t, to)
		for _, first := range []string{"before publish", "after publish"} {
			for _, second := range []string{"after await", "after clear"} {
				o.add(first + second)
				o.kill(first)
				o.kill(second)
				o.recovers(hasArrivedBy(first), first+second)
			}
		}
	}
}

func TestAPublishWhoseAnswerIsLostIsLookedIntoAtOnce(t *testing.T) {
	onEveryERP(t, func(o *office) {
		for _, moment := range []string{"before publish", "after publish"} {
			o.add(moment)
			end := outbound.Watch(func(now string) error {
				if now == moment {
					return errors.New("connection lost")
				}
				return nil
			})
			if hasArrivedBy(moment) {
				o.run(report.OK, 1)
			} else {
				o.run(report.Failed, 0)
			}
			end()
			o.recovers(hasArrivedBy(moment), moment)
		}
	})
}

func TestABrakePulledBeforeTheHandoverHoldsTheBatch(t *testing.T) {
	onEveryERP(t, func(o *office) {
		o.add("A")
		end := outbound.Watch(func(now string) error {
			if now == "after stage" {
				return o.engine.StopWrites(o.Context(), true)
			}
			return nil
		})
		o.run(report.Held, 0)
		end()
		o.run(report.Held, 1)
		check(o.T, o.engine.StopWrites(o.Context(), false))
		o.recovers(false, "A")
	})
}

func TestWithItsTraceGoneADeliveryWaitsForAPerson(t *testing.T) {
	onEveryERP(t, func(o *office) {
		o.add("Arrived")
		o.kill("after publish")
		o.takes("Arrived")
		o.wipe()
		o.add("Later")
		same(o.T, "kind", o.run(report.Suspect, 0).Suspicions[0].Kind, report.Unconfirmed)
		o.takes()
		_, err := o.engine.SetAside(o.Context(), "out", engine.RunOptions{})
		check(o.T, err)
		o.recovers(false, "Later")

		o.add("Lost")
		o.kill("before publish")
		o.wipe()
		// A yes counts only once the question has been put.
		o.ended(o.engine.Run(o.Context(), "out", engine.RunOptions{Accept: true}))(report.Suspect, 0)
		o.ended(o.engine.Run(o.Context(), "out", engine.RunOptions{Accept: true}))(report.OK, 1)
		o.recovers(true, "Lost")
	})
}

func TestADeliveryIsLookedForWhereItWentAfterTheConnectionHasMoved(t *testing.T) {
	o := newOffice(t, folderERP(t))
	o.add("A")
	o.kill("after publish")
	o.takes("A")
	o.erp = folderERP(t)
	o.conn.ID = "erp"
	o.save()
	o.add("B")
	o.recovers(false, "B")
}

func TestARunDoesNotSayThatNothingIsNewJustAfterASave(t *testing.T) {
	o := newOffice(t, folderERP(t))
	o.crm.Create("Account", values{"name": "A"})
	notes := o.run(report.OK, 0).Notes
	same(t, "notes", len(notes), 1)
	mentions(t, notes[0], "last five seconds")
	o.crm.Wait(oldEnough)
	o.recovers(false, "A")
}
