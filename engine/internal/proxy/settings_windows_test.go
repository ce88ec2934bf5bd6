package proxy

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"testing"

	"golang.org/x/sys/windows/registry"
)

const internetSettings = `Software\Microsoft\Windows\CurrentVersion\Internet Settings`

func needsWine(t *testing.T) {
	if os.Getenv("NESSO_TEST_WINE") == "" {
		t.Skip("changes the proxy settings, so it runs only under make test-windows")
	}
}

// storeProxy writes a proxy and its exceptions as Windows keeps them, until the test ends.
func storeProxy(t *testing.T, root registry.Key, name string, version uint32) {
	needsWine(t)
	const useProxy = 3
	var value []byte
	for _, number := range []uint32{version, 0, useProxy} {
		value = binary.LittleEndian.AppendUint32(value, number)
	}
	for _, text := range []string{"http=127.0.0.1:3128;https=127.0.0.1:3129", "192.168.*;<local>", ""} {
		value = append(binary.LittleEndian.AppendUint32(value, uint32(len(text))), text...)
	}
	key, _, err := registry.CreateKey(root, internetSettings+`\Connections`, registry.ALL_ACCESS)
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := key.GetBinaryValue(name)
	t.Cleanup(func() { _, _ = key.SetBinaryValue(name, before), key.Close() })
	if err := key.SetBinaryValue(name, value); err != nil {
		t.Fatal(err)
	}
}

func wantStored(t *testing.T, s settings) {
	for site, want := range map[url.URL]string{
		{Scheme: "http", Host: "crm.example"}: "127.0.0.1:3128", {Scheme: "https", Host: "crm.example"}: "127.0.0.1:3129",
		{Scheme: "http", Host: "192.168.1.20"}: "", {Scheme: "http", Host: "crm"}: "",
	} {
		if got := s.proxyFor(site); got != want {
			t.Errorf("%s goes by %q, want %q", &site, got, want)
		}
	}
}

func TestTheAccountsProxyIsRead(t *testing.T) {
	storeProxy(t, registry.CURRENT_USER, "DefaultConnectionSettings", 0x46)
	wantStored(t, readSettings())
}

func TestTheMachinesProxyIsRead(t *testing.T) {
	storeProxy(t, registry.LOCAL_MACHINE, "WinHttpSettings", 0x18)
	wantStored(t, machineSettings())
}

func TestTheSetupScriptIsRun(t *testing.T) {
	needsWine(t)
	script := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-ns-proxy-autoconfig")
		_, _ = io.WriteString(w, `function FindProxyForURL(url, host) { return host == "crm" ? "DIRECT" : "PROXY 127.0.0.1:3130"; }`)
	}))
	defer script.Close()
	key, _, err := registry.CreateKey(registry.CURRENT_USER, internetSettings, registry.ALL_ACCESS)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = key.DeleteValue("AutoConfigURL"), key.Close() })
	if err := key.SetStringValue("AutoConfigURL", script.URL+"/proxy.pac"); err != nil {
		t.Fatal(err)
	}
	for host, want := range map[string]string{"crm": "", "crm.example": "127.0.0.1:3130"} {
		if got := readSettings().proxyFor(url.URL{Scheme: "https", Host: host, Path: "/"}); got != want {
			t.Errorf("%s goes by %q, want %q", host, got, want)
		}
	}
}
