package engine

import (
	"context"
	"net/http"

	"nesso/engine/internal/config"
	"nesso/engine/internal/espo"
)

// Transport reaches a web address as the engine reaches Espo: by the same proxy, and trusting the same authorities.
func (e *Engine) Transport(ctx context.Context) (*http.Transport, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return nil, err
	}
	return transportOf(s)
}

func transportOf(s *config.Setup) (*http.Transport, error) {
	roots, err := s.Roots()
	return espo.NewTransport(1, roots), err
}
