// Package desktop is Nesso's life on a desktop: one window for a data folder, the tray, and what closing does.
package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/shell"
)

// toldAboutTray is a preference, since it is about this desktop and not about a data folder.
const toldAboutTray = "toldAboutTray"

// Tray is the part of an application that shows a menu by the clock.
type Tray interface{ SetSystemTrayMenu(*fyne.Menu) }

// FindTray gives the application's tray, or nil where the desktop has none.
func FindTray(application fyne.App) Tray {
	if tray, ok := application.(desktop.App); ok && hasTray() {
		return tray
	}
	return nil
}

// Keeper decides what closing the window does, and keeps the tray's menu current.
type Keeper struct {
	shell  *shell.Shell
	tray   Tray
	quit   func()
	asking *widget.PopUp
	// menu holds the words that the tray shows, since setting them again closes an open menu.
	menu [2]string
}

// Keep looks after a shell's window. tray may be nil.
func Keep(s *shell.Shell, tray Tray, quit func()) *Keeper {
	k := &Keeper{shell: s, tray: tray, quit: quit}
	s.Env().Window.SetCloseIntercept(k.CloseWindow)
	s.OnChanged = k.showMenu
	k.showMenu()
	return k
}

// Raise brings the window back and to the front.
func (k *Keeper) Raise() {
	window := k.shell.Env().Window
	window.Show()
	window.RequestFocus()
}

func (k *Keeper) showMenu() {
	env, stopped := k.shell.Env(), k.shell.Overview().WritesStopped
	brake := env.T("ui.top.stop")
	if stopped {
		brake = env.T("ui.top.allow")
	}
	if env.App.Practising() {
		brake += " (" + env.T("ui.top.practice_crm") + ")"
	}
	words := [2]string{env.T("ui.tray.open"), brake}
	if k.tray == nil || words == k.menu {
		return
	}
	k.menu = words
	k.tray.SetSystemTrayMenu(fyne.NewMenu("Nesso",
		fyne.NewMenuItem(words[0], k.Raise),
		fyne.NewMenuItem(words[1], func() { k.shell.StopWrites(!stopped) }),
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: env.T("ui.quit.yes"), IsQuit: true, Action: k.quitFromTray}))
}

// CloseWindow hides the window where there is a tray, saying so the first time, and otherwise asks whether to quit.
func (k *Keeper) CloseWindow() {
	env, preferences := k.shell.Env(), fyne.CurrentApp().Preferences()
	switch {
	case k.tray == nil:
		k.askToQuit()
	case preferences.Bool(toldAboutTray):
		env.Window.Hide()
	default:
		k.ask(env.T("ui.tray.title"), env.T("ui.tray.about"),
			kit.Button(env.T("ui.quit.yes"), nil, k.quitFromTray),
			kit.Primary(env.T("ui.tray.yes"), nil, func() {
				preferences.SetBool(toldAboutTray, true)
				env.Window.Hide()
			}))
	}
}

func (k *Keeper) quitFromTray() {
	if len(k.shell.Losing()) == 0 {
		k.stop()
		return
	}
	k.Raise()
	k.askToQuit()
}

func (k *Keeper) askToQuit() {
	env, last := k.shell.Env(), report.Say("ui.quit.service")
	if k.shell.Scheduling() {
		last = report.Say("ui.quit.about")
	}
	k.ask(env.T("ui.quit.title"), env.Sentences(append(k.shell.Losing(), last)), kit.Primary(env.T("ui.quit.yes"), nil, k.stop))
}

func (k *Keeper) ask(title, text string, answers ...*widget.Button) {
	if k.asking == nil || !k.asking.Visible() {
		k.asking = k.shell.Env().Ask(title, kit.Body(text), answers...)
	}
}

func (k *Keeper) stop() {
	k.shell.Stop()
	k.quit()
}
