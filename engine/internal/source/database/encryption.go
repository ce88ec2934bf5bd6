package database

import (
	"crypto/tls"
	"crypto/x509"
	"slices"
	"strings"
	"sync/atomic"

	"nesso/engine/report"
)

// oldestTLS is the option, for every driver that takes it, that lets an old server in.
const oldestTLS = "tlsmin"

var tlsVersions = map[string]uint16{"": tls.VersionTLS12, "1.0": tls.VersionTLS10, "1.1": tls.VersionTLS11, "1.2": tls.VersionTLS12, "1.3": tls.VersionTLS13}

// encryption is what a connection's handshakes go by, and what it learns from them.
type encryption struct {
	// roots are the authorities to trust; nil means the system's.
	roots *x509.CertPool
	// wished is true when nobody has asked for clear text, and agreed once a handshake has gone through.
	wished, agreed atomic.Bool
}

// lacking is true for a connection that is in clear text because its server offers nothing else.
func (e *encryption) lacking() bool { return e.wished.Load() && !e.agreed.Load() }

// takeOldestTLS removes the option from an address, since not every driver knows it.
func (a address) takeOldestTLS() (uint16, error) {
	version, known := tlsVersions[a.options.Get(oldestTLS)]
	if a.options.Del(oldestTLS); !known {
		return 0, report.Say("database.bad_tlsmin")
	}
	return version, nil
}

// adjust changes a driver's own settings, if it is going to encrypt at all.
func (e *encryption) adjust(config *tls.Config, oldest uint16) {
	if config == nil {
		return
	}
	e.wished.Store(true)
	config.MinVersion = oldest
	if config.RootCAs == nil {
		config.RootCAs = e.roots
	}
	// Go leaves out RSA key exchange unless it is named, and MySQL 5.7 has nothing else. Go still prefers the others.
	config.CipherSuites = []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
	for _, suite := range tls.CipherSuites() {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	verify := config.VerifyConnection
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if e.agreed.Store(true); verify != nil {
			return verify(state)
		}
		return nil
	}
}

// explainHandshake goes by the error's text, since SQL Server's driver keeps nothing else of it.
func (d *dialect) explainHandshake(err error) (why report.Message, isHandshake bool) {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(err.Error(), part) })
	}
	switch {
	case d.clearText == "":
		return why, false
	case has("x509: ", "failed to verify certificate"): // Windows has its own words for some faults
		why = report.Say("database.certificate").Offer(report.SetCertificates)
	case has("protocol version"):
		why = report.Say("database.old_tls")
	case has("server does not support encryption", "server does not support TLS", "server refused TLS"):
		why = report.Say("database.no_tls")
	case has("tls: ", "TLS Handshake failed"):
		why = report.Say("database.handshake")
	default:
		return why, false
	}
	return why.With("option", d.clearText), true
}
