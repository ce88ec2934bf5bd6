package outbound_test

import (
	"os"
	"path/filepath"
	"testing"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// file gives the content of the one file in the folder, and removes it.
func (o *office) file() string {
	o.Helper()
	found, _ := filepath.Glob(filepath.Join(o.conn.Path, "*"))
	if len(found) != 1 {
		o.Fatalf("files = %v", found)
	}
	content, err := os.ReadFile(found[0])
	check(o.T, err)
	check(o.T, os.Remove(found[0]))
	return string(content)
}

func TestTextStaysTextInAFile(t *testing.T) {
	o := newOffice(t, folderERP(t))
	o.in.Mapping = []rule.MappingRow{{Column: "note", Field: "description"}}
	o.save()
	for typed, want := range map[string]string{
		`=HYPERLINK("x")`: `"'=HYPERLINK(""x"")"`,
		"@SUM(A1)":        "'@SUM(A1)",
		"-2+3+cmd|x":      "'-2+3+cmd|x",
		"a;b\nc":          "\"a;b\nc\"",
		"Rossi,=1+1":      "Rossi,'=1+1",
		"pipes, - valves": "pipes, - valves",
		"+39 0432 123456": "+39 0432 123456",
		"-12,5":           "-12,5",
		"00123":           "00123",
		"":                `""`,
	} {
		o.crm.Create("Account", values{"name": o.crm.Unique("N"), "description": typed})
		o.crm.Wait(oldEnough)
		o.run(report.OK, 1)
		same(t, typed, o.file(), "\uFEFFnote\r\n"+want+"\r\n")
	}
}

func TestAFileFollowsTheLocaleAndTheConnection(t *testing.T) {
	o := newOffice(t, folderERP(t))
	share, since := o.crm.AddField("Account", "share", values{"type": "float"}), o.crm.AddField("Account", "since", values{"type": "date"})
	o.in.Mapping = []rule.MappingRow{{Field: "name"}, {Column: "share", Field: share}, {Column: "since", Field: since}, {Column: "day", Field: since, Transform: `date("yyyymmdd")`}}
	for i, c := range []struct {
		locale string
		conn   rule.Connection
		want   string
	}{
		{"it-IT", rule.Connection{}, "\uFEFFname;share;since;day\r\nCaffè 0;-1234,5;01/03/2024;20240301\r\n"},
		{"en-US", rule.Connection{NoBOM: true}, "name,share,since,day\r\nCaffè 1,-1234.5,03/01/2024,20240301\r\n"},
		{"it-IT", rule.Connection{Encoding: "windows-1252", Separator: "tab", NoHeader: true}, "Caff\xe8 2\t-1234,5\t01/03/2024\t20240301\r\n"},
	} {
		c.conn.ID, c.conn.Kind, c.conn.Path = o.conn.ID, o.conn.Kind, o.conn.Path
		o.conn, o.in.Locale = c.conn, c.locale
		o.save()
		o.crm.Create("Account", values{"name": "Caffè " + string(rune('0'+i)), share: -1234.5, since: "2024-03-01"})
		o.crm.Wait(oldEnough)
		o.run(report.OK, 1)
		same(t, c.locale, o.file(), c.want)
	}
	o.add("Łódź")
	mentions(t, o.run(report.Failed, 0).Failure, "Łódź", "“Ł”", "windows-1252")
}

func TestAMissingFolderIsNeverMade(t *testing.T) {
	o := newOffice(t, folderERP(t))
	check(t, os.Remove(o.conn.Path))
	o.add("A")
	mentions(t, o.preview(report.Failed, 1).Failure, o.conn.Path)
	mentions(t, o.run(report.Failed, 0).Failure, o.conn.Path)
	check(t, os.Mkdir(o.conn.Path, 0o700))
	o.recovers(false, "A")
}

func TestTryingAFolderLeavesNothingInIt(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *erp{"folder": folderERP, "sftp": sftpERP} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t, open(t))
			found, err := o.engine.TryTarget(t.Context(), o.conn, "")
			check(t, err)
			same(t, "answer", found.Code, "outbound.folder_works")
			o.takes()
			same(t, "traces", o.traces(), 0)
		})
	}
}
