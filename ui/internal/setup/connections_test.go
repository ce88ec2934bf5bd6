package setup

import (
	"cmp"
	"crypto/ed25519"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/setup/connection"
	"nesso/ui/internal/uitest"
)

func newConnection(t *testing.T, kind string) *uitest.Bench {
	b := uitest.New(t)
	b.Show(Connections)
	b.Tap("New connection")
	b.Tap(kind)
	return b
}

func TestAFolderIsCheckedTestedAndSaved(t *testing.T) {
	b := newConnection(t, "Folder")
	b.Tap("Save")
	b.Sees("Give the folder where the files arrive.")
	b.Type("Name", "Gestionale")
	b.Type("Folder", b.Folder)
	b.DoesNotSee("Give the folder")
	equal(t, b.Screen.Unsaved(), true)

	b.Arrive("C001;Caff\xe8;Udine;;")
	b.Tap("Test")
	b.Choose("", "Windows (ANSI)")
	b.Sees("Caffè", "5 columns")
	b.Tap("Close")
	b.Tap("Save")
	equal(t, stateOf(t, b).Connections, []rule.Connection{{ID: "gestionale", Name: "Gestionale", Kind: rule.Folder, Path: b.Folder, Encoding: "windows-1252"}})
	equal(t, b.Screen.Unsaved(), false)
}

func TestASecretShowsOnlyAsSetAndIsAskedForAgainAtAnotherAddress(t *testing.T) {
	b := newConnection(t, "Web address")
	b.Type("Address", "https://shop.example.com/a")
	b.Type("Token or headers", "s3cret")
	b.Tap("Save")
	b.Tap("Edit")
	b.Sees("set, in clear text")
	b.DoesNotSee("s3cret")
	b.Type("Name", "Shop")
	b.Tap("Save")
	equal(t, stateOf(t, b).Overview.Secrets["web-address"], report.ClearText)

	b.Tap("Edit")
	b.Type("Address", "https://shop.example.com/b")
	b.Tap("Save")
	b.Sees("the old secret was removed")
}

func TestAnAddressLosesItsQueryFromViewAndCanBeHiddenWhole(t *testing.T) {
	b := newConnection(t, "Web address")
	b.Type("Address", "https://shop.example.com/a?code=s3cret")
	b.Type("Token or headers", "t0ken")
	b.Tap("Save")
	b.Sees("https://shop.example.com/a?…")
	b.Tap("Edit")
	b.DoesNotSee("s3cret")
	b.Tap("Keep the whole address secret")
	b.Tap("Save")
	b.DoesNotSee("shop.example.com")
	saved := stateOf(t, b)
	equal(t, []any{saved.Connections[0].URL, saved.Overview.Secrets["web-address"], saved.Overview.SecretURLs["web-address"]},
		[]any{rule.Hidden, report.ClearText, report.ClearText})
}

func TestADatabaseTestSaysWhatIsWrongOrShowsRows(t *testing.T) {
	b := newConnection(t, "Database")
	b.Choose("Kind of database", "SQLite")
	b.Type("Database file", uitest.WriteLines(t, b.Folder, "erp.db"))
	b.Must(os.Truncate(filepath.Join(b.Folder, "erp.db"), 0))
	b.Type("Query", "SELECT * FROM clienti")
	b.Tap("Test")
	b.Sees("no such table")
	b.Type("Query", "SELECT 'C001' AS codice")
	b.Tap("Test")
	b.Sees("C001", "1 column")
}

func TestAWebhooksTokenIsShownOnceAndWorks(t *testing.T) {
	b := newConnection(t, "Webhook")
	b.Tap("Save")
	b.Sees("http://127.0.0.1:")
	_, after, _ := strings.Cut(b.Reads(), "| Token | ")
	token, _, _ := strings.Cut(after, " | ")
	b.Tap("I have copied it")
	b.Tap("Edit")
	b.DoesNotSee(token)

	b.AddAccounts(func(in *rule.Integration) { in.Connection = "webhook" })
	_, err := b.App.Engine.Receive(t.Context(), engine.Call{Connection: "webhook", Token: token, Body: strings.NewReader(`{"code": "C1"}`)})
	b.Must(err)
}

func TestAServersFingerprintIsShownBeforeItIsAccepted(t *testing.T) {
	_, private, _ := ed25519.GenerateKey(nil)
	key, _ := ssh.NewSignerFromKey(private)
	config := &ssh.ServerConfig{NoClientAuth: true}
	config.AddHostKey(key)
	b := newConnection(t, "SFTP server")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	b.Must(err)
	defer listener.Close()
	go func() {
		if socket, err := listener.Accept(); err == nil {
			_, _, _, _ = ssh.NewServerConn(socket, config) // the client hangs up once it has the key
		}
	}()

	b.Type("Server", listener.Addr().String())
	b.Type("User name", "nesso")
	b.Type("Folder on the server", "/out")
	b.Tap("Show…")
	fingerprint := ssh.FingerprintSHA256(key.PublicKey())
	b.Sees(fingerprint)
	b.Tap("Accept")
	b.Tap("Save")
	equal(t, stateOf(t, b).Connections[0].HostKey, fingerprint)
}

func TestAConnectionInUseIsNotRemoved(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Show(Connections)
	b.Sees("Used by Customers")
	b.Tap("Remove")
	b.Tap("Remove")
	b.Sees("cannot be removed")
	b.Tap("Close")
	b.Must(b.App.Engine.RemoveIntegration(t.Context(), "accounts"))
	b.Tap("Remove")
	b.Tap("Remove")
	b.Sees("No connections yet")
}

func TestEveryKindOfConnectionHasItsForm(t *testing.T) {
	want := map[rule.Kind]string{
		rule.Folder: "it takes every CSV, TSV, TXT", rule.Database: "SELECT", rule.SFTP: "Server",
		rule.Webhook: "token", rule.Inbox: "token", rule.HTTP: "Token or headers",
	}
	for _, kind := range rule.Kinds(rule.IsSource | rule.IsTarget) {
		b := uitest.New(t)
		b.Show(Connections)
		b.Tap("New connection")
		b.Tap(connection.KindName(b.Env, kind))
		b.Sees(cmp.Or(want[kind], "a text of the form of "+string(kind)))
	}
}
