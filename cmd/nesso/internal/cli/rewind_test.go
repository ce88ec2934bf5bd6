package cli

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

// badNights runs a good night, which is entry 1, and two bad ones.
func badNights(t *testing.T) *office {
	o := readyOffice(t)
	name := "A;Alfa " + o.id
	for _, rows := range [][]string{{name + ";Udine;;"}, {name + ";Roma;;", "B;Beta " + o.id + ";;;"}, {name + ";Bari;;", "B;Beta " + o.id + ";;;"}} {
		o.drop(rows...)
		o.nesso("run", o.id).exits(exitDone)
	}
	return o
}

func TestRewindShowsWhatItWillDoAndAsks(t *testing.T) {
	o := badNights(t)
	o.nesso("rewind", o.id, "--before", "2", "--withdraw", "--preview").exits(exitDone).
		says("before entry 2", "1 record will be withdrawn", "Udine", "nesso rewind "+o.id+" --before 2 --withdraw")
	o.nesso("rewind", o.id, "--before", "2").exits(exitUsage).says("Udine", "--yes")
	o.typing("no\n", "rewind", o.id, "--before", "2").exits(exitFailed)
	o.equal("Bari", o.account("A").City)

	o.typing("yes\n", "rewind", o.id, "--before", "2", "--withdraw").exits(exitDone).
		says("1 record withdrawn", "[nesso-withdrawn "+o.id+" 2]", "nesso rewind "+o.id+" --before 4")
	o.equal("Udine", o.account("A").City)
	o.nesso("journal", o.id).says("Entry 3", "Rewound by entry 4")
	o.nesso("status").says("Rewound", "has since been undone: see journal entry 4")
	o.nesso("status", "--json").says(`"last_undone":{"undone":true,"undone_by":4,"rewound":true}`)
	o.nesso("handover", "--out", "page.html").exits(exitDone)
	o.equal(true, strings.Contains(o.read("page.html"), "has since been undone: see journal entry 4"))
}

func TestRewindAnswersAScriptAsUndoDoes(t *testing.T) {
	o := badNights(t)
	rewind := func(args ...string) map[string]int {
		return decode[map[string]int](o.nesso(append([]string{"rewind", o.id, "--yes", "--json", "--before"}, args...)...).exits(exitDone))
	}
	o.equal(map[string]int{"restored": 0, "kept": 0, "created": 0, "withdrawn": 0}, rewind(time.Now().AddDate(0, 0, 2).Format(time.DateOnly)))
	o.equal(map[string]int{"restored": 1, "kept": 0, "created": 0, "withdrawn": 0}, rewind("3", "--key", "A", "--field", "city"))
	o.equal(map[string]int{"restored": 1, "kept": 0, "created": 2, "withdrawn": 0}, rewind(time.Now().AddDate(0, 0, -1).Format("02/01/2006 15:04"), "--lang=it"))
	o.equal("Udine", o.account("A").City)

	for _, point := range []string{"", "0", "yesterday", "03/04/2026", "2026-02-30"} {
		o.nesso("rewind", o.id, "--yes", "--before", point).exits(exitUsage).says("journal entry")
	}
	o.nesso("rewind", o.id, "--yes", "--before", "99").exits(exitFailed).says("no entry 99", "before entry 1")
}

func TestAnUndoThatEspoRefusesFailsAndSaysWhy(t *testing.T) {
	o := badNights(t)
	o.meddle.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPut {
			http.Error(w, `{"messageTranslation":{"label":"cannotModifyLockedRecord"}}`, http.StatusConflict)
		}
		return r.Method == http.MethodPut
	}))
	o.nesso("undo", o.id).exits(exitFailed).says("A was not put back", "locked")
	answer := decode[struct {
		Status  string
		Refused int
		Notes   []string
	}](o.nesso("undo", o.id, "--json").exits(exitFailed))
	o.equal([]any{"error", 1, true}, []any{answer.Status, answer.Refused, strings.Contains(answer.Notes[0], "locked")})

	o.meddle.Store(nil)
	o.nesso("undo", o.id).exits(exitDone).says("1 field put back")
}
