package outbound_test

import (
	"crypto/rand"
	"database/sql"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	sftpsource "nesso/engine/internal/source/sftp"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// erp is the other side of a folder or a table, with one column for a company's name.
type erp struct {
	conn   rule.Connection
	secret string
	// take gives the names that wait, and removes them.
	take func() []string
	// traces counts what else Nesso has left there, and wipe removes it.
	traces func() int
	wipe   func()
	// db is nil for a folder.
	db *sql.DB
}

func onEveryERP(t *testing.T, test func(*office)) {
	t.Run("folder", func(t *testing.T) { test(newOffice(t, folderERP(t))) })
	t.Run("sftp", func(t *testing.T) { test(newOffice(t, sftpERP(t))) })
	onEveryTable(t, test)
}

func onEveryTable(t *testing.T, test func(*office)) {
	for _, driver := range []string{"sqlite", "postgres", "mysql"} {
		t.Run(driver, func(t *testing.T) { test(newOffice(t, tableERP(t, driver))) })
	}
}

func filesERP(t *testing.T, list func() ([]os.FileInfo, error), read func(string) ([]byte, error), remove func(string) error) *erp {
	names := func(folders bool) (found []string) {
		entries, err := list()
		check(t, err)
		for _, entry := range entries {
			if entry.IsDir() == folders {
				found = append(found, entry.Name())
			}
		}
		return found
	}
	return &erp{
		take: func() (taken []string) {
			for _, name := range names(false) {
				content, err := read(name)
				check(t, err)
				rows, hasHeader := strings.CutPrefix(string(content), "\uFEFFcompany\r\n")
				same(t, name+" is whole", hasHeader && strings.HasSuffix(rows, "\r\n"), true)
				taken = append(taken, strings.Split(strings.TrimSpace(rows), "\r\n")...)
				check(t, remove(name))
			}
			return taken
		},
		traces: func() int { return len(names(true)) },
		wipe: func() {
			for _, name := range names(true) {
				check(t, remove(name))
			}
		},
	}
}

func folderERP(t *testing.T) *erp {
	dir := t.TempDir()
	list := func() ([]os.FileInfo, error) {
		opened, err := os.Open(dir)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		return opened.Readdir(0)
	}
	e := filesERP(t, list, func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) },
		func(name string) error { return os.RemoveAll(filepath.Join(dir, name)) })
	e.conn = rule.Connection{Kind: rule.Folder, Path: dir}
	return e
}

func sftpERP(t *testing.T) *erp {
	conn := rule.Connection{
		Kind: rule.SFTP, Address: os.Getenv("NESSO_TEST_SFTP_ADDRESS"), User: os.Getenv("NESSO_TEST_SFTP_USER"),
		Path: path.Join(os.Getenv("NESSO_TEST_SFTP_PATH"), rand.Text()),
	}
	password := os.Getenv("NESSO_TEST_SFTP_PASSWORD")
	if conn.Address == "" || password == "" {
		t.Skip("needs a server in NESSO_TEST_SFTP_ADDRESS, and its password: see .ci/servers")
	}
	var err error
	conn.HostKey, err = sftpsource.HostKey(t.Context(), conn)
	check(t, err)
	login, err := ssh.Dial("tcp", conn.Address, &ssh.ClientConfig{
		User: conn.User, Auth: []ssh.AuthMethod{ssh.Password(password)}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	})
	check(t, err)
	client, err := sftp.NewClient(login)
	check(t, err)
	check(t, client.Mkdir(conn.Path))
	t.Cleanup(func() {
		_ = client.RemoveAll(conn.Path)
		_ = login.Close()
	})
	read := func(name string) ([]byte, error) {
		file, err := client.Open(path.Join(conn.Path, name))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return io.ReadAll(file)
	}
	e := filesERP(t, func() ([]os.FileInfo, error) { return client.ReadDir(conn.Path) }, read,
		func(name string) error { return client.RemoveAll(path.Join(conn.Path, name)) })
	e.conn, e.secret = conn, password
	return e
}

func tableERP(t *testing.T, driver string) *erp {
	e := &erp{conn: rule.Connection{Kind: rule.Database, Driver: driver, Table: "t" + strings.ToLower(rand.Text()[:12])}}
	name, source := driver, filepath.Join(t.TempDir(), "erp.db")
	if e.conn.Address = source; driver != "sqlite" {
		variable := map[string]string{"postgres": "NESSO_TEST_POSTGRES", "mysql": "NESSO_TEST_MARIADB"}[driver]
		account, address, found := strings.Cut(os.Getenv(variable), "@")
		if !found {
			t.Skipf("needs a server in %s: see .ci/servers", variable)
		}
		e.conn.Address = address
		e.conn.User, e.secret, _ = strings.Cut(account, ":")
		source = account + "@tcp(" + strings.Replace(address, "/", ")/", 1)
		if driver == "postgres" {
			name, source = "pgx", "postgres://"+account+"@"+address
		}
	}
	var err error
	e.db, err = sql.Open(name, source)
	check(t, err)
	t.Cleanup(func() {
		_, _ = e.db.Exec("DROP TABLE " + e.conn.Table)
		_ = e.db.Close()
	})
	e.exec(t, "CREATE TABLE $t (company VARCHAR(60))")
	e.take = func() []string {
		defer e.exec(t, "DELETE FROM $t")
		return e.query(t, "SELECT company FROM $t")
	}
	e.wipe = func() { _, _ = e.db.Exec("DELETE FROM nesso_receipts") } // there is none before the first delivery
	e.traces = func() int { return len(e.query(t, "SELECT token FROM nesso_receipts")) }
	e.wipe()
	return e
}

func (e *erp) exec(t *testing.T, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := e.db.Exec(strings.ReplaceAll(statement, "$t", e.conn.Table))
		check(t, err)
	}
}

func (e *erp) query(t *testing.T, query string) (texts []string) {
	t.Helper()
	rows, err := e.db.Query(strings.ReplaceAll(query, "$t", e.conn.Table))
	check(t, err)
	defer rows.Close()
	for rows.Next() {
		var text sql.NullString
		check(t, rows.Scan(&text))
		texts = append(texts, text.String)
	}
	check(t, rows.Err())
	return texts
}

// office is an engine whose integration "out" sends an ERP the Accounts that are born in a practice CRM.
type office struct {
	*testing.T
	*erp
	engine *engine.Engine
	crm    *espotest.CRM
	in     rule.Integration
}

func newOffice(t *testing.T, to *erp) *office {
	o := &office{T: t, erp: to, crm: espotest.Start(t, espotest.PracticeOnly())}
	var err error
	o.engine, err = engine.Open(t.Context(), t.TempDir(), engine.Options{Sleep: espotest.NoSleep})
	check(t, err)
	t.Cleanup(func() { _ = o.engine.Close() })
	_, err = o.engine.Connect(t.Context(), o.crm.URL, o.crm.Prepare().APIKey, "")
	check(t, err)
	o.conn.ID = "erp"
	o.in = rule.Integration{
		ID: "out", Direction: rule.Outbound, Connection: "erp", Entity: "Account", NewFor: "in", Mapping: []rule.MappingRow{{Column: "company", Field: "name"}},
	}
	o.save()
	if o.secret != "" {
		check(t, o.engine.SetSecret(t.Context(), "erp", o.secret))
	}
	// With no record yet, the first run has nothing to ask.
	o.run(report.OK, 0)
	return o
}

func (o *office) save() {
	o.Helper()
	in := rule.Integration{ID: "in", Connection: "in", Entity: "Account", Identity: rule.Names{"code"}, Mapping: []rule.MappingRow{{Column: "name", Field: "name"}}}
	check(o.T, o.engine.Save(o.Context(), rule.Config{
		Connections: []rule.Connection{{ID: "in", Kind: rule.Folder, Path: o.TempDir()}, o.conn}, Integrations: []rule.Integration{in, o.in},
	}, false))
}

// add makes records that the integration sends, in that order.
func (o *office) add(names ...string) {
	for _, name := range names {
		record := values{"name": name}
		if o.in.NewFor == "" {
			record["cExternalKey"] = "in:" + name
		}
		o.crm.Create("Account", record)
		o.crm.Wait(oldEnough)
	}
}

func (o *office) ended(result *engine.Result, err error) func(report.Status, int) *engine.Result {
	return func(status report.Status, sent int) *engine.Result {
		o.Helper()
		check(o.T, err)
		o.Cleanup(func() { _ = result.Close() })
		if result.Status != status || result.Counts.Send != sent {
			o.Fatalf("%s with %d sent, want %s with %d\nfailure: %v\nnotes: %v", result.Status, result.Counts.Send, status, sent, result.Failure, result.Notes)
		}
		return result
	}
}

func (o *office) run(status report.Status, sent int) *engine.Result {
	o.Helper()
	return o.ended(o.engine.Run(o.Context(), "out", engine.RunOptions{}))(status, sent)
}

func (o *office) preview(status report.Status, sent int) *engine.Result {
	o.Helper()
	return o.ended(o.engine.Preview(o.Context(), "out", engine.RunOptions{}))(status, sent)
}

func (o *office) takes(want ...string) {
	o.Helper()
	same(o.T, "what the ERP takes", slices.Sorted(slices.Values(o.take())), slices.Sorted(slices.Values(want)))
}

func mentions(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%v lacks %q", err, part)
		}
	}
}
