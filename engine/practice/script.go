package practice

import (
	"errors"
	"net/http"
	"strings"

	"nesso/engine/practice/internal/formula"
	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/value"
)

const (
	saveScript = "beforeSaveCustomScript" // runs at every save, imports included
	apiScript  = "beforeSaveApiScript"    // runs only on a create or an update, and may refuse it
)

func (k *call) writeScripts() (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	e, scripts := k.Schema[request.Text("scope")], request.Object("data")
	if e == nil || scripts == nil {
		return nil, refuse.Bare(http.StatusBadRequest)
	}
	if e.Scripts == nil {
		e.Scripts = map[string]string{}
	}
	for kind := range scripts {
		e.Scripts[kind] = scripts.Text(kind)
	}
	clear(k.scripts)
	return true, nil
}

func (k *call) checkSyntax() (any, error) {
	request, err := k.object()
	if err != nil {
		return nil, err
	}
	if request.Text("expression") == "" {
		return nil, refuse.BadRequest("No or non-string expression.")
	}
	if _, broken := formula.Parse(request.Text("expression")); broken != nil {
		return map[string]any{"isSuccess": false, "message": broken.Error()}, nil
	}
	return map[string]any{"isSuccess": true}, nil
}

func (w *write) runScript(kind string) error {
	source := w.entity.Scripts[kind]
	if source == "" {
		return nil
	}
	var err error
	if w.scripts[source] == nil {
		w.scripts[source], err = formula.Parse(source)
	}
	if err == nil {
		err = w.scripts[source].Run(w.scriptEnv())
	}
	if thrown, ok := errors.AsType[formula.Thrown](err); ok && kind == apiScript {
		body := thrown.Body
		if body == nil {
			body = map[string]string{"message": thrown.Message}
		}
		return refuse.With(thrown.Status, "%s", thrown.Message).Saying(body)
	}
	if err != nil && (w.version == version10 || kind == apiScript) {
		return refuse.Crash()
	}
	return nil
}

func (w *write) scriptEnv() formula.Env {
	return formula.Env{
		Get: func(name string) any { return w.record[name] },
		Set: func(name string, v any) {
			if a := w.entity.Attribute(name); a != nil && a.Role == schema.Stored && name != "id" {
				w.record[name] = value.Clean(a, v, w.valueSettings())
			} else if a != nil && (a.Role == schema.Primary || strings.HasSuffix(name, "IsOptedOut")) {
				w.set(name, v)
			}
		},
		Changed:  func(name string) bool { return w.record.Differs(w.old, name) },
		IsNew:    w.old == nil,
		User:     func(name string) any { return w.user[name] },
		Now:      w.at,
		Zone:     w.Settings.Text("timeZone"),
		OptedOut: func(key string) bool { return w.Channels[key].OptOut },
	}
}
