package prepare

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

const (
	blockStart = "// nesso:begin"
	// badgeBlock takes the field, the words, the zone and the date's format.
	badgeBlock = blockStart + `
if (env\userAttribute('type') != 'api' && env\userAttribute('type') != 'system') {
    %s = string\concatenate('%s ', env\userAttribute('name'), ', ', datetime\format(datetime\now(), '%s', '%s'));
}
// nesso:end`
)

type scripts struct {
	BeforeSave string `json:"beforeSaveCustomScript"`
}

func (w *Work) planFormula(ctx context.Context, entity *crm.Entity) error {
	script, err := w.extendedScript(ctx, entity)
	if err != nil || script == "" {
		return err
	}
	w.add(report.Say("prepare.add_formula").With("entity", entity.Name), func(ctx context.Context) error {
		script, err := w.extendedScript(ctx, entity)
		if err != nil || script == "" {
			return err
		}
		body := struct {
			Scope string  `json:"scope"`
			Data  scripts `json:"data"`
		}{entity.Name, scripts{script}}
		return w.admin.Call(ctx, http.MethodPost, "EntityManager/action/formula", body, nil)
	})
	return nil
}

// extendedScript gives the entity's script with the badge's block after it, or "" if the block is there.
// Espo stores a broken script without a word, and version 10 then fails every save, hence the checks.
func (w *Work) extendedScript(ctx context.Context, entity *crm.Entity) (string, error) {
	var stored crm.Record
	if err := w.admin.Call(ctx, http.MethodGet, "Metadata/action/get?key=formula."+entity.Name, nil, &stored); err != nil {
		return "", err
	}
	old := stored.Text("beforeSaveCustomScript")
	if strings.Contains(old, blockStart) {
		return "", nil
	}
	lang := w.request.Language
	script := fmt.Sprintf(badgeBlock, entity.Own(crm.BadgeField), report.Say("prepare.badge").In(lang),
		w.settings.Zone, report.Say("prepare.badge_time").In(lang))
	if strings.TrimSpace(old) != "" {
		if err := w.checkSyntax(ctx, old, report.Say("prepare.broken_script").With("entity", entity.Name)); err != nil {
			return "", err
		}
		// The lone semicolon ends a last statement that has none.
		script = old + "\n;\n" + script
	}
	return script, w.checkSyntax(ctx, script, report.Say("prepare.cannot_append").With("entity", entity.Name))
}

func (w *Work) checkSyntax(ctx context.Context, script string, otherwise report.Message) error {
	var result struct{ IsSuccess bool }
	err := w.admin.Call(ctx, http.MethodPost, "Formula/action/checkSyntax", map[string]string{"expression": script}, &result)
	if err == nil && !result.IsSuccess {
		return otherwise
	}
	return err
}
