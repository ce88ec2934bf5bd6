package app

import (
	"context"
	"maps"
	"os"
	"slices"

	"nesso/app/internal/home"
	"nesso/app/internal/service"
	"nesso/engine/report"
)

// InstallService has the system run this program, which must be the command line, as `nesso serve` from boot on.
// It needs an administrator's rights, and refuses a data folder that the service could not work with.
func InstallService(ctx context.Context, dir string) error {
	wanted, err := serviceFor(ctx, dir)
	if err != nil {
		return err
	}
	return wanted.Install()
}

func serviceFor(ctx context.Context, dir string) (wanted service.Service, err error) {
	if wanted.Home, err = home.Find(dir); err != nil {
		return wanted, err
	}
	if wanted.SecretKey, err = secretKey(); err != nil {
		return wanted, err
	}
	notConnected := report.Say("service.not_connected").With("home", wanted.Home)
	// Opening an empty folder would fill it with files that belong to the administrator.
	if files, _ := os.ReadDir(wanted.Home); len(files) == 0 {
		return wanted, notConnected
	}
	a, err := Open(ctx, Options{Home: wanted.Home})
	if err != nil {
		return wanted, err
	}
	defer a.Close()
	wanted.Language, wanted.Proxy = a.Language(ctx), service.ProxyVariables()
	overview, err := a.Engine.Overview(ctx)
	if err != nil {
		return wanted, err
	}
	settings, err := a.Engine.Settings(ctx)
	places := append(slices.Collect(maps.Values(overview.Secrets)), overview.Espo.Secret, settings.AlertURL, settings.MailPassword)
	places = slices.AppendSeq(places, maps.Values(overview.SecretURLs))
	switch {
	case err != nil:
	case overview.Espo.URL == "":
		err = notConnected
	case slices.Contains(places, report.Keyring):
		err = report.Say("service.keyring")
	case slices.Contains(places, report.Sealed) && wanted.SecretKey == "":
		err = report.Say("service.needs_key")
	}
	return wanted, err
}

// UninstallService stops and removes a data folder's service. The data stays.
func UninstallService(_ context.Context, dir string) error {
	dir, err := home.Find(dir)
	if err != nil {
		return err
	}
	return service.Uninstall(dir)
}

// RunService calls serve, in a terminal or under the system's service manager. As a Windows service, which gets
// no signal, it ends serve's context at a stop, and calls it again after an error.
func RunService(ctx context.Context, dir string, serve func(context.Context) error) error {
	dir, err := home.Find(dir)
	if err != nil {
		return err
	}
	return service.Run(ctx, dir, serve)
}
