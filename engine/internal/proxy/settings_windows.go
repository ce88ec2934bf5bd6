package proxy

import (
	"strings"
	"unsafe"

	"github.com/mattn/go-ieproxy"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/svc"
)

func readSettings() (s settings) {
	account := ieproxy.ReloadConf()
	if account.Static.Active {
		s.servers, s.exceptions = account.Static.Protocols, account.Static.NoProxy
	} else if isService, _ := svc.IsWindowsService(); isService {
		// The library passes over these while "detect settings" is on, as it is for a service's account.
		s = machineSettings()
	}
	if account.Automatic.Active {
		s.script = account.Automatic.FindProxyForURL
	}
	return s
}

var (
	defaultProxy = windows.NewLazySystemDLL("winhttp.dll").NewProc("WinHttpGetDefaultProxyConfiguration")
	globalFree   = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalFree")
)

// machineSettings are those of `netsh winhttp set proxy`.
func machineSettings() settings {
	var info struct {
		access              uint32
		servers, exceptions *uint16
	}
	if ok, _, _ := defaultProxy.Call(uintptr(unsafe.Pointer(&info))); ok == 0 {
		return settings{}
	}
	s := settings{servers: map[string]string{}, exceptions: takeText(info.exceptions)}
	for _, item := range items(takeText(info.servers)) {
		if scheme, server, named := strings.Cut(item, "="); named {
			s.servers[scheme] = server
		} else {
			s.servers[""] = item
		}
	}
	return s
}

func takeText(text *uint16) string {
	copied := windows.UTF16PtrToString(text)
	_, _, _ = globalFree.Call(uintptr(unsafe.Pointer(text)))
	return copied
}
