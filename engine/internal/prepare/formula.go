package prepare

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// A block is known by its first line.
const (
	// badgeBlock takes the field, the words, the zone and the date's format.
	badgeBlock = `// nesso:begin
if (env\userAttribute('type') != 'api' && env\userAttribute('type') != 'system') {
    %s = string\concatenate('%s ', env\userAttribute('name'), ', ', datetime\format(datetime\now(), '%s', '%s'));
}
// nesso:end`
	// optOutBlock keeps the opt-out of an address or number that no record holds any more, which an API user cannot
	// see, and would clear by giving it to a record. An import sets only the list, and Espo heeds the flag only
	// beside the value. It takes the field, the key's field, where to look and the block's name. The first test
	// spares every other save the rest: each term costs Espo time, and reading a list that is not set costs queries.
	optOutBlock = `// nesso:opt-out %[4]s
if (entity\isAttributeChanged('%[1]s') || entity\isAttributeChanged('%[1]sData')) {
    if (env\userAttribute('type') == 'api' && %[2]s && (entity\isNew() || entity\isAttributeChanged('%[1]s'))) {
        $nesso = %[1]s;
        if (!$nesso && entity\isNew() && %[1]sData) { $nesso = object\get(array\at(%[1]sData, 0), '%[1]s'); }
        if ($nesso && record\exists(%[3]s, 'optOut', true)) { %[1]s = $nesso; %[1]sIsOptedOut = true; }
    }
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

func (w *Work) blocks(entity *crm.Entity) []string {
	lang := w.request.Language
	blocks := []string{fmt.Sprintf(badgeBlock, entity.Own(crm.BadgeField), report.Say("prepare.badge").In(lang),
		w.settings.Zone, report.Say("prepare.badge_time").In(lang))}
	for _, shared := range []struct{ field, where string }{
		{"emailAddress", `'EmailAddress', 'lower', string\lowerCase($nesso)`},
		{"phoneNumber", `'PhoneNumber', 'name', $nesso`},
	} {
		if entity.Fields[shared.field+"IsOptedOut"] == nil {
			continue
		}
		for i, keyField := range entity.KeyFields() {
			name := shared.field
			if i > 0 {
				name = "(" + keyField + ") " + name
			}
			blocks = append(blocks, fmt.Sprintf(optOutBlock, shared.field, keyField, shared.where, name))
		}
	}
	return blocks
}

// extendedScript gives the entity's script with the blocks that it lacks after it, or "" if it lacks none.
// Espo stores a broken script without a word, and version 10 then fails every save, hence the checks.
func (w *Work) extendedScript(ctx context.Context, entity *crm.Entity) (string, error) {
	var stored crm.Record
	if err := w.admin.Call(ctx, http.MethodGet, "Metadata/action/get?key=formula."+entity.Name, nil, &stored); err != nil {
		return "", err
	}
	old := stored.Text("beforeSaveCustomScript")
	script := strings.Join(slices.DeleteFunc(w.blocks(entity), func(block string) bool {
		firstLine, _, _ := strings.Cut(block, "\n")
		return strings.Contains(old, firstLine)
	}), "\n")
	if script == "" {
		return "", nil
	}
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
