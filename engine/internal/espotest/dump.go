package espotest

import (
	"bytes"
	"os"
	"os/exec"
)

// Dump notes the CRM's database, and gives the means to put it back. A real Espo needs two shell commands:
// NESSO_TEST_ESPO_DUMP writes a dump, and NESSO_TEST_ESPO_RESTORE reads one.
func (c *CRM) Dump() (restore func()) {
	c.t.Helper()
	if !c.Real {
		return c.practice.Dump()
	}
	dumpCommand, restoreCommand := os.Getenv("NESSO_TEST_ESPO_DUMP"), os.Getenv("NESSO_TEST_ESPO_RESTORE")
	if dumpCommand == "" || restoreCommand == "" {
		c.t.Skip("restoring a real Espo needs NESSO_TEST_ESPO_DUMP and NESSO_TEST_ESPO_RESTORE")
	}
	dump, err := exec.CommandContext(c.t.Context(), "sh", "-c", dumpCommand).Output()
	c.must(err)
	return func() {
		command := exec.CommandContext(c.t.Context(), "sh", "-c", restoreCommand)
		command.Stdin = bytes.NewReader(dump)
		c.must(command.Run())
	}
}
