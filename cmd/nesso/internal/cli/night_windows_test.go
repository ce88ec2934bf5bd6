package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// The clock and the file events are the real ones here.
func TestAWatchedFolderNightOnWindows(t *testing.T) {
	o := readyOffice(t)
	o.write("nesso.yaml", fmt.Sprintf(configuration, o.id)+"    cadence: on-arrival\n")
	o.nesso("config", "import", "nesso.yaml", "--yes").exits(exitDone)
	export, err := os.Create(nightFile)
	o.must(err)
	defer export.Close()
	_, err = export.WriteString(header + "C1;Alba;Udine;;\n")
	o.must(err)

	output, stop := o.background("serve", "--json")
	defer func() { o.equal(exitDone, stop()) }()
	lines := make(chan string, 1000)
	go func() {
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	await := func(want string) {
		t.Helper()
		for patience := time.After(2 * time.Minute); ; {
			select {
			case line := <-lines:
				if strings.Contains(line, want) {
					return
				} else if strings.Contains(line, `"run f`) {
					t.Fatalf("while waiting for %s: %s", want, line)
				}
			case <-patience:
				t.Fatalf("the log never said %s", want)
			}
		}
	}
	await("open in another program")
	_, err = export.WriteString("C2;Borgo;Forlì;;\n")
	o.must(err)
	o.must(export.Close())
	await(`"create":2,`)
	o.equal(false, o.fileWaits())

	o.drop("C1;Alba;Trieste;;", "C2;Borgo;Forlì;;")
	await(`"create":0,"update":1,"unchanged":1`)
	o.equal(false, o.fileWaits())
}
