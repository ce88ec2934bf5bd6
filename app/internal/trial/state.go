package trial

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"

	"nesso/engine/report"
)

// Admin is the only name whose password the official image sets.
const Admin = "admin"

// State is what a data folder remembers of its trial. Before the first start and after a reset, Project is empty.
type State struct {
	// Project is random, so that a new data folder never meets volumes whose passwords it does not have.
	Project          string `json:"project,omitempty"`
	Port             int    `json:"port,omitempty"`
	Locale           string `json:"locale,omitempty"`
	AdminPassword    string `json:"admin_password,omitempty"`
	DatabasePassword string `json:"database_password,omitempty"`
	RootPassword     string `json:"root_password,omitempty"`
	// Finished is true once a start has come to its end.
	Finished bool `json:"finished,omitempty"`
	// FormerURLs outlive a reset, to tell an earlier trial from a real Espo.
	FormerURLs []string `json:"former_urls,omitempty"`
}

// URL is the address of the trial's Espo, or "" when there is no trial.
func (s State) URL() string {
	if s.Project == "" {
		return ""
	}
	return "http://" + loopback(s.Port)
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func (s State) environment() []string {
	return []string{
		"NESSO_TRIAL_PORT=" + strconv.Itoa(s.Port),
		"NESSO_TRIAL_LOCALE=" + s.Locale,
		"NESSO_TRIAL_ADMIN_PASSWORD=" + s.AdminPassword,
		"NESSO_TRIAL_DATABASE_PASSWORD=" + s.DatabasePassword,
		"NESSO_TRIAL_ROOT_PASSWORD=" + s.RootPassword,
	}
}

// hide takes the passwords out of what Docker or a container has printed.
func (s State) hide(text string) string {
	for _, password := range []string{s.AdminPassword, s.DatabasePassword, s.RootPassword} {
		if password != "" {
			text = strings.ReplaceAll(text, password, "••••")
		}
	}
	return text
}

// randomText has only letters and digits, which no shell, YAML or SQL reads as anything else.
func randomText(length int) string { return strings.ToLower(rand.Text()[:length]) }

func (s State) renewed(port int, lang report.Language) State {
	locale := "en_US"
	if lang == report.Italian {
		locale = "it_IT"
	}
	return State{
		Project: "nesso-trial-" + randomText(8), Port: port, Locale: locale, FormerURLs: s.FormerURLs,
		AdminPassword: randomText(16), DatabasePassword: randomText(24), RootPassword: randomText(24),
	}
}

// State reads what is remembered, and needs no Docker.
func (d *Driver) State() (State, error) {
	var s State
	path := filepath.Join(d.Dir, "trial.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return s, report.Say("trial.cannot_read").With("path", path).Because(err)
	}
	return s, nil
}

func (d *Driver) save(s State) error {
	data, _ := json.MarshalIndent(s, "", "  ")
	return d.write("trial.json", data)
}

// write leaves a new file readable by its owner only, as a temporary file is.
func (d *Driver) write(name string, data []byte) error {
	if err := atomic.WriteFile(filepath.Join(d.Dir, name), bytes.NewReader(data)); err != nil {
		return d.cannotWrite(err)
	}
	return nil
}

func (d *Driver) cannotWrite(err error) error {
	return report.Say("trial.cannot_write").With("path", d.Dir).Because(err)
}
