// Package service has the system start Nesso: headless at boot, or with its window at login.
package service

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	system "github.com/kardianos/service"
	"golang.org/x/net/http/httpproxy"

	"nesso/engine/report"
)

// KeyFileVariable names a file that holds the seal's key. A service's definition can be read by every user,
// so it carries this and never the key.
const KeyFileVariable = "NESSO_SECRET_KEY_FILE"

// LanguageVariable tells a service its language.
const LanguageVariable = "LANGUAGE"

// ProxyVariables are those of this process, or none if they hold a password, which every user could then read.
func ProxyVariables() map[string]string {
	proxy := httpproxy.FromEnvironment()
	if strings.Contains(proxy.HTTPProxy+proxy.HTTPSProxy, "@") {
		return nil
	}
	variables := map[string]string{"HTTP_PROXY": proxy.HTTPProxy, "HTTPS_PROXY": proxy.HTTPSProxy, "NO_PROXY": proxy.NoProxy}
	maps.DeleteFunc(variables, func(_, value string) bool { return value == "" })
	return variables
}

// Service is Nesso serving one data folder.
type Service struct {
	// Home is an absolute path.
	Home string
	// SecretKey is empty when no secret is sealed.
	SecretKey string
	// Language stands in for the system's, which a service does not inherit.
	Language report.Language
	// Proxy holds the variables that name a proxy, which it does not inherit either.
	Proxy map[string]string
}

// Name differs between data folders, so that each can have its service.
func Name(home string) string {
	return fmt.Sprintf("nesso-%.4x", sha256.Sum256([]byte(samePath(home))))
}

func keyFile(home string) string { return filepath.Join(keyFolder(), Name(home)+".key") }

func (s Service) config(program, user string) *system.Config {
	config := &system.Config{
		Name: Name(s.Home), DisplayName: "Nesso (" + Name(s.Home) + ")",
		Description: report.Say("service.description").With("home", s.Home).In(s.Language),
		Executable:  program, Arguments: []string{"serve", "--home", s.Home}, UserName: user,
		EnvVars: map[string]string{LanguageVariable: string(s.Language)},
	}
	maps.Copy(config.EnvVars, s.Proxy)
	if s.SecretKey != "" {
		config.EnvVars[KeyFileVariable] = keyFile(s.Home)
	}
	config.Option = system.KeyValue{
		"SystemdScript": systemdUnit(config),
		// launchd
		"RunAtLoad": true, "KeepAlive": true, "LogDirectory": s.Home,
		// Windows
		"DelayedAutoStart": true, "OnFailure": "restart", "OnFailureDelayDuration": restartAfter.String(),
	}
	return config
}

// Install registers the service and starts it, or leaves nothing behind.
func (s Service) Install() error {
	program, err := os.Executable()
	if err != nil {
		return failed(err)
	}
	if err := checkSystem(); err != nil {
		return err
	}
	user, err := owner(s.Home)
	if err != nil {
		return failed(err)
	}
	manager, err := system.New(nil, s.config(program, user))
	if err != nil {
		return failed(err)
	}
	if _, err := manager.Status(); !errors.Is(err, system.ErrNotInstalled) {
		return report.Say("service.exists").With("name", Name(s.Home))
	}
	if s.SecretKey != "" {
		err = writeKey(keyFile(s.Home), s.SecretKey, s.Home)
	}
	if err == nil {
		err = manager.Install()
	}
	if err == nil {
		err = manager.Start()
	}
	if err != nil {
		_ = remove(manager, s.Home) // the first error is the one to mend
	}
	return failed(err)
}

// Uninstall stops and removes a data folder's service and its key file. The data stays.
func Uninstall(home string) error {
	if err := checkSystem(); err != nil {
		return err
	}
	manager, err := system.New(nil, &system.Config{Name: Name(home)})
	if err != nil {
		return failed(err)
	}
	if _, err := manager.Status(); errors.Is(err, system.ErrNotInstalled) {
		return report.Say("service.missing").With("home", home)
	}
	return failed(remove(manager, home))
}

func remove(manager system.Service, home string) error {
	_ = manager.Stop() // it may be stopped already
	return errors.Join(manager.Uninstall(), removeIfThere(keyFile(home)))
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	return report.Say("service.failed").Because(err)
}
