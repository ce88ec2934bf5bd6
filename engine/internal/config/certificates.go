package config

import (
	"crypto/x509"
	"os"
	"path/filepath"

	"nesso/engine/report"
)

const caFile = "ca_file"

// Roots gives the authorities that Nesso trusts: the system's, and those of the setting ca_file.
// It is nil, which means the system's alone, when that is not set.
func (s *Setup) Roots() (*x509.CertPool, error) {
	if s.Settings.CAFile == "" {
		return nil, nil
	}
	return rootsWith(s.Settings.CAFile)
}

func rootsWith(path string) (*x509.CertPool, error) {
	unusable := func(why report.Message) error { return why.With("path", path).Offer(report.SetCertificates) }
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, unusable(report.Say("setting.ca_unreadable").Because(err))
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	// Windows exports a certificate as DER unless it is asked for Base-64.
	if certificate, err := x509.ParseCertificate(content); err == nil {
		roots.AddCert(certificate)
	} else if !roots.AppendCertsFromPEM(content) {
		return nil, unusable(report.Say("setting.ca_empty"))
	}
	return roots, nil
}

// checkCAFile gives the path to store, which must hold from any folder that the service starts in.
func checkCAFile(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = rootsWith(path)
	}
	return path, err
}
