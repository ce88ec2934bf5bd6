package sftp

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	defaultPort       = "22"
	fingerprintPrefix = "SHA256:"
)

var (
	errKeySeen = errors.New("the host key was all that was wanted")

	// keyKinds are in the order of OpenSSH, so that the fingerprint shown is the one that ssh shows.
	keyKinds = [][]string{
		{ssh.KeyAlgoED25519}, {ssh.KeyAlgoECDSA256}, {ssh.KeyAlgoECDSA384}, {ssh.KeyAlgoECDSA521},
		{ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256, ssh.KeyAlgoRSA},
		{ssh.InsecureKeyAlgoDSA}, //nolint:staticcheck // An old ERP's server may have no other key.
	}

	privateKey = regexp.MustCompile(`(?s)(-----BEGIN .*?-----END [^\n]*?-----)(.*)`)
)

// HostKey gives the fingerprint of the server's key, as ssh-keygen -l prints it. It sends no user or secret.
func HostKey(ctx context.Context, conn rule.Connection) (fingerprint string, err error) {
	_, err = connect(ctx, conn, &ssh.ClientConfig{HostKeyAlgorithms: slices.Concat(keyKinds...), HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
		fingerprint = ssh.FingerprintSHA256(key)
		return errKeySeen
	}})
	if errors.Is(err, errKeySeen) {
		return fingerprint, nil
	}
	return "", explain(ctx, conn, err)
}

// logIn asks for one kind of key after another, since a server has several and any of them may be the accepted one.
func logIn(ctx context.Context, conn rule.Connection, secret string) (*session, error) {
	methods, secretErr := authMethods(conn, secret)
	var firstRefusal error
	for kinds := keyKinds; len(kinds) > 0; {
		var refusal error
		var refused string
		s, err := connect(ctx, conn, &ssh.ClientConfig{
			User: conn.User, Auth: methods, HostKeyAlgorithms: slices.Concat(kinds...),
			HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
				if err := checkHostKey(conn, ssh.FingerprintSHA256(key)); err != nil {
					refusal, refused = err, key.Type()
					return err
				}
				return secretErr // told only now, so that a new connection asks about the host key first
			},
		})
		_, noOtherKind := errors.AsType[*ssh.AlgorithmNegotiationError](err)
		switch {
		case err == nil:
			return s, nil
		case refusal != nil && conn.HostKey != "":
			firstRefusal = cmp.Or(firstRefusal, refusal)
			kinds = kinds[1+max(0, slices.IndexFunc(kinds, func(kind []string) bool { return slices.Contains(kind, refused) })):]
		case noOtherKind && firstRefusal != nil:
			return nil, firstRefusal
		default:
			return nil, explain(ctx, conn, err)
		}
	}
	return nil, firstRefusal
}

func checkHostKey(conn rule.Connection, fingerprint string) error {
	message := report.Say("source.sftp_key_unknown")
	if accepted := strings.TrimSpace(conn.HostKey); accepted != "" {
		if fingerprintPrefix+strings.TrimPrefix(strings.TrimRight(accepted, "="), fingerprintPrefix) == fingerprint {
			return nil
		}
		message = report.Say("source.sftp_key_changed").With("accepted", accepted)
	}
	return message.With("address", conn.Address).With("fingerprint", fingerprint).Offer(report.TrustServer, conn.ID)
}

func connect(ctx context.Context, conn rule.Connection, config *ssh.ClientConfig) (*session, error) {
	address := withPort(conn.Address)
	socket, err := (&net.Dialer{Timeout: timeout(conn)}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	s := &session{wire: &wire{Conn: socket, address: conn.Address, timeout: timeout(conn)}}
	cut, err := s.wire.during(ctx, func() error {
		secure, channels, requests, err := ssh.NewClientConn(socket, address, config)
		if err == nil {
			s.Client, err = sftp.NewClient(ssh.NewClient(secure, channels, requests), sftp.UseConcurrentWrites(true))
		}
		return err
	})
	if cut {
		err = os.ErrDeadlineExceeded
	}
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	return s, nil
}

func withPort(address string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	return net.JoinHostPort(strings.Trim(address, "[]"), defaultPort)
}

func explain(ctx context.Context, conn rule.Connection, err error) error {
	if message, ok := errors.AsType[report.Message](err); ok {
		return message
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if strings.Contains(err.Error(), "unable to authenticate") { // x/crypto has no type for it
		return report.Say("source.sftp_login").With("address", conn.Address).With("user", conn.User)
	}
	return report.Say("source.sftp_unreachable").With("address", conn.Address).Because(err)
}

func authMethods(conn rule.Connection, secret string) ([]ssh.AuthMethod, error) {
	if secret == "" {
		return nil, report.Say("source.sftp_no_secret").Offer(report.SetSecret, conn.ID)
	}
	// Whatever looks like a key, even a broken one, is never sent as a password.
	if strings.Contains(secret, "PRIVATE KEY") || strings.Contains(secret, "PuTTY-User-Key-File") {
		signer, err := parseKey(secret)
		if err != nil {
			return nil, err
		}
		return []ssh.AuthMethod{ssh.PublicKeys(signer)}, nil
	}
	typed := func(_, _ string, questions []string, _ []bool) ([]string, error) {
		return slices.Repeat([]string{secret}, len(questions)), nil
	}
	return []ssh.AuthMethod{ssh.Password(secret), ssh.KeyboardInteractive(typed)}, nil
}

func parseKey(secret string) (ssh.Signer, error) {
	found := privateKey.FindStringSubmatch(secret)
	if found == nil {
		return nil, report.Say("source.sftp_bad_key")
	}
	block, passphrase := []byte(found[1]), strings.Trim(found[2], "\r\n")
	signer, err := ssh.ParsePrivateKey(block)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		signer, err = ssh.ParsePrivateKeyWithPassphrase(block, []byte(passphrase))
		if err != nil && (passphrase == "" || errors.Is(err, x509.IncorrectPasswordError)) {
			return nil, report.Say("source.sftp_passphrase")
		}
	}
	if err != nil {
		return nil, report.Say("source.sftp_bad_key")
	}
	return signer, nil
}
