package service

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
)

const launchAgent = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key><string>nesso-desktop</string>
	<key>ProgramArguments</key><array><string>%s</string></array>
	<key>RunAtLoad</key><true/>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
</dict>
</plist>
`

func loginItem(program string) (path, text string, err error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", "nesso-desktop.plist"), fmt.Sprintf(launchAgent, html.EscapeString(program)), err
}
