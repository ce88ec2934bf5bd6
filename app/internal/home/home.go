// Package home finds the data folder, and refuses one on the network.
package home

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"nesso/engine/report"
)

const (
	folderName = "nesso"
	dataFile   = "nesso.db"
)

// Find gives the absolute path of the folder that was given, or else of NESSO_HOME, or else of the usual one.
func Find(given string) (string, error) {
	if path := cmp.Or(given, os.Getenv("NESSO_HOME")); path != "" {
		return filepath.Abs(path)
	}
	local, roaming, err := profile()
	if err != nil {
		return "", err
	}
	return usual(local, roaming, onNetwork)
}

// usual is in the local profile, unless the roaming one already has the data.
func usual(local, roaming string, remote func(string) bool) (string, error) {
	fresh, earlier := filepath.Join(local, folderName), filepath.Join(roaming, folderName)
	if roaming == "" || HasData(fresh) && (remote(earlier) || !HasData(earlier)) {
		return fresh, nil
	}
	files, err := os.ReadDir(earlier)
	if HasData(earlier) || len(files) > 0 && !remote(earlier) { // practice needs no data file
		return earlier, nil
	}
	// Windows says of a share that is off what it says of a missing folder, so the profile itself must answer.
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(roaming)
	}
	if err != nil {
		return "", report.Say("data.profile_silent").With("path", earlier).With("local", fresh)
	}
	return fresh, nil
}

// HasData says whether a folder has been opened before.
func HasData(path string) bool {
	_, err := os.Stat(filepath.Join(path, dataFile))
	return err == nil
}

// Check refuses a folder on the network, where SQLite's write-ahead log is not safe. The folder need not exist.
func Check(path string) error {
	if !onNetwork(path) {
		return nil
	}
	local, roaming, _ := profile() // without one, the general advice has to do
	fresh := filepath.Join(local, folderName)
	// Only the usual folder is found again with no option, and only a free place may be copied to.
	if roaming != "" && path == filepath.Join(roaming, folderName) && os.Getenv("NESSO_HOME") == "" && !onNetwork(fresh) && !HasData(fresh) {
		return report.Say("data.in_roaming_profile").With("path", path).With("local", fresh)
	}
	return report.Say("data.on_network").With("path", path)
}

// onNetwork goes by the nearest folder that exists, and follows its links.
func onNetwork(path string) bool {
	for {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return isRemote(resolved)
		}
		if filepath.Dir(path) == path {
			return isRemote(path)
		}
		path = filepath.Dir(path)
	}
}
