package service

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	system "github.com/kardianos/service"
)

// restartAfter is also how soon the service takes over from a window that was scheduling.
const restartAfter = 30 * time.Second

// systemdUnit replaces the library's unit, which does not wait for the network or for shares, and mangles
// a path with % or $ in it.
func systemdUnit(config *system.Config) string {
	command := []string{systemdQuote(config.Executable)}
	for _, argument := range config.Arguments {
		command = append(command, strings.ReplaceAll(systemdQuote(argument), "$", "$$"))
	}
	var environment []string
	for _, name := range slices.Sorted(maps.Keys(config.EnvVars)) {
		environment = append(environment, systemdQuote(name+"="+config.EnvVars[name]))
	}
	return fmt.Sprintf(`[Unit]
Description=Nesso
Wants=network-online.target
After=network-online.target remote-fs.target
StartLimitIntervalSec=0

[Service]
ExecStart=%s
User=%s
Environment=%s
Restart=always
RestartSec=%.0f
NoNewPrivileges=true

[Install]
WantedBy=multi-user.target
`, strings.Join(command, " "), config.UserName, strings.Join(environment, " "), restartAfter.Seconds())
}

// systemdQuote also hides braces, since the library reads the unit as a template.
func systemdQuote(text string) string {
	return strings.NewReplacer("%", "%%", "{", `\x7b`).Replace(strconv.Quote(text))
}
