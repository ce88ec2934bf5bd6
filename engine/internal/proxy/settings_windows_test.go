package proxy

import (
	"encoding/binary"
	"net/url"
	"os"
	"testing"

	"golang.org/x/sys/windows/registry"
)

// storeProxy writes a proxy and its exceptions as Windows keeps them, until the test ends.
func storeProxy(t *testing.T, root registry.Key, name string, version uint32) {
	if os.Getenv("NESSO_TEST_WINE") == "" {
		t.Skip("changes the proxy settings, so it runs only under make test-windows")
	}
	const useProxy = 3
	var value []byte
	for _, number := range []uint32{version, 0, useProxy} {
		value = binary.LittleEndian.AppendUint32(value, number)
	}
	for _, text := range []string{"http=127.0.0.1:3128;https=127.0.0.1:3129", "192.168.*;<local>", ""} {
		value = append(binary.LittleEndian.AppendUint32(value, uint32(len(text))), text...)
	}
	key, _, err := registry.CreateKey(root, `Software\Microsoft\Windows\CurrentVersion\Internet Settings\Connections`, registry.ALL_ACCESS)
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
