package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"

	"nesso/engine/report"
)

// A seal is "enc1:" and then, in unpadded URL-safe base64, the salt, the nonce and the AES-256-GCM ciphertext.
// The AES key comes from PBKDF2-HMAC-SHA256. Changing any of this needs a new prefix.
const (
	saltBytes  = 16
	keyBytes   = 32
	iterations = 600_000
)

type salt [saltBytes]byte

type sealer struct {
	key string

	mu      sync.Mutex
	ciphers map[salt]cipher.AEAD
	// current is the salt of new seals. Deriving a key is slow on purpose, so they share the last one met.
	current salt
}

func newSealer(key string) *sealer {
	s := &sealer{key: key, ciphers: map[salt]cipher.AEAD{}}
	rand.Read(s.current[:])
	return s
}

func (s *sealer) seal(secret string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	aead, err := s.cipherFor(s.current)
	if err != nil {
		return "", err
	}
	head := s.current
	sealed := aead.Seal(head[:], nil, []byte(secret), []byte(sealPrefix))
	return sealPrefix + base64.RawURLEncoding.EncodeToString(sealed), nil
}

func (s *sealer) open(stored string) (string, error) {
	sealed, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(stored, sealPrefix))
	if err != nil || len(sealed) <= saltBytes {
		return "", report.Say("secret.damaged")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	head := salt(sealed)
	aead, err := s.cipherFor(head)
	if err != nil {
		return "", err
	}
	secret, err := aead.Open(nil, nil, sealed[saltBytes:], []byte(sealPrefix))
	if err != nil {
		return "", report.Say("secret.wrong_key")
	}
	s.current = head
	return string(secret), nil
}

func (s *sealer) cipherFor(with salt) (cipher.AEAD, error) {
	if aead, ok := s.ciphers[with]; ok {
		return aead, nil
	}
	key, err := pbkdf2.Key(sha256.New, s.key, with[:], iterations, keyBytes)
	if err != nil {
		return nil, fmt.Errorf("derive key: %w", err)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, fmt.Errorf("start AES: %w", err)
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, fmt.Errorf("start GCM: %w", err)
	}
	s.ciphers[with] = aead
	return aead, nil
}
