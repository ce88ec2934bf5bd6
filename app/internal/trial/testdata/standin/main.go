// Command standin takes the place of both of the trial's images in the Docker test. It serves the practice
// CRM, and with any argument it is the health check.
package main

import (
	"context"
	"errors"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"syscall"

	"nesso/app/internal/person"
	"nesso/engine/practice"
)

const self = "http://127.0.0.1"

func main() {
	run := serve
	if len(os.Args) > 1 {
		run = func() error { return reach(self) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func reach(url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func serve() error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	options := practice.Options{Version: "10"}
	password := os.Getenv("ESPOCRM_ADMIN_PASSWORD")
	if password != "" {
		options.File = "/var/www/html/data/crm.json"
		if err := reach("http://" + os.Getenv("ESPOCRM_DATABASE_HOST")); err != nil {
			return err
		}
	}
	_, absent := os.Stat(options.File)
	crm, err := practice.New(options)
	if err != nil {
		return err
	}
	if password != "" && absent != nil {
		if err := setPassword(ctx, crm, password); err != nil {
			return err
		}
	}
	log.Print("serving the practice CRM with the password ", password)
	go func() { log.Fatal(http.ListenAndServe(":80", crm)) }()
	<-ctx.Done()
	return crm.Close()
}

func setPassword(ctx context.Context, crm *practice.CRM, password string) error {
	server := httptest.NewServer(crm)
	defer server.Close()
	admin := person.New(server.URL, practice.Admin, practice.Password, nil)
	users, err := admin.Find(ctx, "User", "userName", practice.Admin)
	if err != nil || len(users) != 1 {
		return errors.Join(err, errors.New("no administrator"))
	}
	return admin.Edit(ctx, "User", users[0].ID, map[string]string{"password": password})
}
