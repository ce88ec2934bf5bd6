package formula

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone database

	php "nesso/engine/practice/internal/value"
)

const timeLayout = time.DateTime

// Env is what a script can see and change.
type Env struct {
	Get     func(attribute string) any
	Set     func(attribute string, value any)
	Changed func(attribute string) bool
	IsNew   bool
	User    func(attribute string) any
	Now     time.Time
	Zone    string // for datetime\format without one
	// OptedOut answers record\exists, which is known only as the search for an address or number that has opted out.
	OptedOut func(key string) bool
}

// Thrown is a script's own refusal of a save.
type Thrown struct {
	Status  int
	Message string
	Body    any // nil unless the script gave one
}

func (t Thrown) Error() string { return t.Message }

// Run stops at the first error, and keeps what the script had set by then.
func (s *Script) Run(env Env) error {
	r := run{Env: env, variables: map[string]any{}}
	r.eval(s.root)
	return r.err
}

type run struct {
	Env
	variables map[string]any
	err       error
}

func (r *run) eval(n node) any {
	if r.err != nil {
		return nil
	}
	switch n.op {
	case "value":
		return n.value
	case "read":
		if strings.HasPrefix(n.name, "$") {
			return r.variables[n.name]
		}
		return r.Get(n.name)
	case "assign":
		return r.assign(n.name, r.eval(n.operands[0]))
	case "if":
		return r.choose(n.operands)
	case "!":
		return !truthy(r.eval(n.operands[0]))
	case "&&":
		return truthy(r.eval(n.operands[0])) && truthy(r.eval(n.operands[1]))
	case "||":
		return truthy(r.eval(n.operands[0])) || truthy(r.eval(n.operands[1]))
	}
	values := make([]any, len(n.operands))
	for i, operand := range n.operands {
		values[i] = r.eval(operand)
	}
	switch {
	case n.op == "block" || r.err != nil:
		return nil
	case n.op == "call":
		return r.call(n.name, values)
	}
	return operate(n.op, values[0], values[1])
}

func (r *run) assign(name string, value any) any {
	switch {
	case r.err != nil:
	case strings.HasPrefix(name, "$"):
		r.variables[name] = value
	default:
		r.Set(name, value)
	}
	return value
}

func (r *run) choose(operands []node) any {
	if truthy(r.eval(operands[0])) {
		return r.eval(operands[1])
	}
	if len(operands) > 2 {
		return r.eval(operands[2])
	}
	return nil
}

func operate(op string, left, right any) any {
	a, aIsNumber := left.(float64)
	b, bIsNumber := right.(float64)
	order := cmp.Compare(a, b)
	if !aIsNumber && !bIsNumber {
		order = cmp.Compare(php.Text(left), php.Text(right))
	}
	switch op {
	case "==":
		return reflect.DeepEqual(left, right)
	case "!=":
		return !reflect.DeepEqual(left, right)
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	}
	return order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && strings.HasSuffix(op, "=")
}

var throwStatus = map[string]int{
	`recordService\throwBadRequest`: http.StatusBadRequest,
	`recordService\throwForbidden`:  http.StatusForbidden,
	`recordService\throwConflict`:   http.StatusConflict,
}

func (r *run) call(name string, values []any) any {
	args := make([]string, max(len(values), 3))
	for i, v := range values {
		args[i] = php.Text(v)
	}
	switch name {
	case `string\concatenate`:
		return strings.Join(args, "")
	case "list":
		return values
	case `string\upperCase`:
		return strings.ToUpper(args[0])
	case `string\lowerCase`:
		return strings.ToLower(args[0])
	case `string\contains`:
		return strings.Contains(args[0], args[1])
	case `env\userAttribute`:
		return r.User(args[0])
	case `entity\isNew`:
		return r.IsNew
	case `entity\isAttributeChanged`:
		return r.Changed(args[0])
	case `array\at`:
		list, _ := append(values, nil)[0].([]any)
		if i, err := strconv.Atoi(args[1]); err == nil && i >= 0 && i < len(list) {
			return list[i]
		}
		return nil
	case `object\get`:
		object, _ := append(values, nil)[0].(map[string]any)
		return object[args[1]]
	case `record\exists`:
		if len(args) == 5 && args[3] == "optOut" {
			return r.OptedOut(args[2])
		}
	case `datetime\now`:
		return r.Now.UTC().Format(timeLayout)
	case `datetime\format`:
		return r.formatTime(args[0], cmp.Or(args[1], r.Zone), cmp.Or(args[2], "DD.MM.YYYY HH:mm"))
	}
	if status, throws := throwStatus[name]; throws {
		r.err = Thrown{status, args[0], append(values, nil, nil)[1]}
	} else {
		r.err = fmt.Errorf("unknown function %s", name)
	}
	return nil
}

func (r *run) formatTime(value, zone, format string) any {
	moment, err := time.Parse(timeLayout, value)
	if err != nil {
		r.err = err
		return nil
	}
	location, err := time.LoadLocation(zone)
	if err != nil {
		r.err = err
		return nil
	}
	moment = moment.In(location)
	parts := []string{"YYYY", "2006", "MM", "01", "DD", "02", "HH", "15", "hh", "03", "mm", "04", "ss", "05"}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = moment.Format(parts[i])
	}
	return strings.NewReplacer(parts...).Replace(format)
}

func truthy(value any) bool {
	if list, ok := value.([]any); ok {
		return len(list) > 0
	}
	return php.Text(value) != "" && php.Text(value) != "0"
}
