package unattended

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"nesso/engine/rule"
)

const alfa = `{"code": "C1", "name": "Alfa"}`

func TestACallIsRunAtOnceWhateverTheCadence(t *testing.T) {
	for _, cadence := range []rule.Cadence{rule.Manual, rule.OnArrival, "1h"} {
		t.Run(string(cadence), func(t *testing.T) {
			inOffice(t, evening, func(_ *testing.T, o *office) {
				o.add("shop", rule.Webhook, cadence)
				o.serve()
				o.same("answer", "202", o.post("/webhook/shop", alfa, "Authorization", "", "X-Nesso-Token", token))
				o.pass(0)
				o.wantAccounts("Alfa")
			})
		})
	}
}

func TestACallDuringARunIsRunNext(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("shop", rule.Webhook, "")
		slowWrites(o, 10*time.Second)
		o.serve()
		o.post("/webhook/shop", alfa)
		o.pass(time.Second)
		o.same("answer", "202", o.post("/webhook/shop", `{"code": "C1", "name": "Alfa srl"}`))
		o.pass(time.Minute)
		o.wantRuns("shop", "20:00:00 ok", "20:00:10 ok")
		o.wantAccounts("Alfa srl")
	})
}

func TestACallSentAgainUnderItsKeyIsRunOnce(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		const newer = `{"code": "C1", "name": "Alfa srl"}`
		o.add("shop", rule.Webhook, "")
		o.serve()
		o.post("/webhook/shop", alfa, "Idempotency-Key", "first")
		o.post("/webhook/shop", newer, "Idempotency-Key", "second")
		o.same("replay", "202", o.post("/webhook/shop", alfa, "Idempotency-Key", "first"))
		o.same("another body", "422 key_reused", o.post("/webhook/shop", alfa, "Idempotency-Key", "second"))
		o.pass(time.Minute)
		o.wantAccounts("Alfa srl")
	})
}

func TestAnAcceptedCallOutlivesAnOutageAndARestart(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("shop", rule.Webhook, "")
		o.espoDown.Store(true)
		o.serve()
		o.same("answer", "202", o.post("/webhook/shop", alfa))
		o.pass(time.Minute)
		o.espoDown.Store(false)
		o.serve()
		o.pass(15 * time.Minute)
		o.wantAccounts("Alfa")
	})
}

func TestACallUnderABrakeOrAPauseIsRefusedAndNeverReplayed(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("shop", rule.Webhook, "")
		o.serve()
		for name, pull := range map[string]func(bool) error{
			"paused":    func(on bool) error { return o.SetPaused(o.ctx, "shop", on) },
			"read mode": func(on bool) error { return o.SetReadMode(o.ctx, "shop", on) },
			"stopped":   func(on bool) error { return o.StopWrites(o.ctx, on) },
		} {
			o.must(pull(true))
			o.same(name, "503 not_accepting", o.post("/webhook/shop", alfa))
			o.must(pull(false))
			o.pass(time.Minute)
		}
		o.wantStatuses("shop")
	})
}

func TestABadCallIsRefusedAndNotKept(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("shop", rule.Webhook, "")
		o.add("box", rule.Inbox, "")
		o.serve()
		huge := strings.Repeat(" ", 10<<20) + alfa
		twoFiles, twoKind := form("a.csv", "b.csv")
		whole, cutKind := form("a.csv")
		cut, _, _ := strings.Cut(whole, "fa\n")
		for name, c := range map[string]struct{ want, got string }{
			"wrong token":        {"401 unauthorized", o.post("/webhook/shop", alfa, "Authorization", "Bearer wrong")},
			"no token":           {"401 unauthorized", o.post("/webhook/shop", alfa, "Authorization", "")},
			"unknown connection": {"401 unauthorized", o.post("/webhook/other", alfa)},
			"not JSON":           {"400 bad_body", o.post("/webhook/shop", "{")},
			"no identity":        {"400 bad_body", o.post("/webhook/shop", `{"name": "Alfa"}`)},
			"compressed":         {"400 bad_body", o.post("/inbox/box/a.csv", oneRow, "Content-Encoding", "gzip")},
			"too large":          {"413 too_large", o.post("/webhook/shop", huge)},
			"too large, chunked": {"413 too_large", o.call(http.MethodPost, "/webhook/shop", io.MultiReader(strings.NewReader(huge)))},
			"wrong method":       {"405 wrong_method", o.call(http.MethodGet, "/webhook/shop", nil)},
			"wrong path":         {"404 not_found", o.post("/", alfa)},
			"no file name":       {"400 bad_body", o.post("/inbox/box", oneRow)},
			"a path as name":     {"400 bad_body", o.post("/inbox/box/..%2Fa.csv", oneRow)},
			"two files":          {"400 bad_body", o.post("/inbox/box", twoFiles, "Content-Type", twoKind)},
			"a form cut short":   {"400 bad_body", o.post("/inbox/box", cut, "Content-Type", cutKind)},
		} {
			o.same(name, c.want, c.got)
		}
		o.pass(time.Minute)
		o.wantStatuses("")
	})
}

// form gives a form with a text field and some files, and its content type.
func form(names ...string) (body, kind string) {
	var data bytes.Buffer
	writer := multipart.NewWriter(&data)
	_ = writer.WriteField("note", "nightly")
	for _, name := range names {
		file, _ := writer.CreateFormFile("file", name)
		_, _ = io.WriteString(file, oneRow)
	}
	_ = writer.Close()
	return data.String(), writer.FormDataContentType()
}

func TestAnInboxTakesABodyOrAFormAndKeepsItsTimetable(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("box", rule.Inbox, "")
		o.add("later", rule.Inbox, "10m")
		o.serve()
		body, kind := form("città.csv")
		o.same("form", "202", o.post("/inbox/box", body, "Content-Type", kind))
		o.pass(0)
		o.same("put", "202", o.call(http.MethodPut, "/inbox/box/clienti%202.csv", strings.NewReader("code;name\nC2;Beta\n")))
		o.same("timed", "202", o.post("/inbox/later/clienti.csv", "code;name\nC3;Gamma\n"))
		o.pass(time.Minute)
		o.wantAccounts("Alfa", "Beta")
		o.pass(10 * time.Minute)
		o.wantAccounts("Alfa", "Beta", "Gamma")
	})
}

func TestWrongTokensDoNotUseUpTheRightCallersAllowance(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("shop", rule.Webhook, "")
		o.serve()
		answers := map[string]int{}
		for range 250 {
			answers[o.post("/webhook/shop", alfa, "Authorization", "Bearer wrong")]++
		}
		o.same("wrong tokens", map[string]int{"401 unauthorized": 20, "429 too_many_calls": 230}, answers)
		o.same("the right one", "202", o.post("/webhook/shop", alfa))
		clear(answers)
		for range 210 {
			answers[o.post("/webhook/shop", "{")]++
		}
		o.same("its own flood", map[string]int{"400 bad_body": 199, "429 too_many_calls": 11}, answers)
		o.pass(time.Second)
		o.same("a second later", "202", o.post("/webhook/shop", alfa))
	})
}

func TestStalledUploadsAreFewAndAreCutOff(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		const places = 8
		o.add("box", rule.Inbox, "")
		o.serve()
		answers := make(chan string, places)
		for range places {
			body, writer := io.Pipe()
			defer writer.Close()
			go func() {
				answers <- o.call(http.MethodPut, "/inbox/box/a.csv", io.MultiReader(strings.NewReader(oneRow), body))
			}()
		}
		o.pass(time.Second)
		o.same("one more", "429 too_many_calls", o.post("/inbox/box/b.csv", oneRow))
		for range places {
			o.same("stalled", "400 bad_body", <-answers)
		}
		o.pass(time.Minute)
		o.wantStatuses("box")
		o.same("afterwards", "202", o.post("/inbox/box/b.csv", oneRow))
	})
}

func TestThePortIsHeldOnlyWhileAConnectionNeedsIt(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.serve()
		o.same("before", "", ListenerStatus(o.Dir()).Address)
		o.add("shop", rule.Webhook, "")
		o.pass(time.Minute)
		o.same("answer", "202", o.post("/webhook/shop", alfa))
		o.pass(0)
		o.must(o.RemoveIntegration(o.ctx, "shop"))
		o.must(o.RemoveConnection(o.ctx, "shop"))
		o.pass(time.Minute)
		select {
		case <-o.port.closed:
		default:
			o.t.Error("the port is still open")
		}
	})
}

func TestATakenPortIsToldAndStopsNoRun(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.set("alert_url", alertURL)
		o.add("shop", rule.Webhook, "")
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", oneRow)
		o.portTaken.Store(true)
		o.serve()
		o.pass(5 * time.Minute)
		o.wantAccounts("Alfa")
		o.wantAlerts("Nesso cannot open its port")
		o.same("problem", "serve.cannot_listen", ListenerStatus(o.Dir()).Problem.Code)
		o.portTaken.Store(false)
		o.pass(time.Minute)
		o.same("problem gone", true, ListenerStatus(o.Dir()).Problem == nil)
		o.same("answer", "202", o.post("/webhook/shop", alfa))
	})
}
