package sandbox

import "nesso/app/internal/trial"

func (t *Trial) Driver() *trial.Driver { return t.driver }
