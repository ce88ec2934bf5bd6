package unattended

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// holder is how another program opens a file.
type holder struct{ access, share uint32 }

var (
	excel   = holder{windows.GENERIC_READ | windows.GENERIC_WRITE, windows.FILE_SHARE_READ}
	holders = map[string]holder{
		"Excel":                   excel,
		"an ERP that shares none": {windows.GENERIC_WRITE, 0},
		"an ERP that shares all":  {windows.GENERIC_WRITE, windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE},
		"a viewer":                {windows.GENERIC_READ, windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE},
	}
)

func (o *office) hold(path string, as holder) (release func()) {
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), as.access, as.share, nil, windows.OPEN_EXISTING, 0, 0)
	o.must(err)
	release = sync.OnceFunc(func() { _ = windows.CloseHandle(handle) })
	o.t.Cleanup(release)
	return release
}

func (o *office) wantMoved(id string, want bool) {
	o.t.Helper()
	_, err := os.Stat(o.file(id))
	o.same("the file has moved", want, os.IsNotExist(err))
}

func TestAnOpenFileIsRunAsSoonAsItIsClosed(t *testing.T) {
	for name, as := range holders {
		for _, cadence := range []rule.Cadence{rule.OnArrival, "1 20 * * *"} {
			t.Run(name, func(t *testing.T) {
				inOffice(t, evening, func(_ *testing.T, o *office) {
					o.add("erp", rule.Folder, cadence)
					o.drop("erp", oneRow)
					release := o.hold(o.file("erp"), as)
					o.serve()
					o.pass(3 * time.Minute)
					o.wantStatuses("erp")
					o.wantAccounts()
					release()
					o.pass(6 * time.Second)
					o.wantStatuses("erp", report.OK)
					o.wantMoved("erp", true)
				})
			})
		}
	}
}

func TestAFileOpenedDuringItsRunMovesOnceItIsClosed(t *testing.T) {
	for name, as := range holders {
		t.Run(name, func(t *testing.T) {
			inOffice(t, evening, func(_ *testing.T, o *office) {
				o.add("erp", rule.Folder, rule.OnArrival)
				o.drop("erp", oneRow)
				open := sync.OnceValue(func() func() { return o.hold(o.file("erp"), as) })
				o.beforeWrite.Store(new(func(*http.Request) { open() }))
				o.serve()
				o.pass(2 * time.Minute)
				o.wantStatuses("erp", report.OK)
				o.wantMoved("erp", false)
				open()()
				o.pass(6 * time.Second)
				o.wantStatuses("erp", report.OK, report.OK)
				o.wantAccounts("Alfa")
				o.wantMoved("erp", true)
			})
		})
	}
}

func TestAFileForgottenInExcelIsToldOfAndHoldsUpTheNextOnlyForAWhile(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.drop("erp", oneRow)
		o.hold(o.file("erp"), excel)
		o.serve()
		o.pass(time.Minute)
		next := filepath.Join(o.folders, "erp", "next.csv")
		o.must(os.WriteFile(next, []byte("code;name\nC2;Beta\n"), 0o600))
		o.must(os.Chtimes(next, o.now(), o.now()))
		o.pass(9 * time.Minute)
		o.wantAccounts()
		o.pass(15 * time.Minute)
		o.wantAccounts("Beta")
		o.wantStatuses("erp", report.OK)
		folder, err := o.LookInFolder(o.ctx, "erp")
		o.must(err)
		o.same("left open", []string{"clienti.csv"}, folder.LeftOpen)
	})
}

func TestASuspectFileOpenedAsALaterListReplacesItFailsNoRun(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		list := func(name string) string {
			rows := "code;name\n"
			for i := range 12 {
				rows += fmt.Sprintf("C%d;%s %[1]d\n", i, name)
			}
			return rows
		}
		run := func(want report.Status) {
			o.pass(time.Minute)
			result, err := o.Run(o.ctx, "erp", engine.RunOptions{})
			o.must(err)
			o.must(result.Close())
			o.same("status", want, result.Status)
		}
		o.add("erp", rule.Folder, rule.Manual)
		o.drop("erp", list("Alfa"))
		run(report.OK)
		o.drop("erp", list("Beta"))
		run(report.Suspect)

		later := filepath.Join(o.folders, "erp", "later.csv")
		o.must(os.WriteFile(later, []byte(list("Alfa")+"C12;Gamma\n"), 0o600))
		o.must(os.Chtimes(later, o.now(), o.now()))
		open := sync.OnceValue(func() func() { return o.hold(o.file("erp"), excel) })
		o.beforeRead.Store(new(func(r *http.Request) {
			if strings.Contains(r.URL.RawQuery, "C12") { // the files have been copied by now
				open()
			}
		}))
		run(report.OK)
		o.same("the new row is written", true, slices.Contains(o.accounts(), "Gamma"))
		o.wantMoved("erp", false)
	})
}

func TestAFileOpenInExcelIsPreviewedButNotRunByHand(t *testing.T) {
	inOffice(t, evening, func(t *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.Manual)
		o.drop("erp", oneRow)
		o.hold(o.file("erp"), excel)
		preview, err := o.Preview(o.ctx, "erp", engine.RunOptions{})
		o.must(err)
		o.must(preview.Close())
		o.same("to create", 1, preview.Counts.Create)
		for want, options := range map[string]engine.RunOptions{
			"run.unsettled": {File: o.file("erp")}, "source.in_use": {Fingerprint: preview.Fingerprint},
		} {
			result, err := o.Run(o.ctx, "erp", options)
			said := []report.Message{}
			if err != nil {
				said = append(said, report.Explain(err))
			} else {
				said = result.Notes
				if result.Failure != nil {
					said = append(said, *result.Failure)
				}
				o.same("failed", false, result.Status == report.Failed)
				o.must(result.Close())
			}
			if !slices.ContainsFunc(said, func(m report.Message) bool { return m.Code == want }) {
				t.Errorf("it says %v, want %s", said, want)
			}
		}
		o.wantAccounts()
	})
}

func TestTwoSpellingsOfOneFolderShareItsFile(t *testing.T) {
	inOffice(t, evening, func(_ *testing.T, o *office) {
		o.add("erp", rule.Folder, rule.OnArrival)
		o.add("other", rule.Folder, rule.OnArrival)
		respelt := filepath.ToSlash(strings.ToUpper(filepath.Dir(o.file("erp")))) + "/"
		o.must(o.Save(o.ctx, rule.Config{Version: rule.Version, Connections: []rule.Connection{{ID: "other", Kind: rule.Folder, Path: respelt}}}, false))
		o.drop("erp", oneRow)
		o.serve()
		o.pass(3 * time.Minute)
		for _, id := range []string{"erp", "other"} {
			o.wantStatuses(id, report.OK)
			o.same("files of "+id, []string{"clienti.csv"}, o.journal(id)[0].Input.Files)
		}
		o.wantMoved("erp", true)
	})
}
