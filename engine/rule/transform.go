package rule

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nesso/engine/report"
)

// StepKind is an entry of a menu of transforms.
type StepKind struct {
	Name    string
	Example string
}

// Transforms lists the steps that a Transform may hold.
var Transforms = []StepKind{
	{"trim", "trim"},
	{"upper", "upper"},
	{"lower", "lower"},
	{"title", "title"},
	{"pad", "pad(5)"},
	{"default", `default("Italia")`},
	{"constant", `constant("Customer")`},
	{"join", `join(" ", "civico")`},
	{"key", `key("numero")`},
	{"map", `map("C"="Customer", "F"="Partner")`},
	{"date", `date("dd/mm/yyyy")`},
	{"replace", `replace("-", "")`},
	{"split", `split("/", 1)`},
	{"cut", "cut(100)"},
}

// Step is one link of a Transform.
type Step struct {
	Name string
	// Text is the value of default and constant, the separator of join and split, what replace looks for, and
	// the format of date as DateFormat gives it.
	Text string
	// With is what replace puts in.
	With string
	// From and To are the first and the last of split's pieces, or of cut's characters. They count from 1,
	// or from the end when negative.
	From, To int
	// Width is pad's.
	Width int
	// Columns are those that join and key add.
	Columns []string
	// Values is map's table, with its keys trimmed and in lower case.
	Values map[string]string
	// Otherwise is what map gives for a value that is not listed; nil lets that value pass.
	Otherwise *string
}

// The formats of a date that is one number.
const (
	// ExcelDays counts days as Excel does: 45385 is 3 April 2024.
	ExcelDays = "excel"
	// CenturyDate is the AS/400's: 1261229 is 29 December 2026.
	CenturyDate = "cyymmdd"
)

const maxPadWidth = 255

// Steps reads the chain. An empty Transform has none. The error is a report.Message.
func (t Transform) Steps() ([]Step, error) {
	var steps []Step
	scan := stepScanner{rest: string(t)}
	for !scan.done() {
		if len(steps) > 0 && !scan.take("|") {
			return nil, report.Say("transform.no_bar").With("text", scan.rest)
		}
		step, err := scan.step()
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// Columns are the columns that the row reads: its own or those of its value, then those that it joins.
func (r MappingRow) Columns() []string {
	columns := r.Value.Columns()
	if strings.TrimSpace(r.Column) != "" {
		columns = append(columns, r.Column)
	}
	// A transform that cannot be read is reported by validation, and joins nothing.
	steps, _ := r.Transform.Steps()
	for _, step := range steps {
		columns = append(columns, step.Columns...)
	}
	return append(columns, r.Only.Columns()...)
}

// stepArgument is text, or key=text.
type stepArgument struct {
	key, text       string
	pair, otherwise bool
}

var errStepForm = errors.New("not the form of this step")

func (s *Step) fill(args []stepArgument) error {
	if s.Name == "map" {
		return s.fillMap(args)
	}
	if slices.ContainsFunc(args, func(a stepArgument) bool { return a.pair }) {
		return errStepForm
	}
	var err error
	switch {
	case slices.Contains([]string{"trim", "upper", "lower", "title"}, s.Name) && len(args) == 0:
	case (s.Name == "default" || s.Name == "constant") && len(args) == 1:
		s.Text = args[0].text
	case s.Name == "date" && len(args) == 1:
		s.Text, err = DateFormat(args[0].text)
	case s.Name == "pad" && len(args) == 1:
		if s.Width, _ = strconv.Atoi(args[0].text); s.Width < 1 || s.Width > maxPadWidth {
			return report.Say("transform.pad_width").Num("max", maxPadWidth)
		}
	case s.Name == "join" && len(args) > 1:
		return s.fillJoin(args)
	case s.Name == "replace" && len(args) == 2 && args[0].text != "":
		s.Text, s.With = args[0].text, args[1].text
	case s.Name == "split" && len(args) > 1 && args[0].text != "":
		s.Text = args[0].text
		return s.fillPlaces(args[1:])
	case s.Name == "cut" && len(args) > 0:
		return s.fillPlaces(args)
	case s.Name == "key" && len(args) > 0:
		return s.fillJoin(slices.Insert(args, 0, stepArgument{}))
	default:
		return errStepForm
	}
	return err
}

// fillPlaces takes one number as that piece for split, and as so many characters from one end for cut.
func (s *Step) fillPlaces(args []stepArgument) error {
	s.From, _ = strconv.Atoi(args[0].text)
	s.To, _ = strconv.Atoi(args[len(args)-1].text)
	switch {
	case len(args) > 2:
		return errStepForm
	case s.From == 0 || s.To == 0 || s.From > s.To && s.From > 0 == (s.To > 0):
		return report.Say("transform.places").With("name", s.Name)
	case s.Name == "cut" && len(args) == 1 && s.To > 0:
		s.From = 1
	case s.Name == "cut" && len(args) == 1:
		s.To = -1
	}
	return nil
}

func (s *Step) fillJoin(args []stepArgument) error {
	s.Text = args[0].text
	for _, column := range args[1:] {
		if strings.TrimSpace(column.text) == "" {
			return errStepForm
		}
		s.Columns = append(s.Columns, column.text)
	}
	return nil
}

func (s *Step) fillMap(args []stepArgument) error {
	if len(args) == 0 {
		return errStepForm
	}
	s.Values = make(map[string]string, len(args))
	for _, arg := range args {
		key := MapKey(arg.key)
		_, listed := s.Values[key]
		switch {
		case !arg.pair:
			return errStepForm
		case arg.otherwise && s.Otherwise == nil:
			s.Otherwise = &arg.text
		case arg.otherwise || listed:
			return report.Say("transform.map_twice").With("value", arg.key)
		default:
			s.Values[key] = arg.text
		}
	}
	return nil
}

// dateVerbs takes the Italian letters (gg, aaaa) as well as the English ones.
var dateVerbs = map[string]string{
	"yyyy": "%Y", "aaaa": "%Y", "yy": "%y", "aa": "%y", "mmmm": "%b", "mmm": "%b", "mm": "%m", "m": "%m",
	"dd": "%d", "d": "%d", "gg": "%d", "g": "%d", "hh": "%H", "h": "%H", "nn": "%M", "ss": "%S", "t": "t",
}

var (
	dateFormatPart = regexp.MustCompile(`y+|a+|m+|d+|g+|h+|n+|s+|.`)
	dateFormatTime = regexp.MustCompile(`^(%H(%M(%S)?)?)?$`)
)

// DateFormat respells a format such as dd/mm/yyyy with %Y %y %m %b %d %H %M %S, or as ExcelDays or CenturyDate.
func DateFormat(format string) (string, error) {
	switch strings.ToLower(strings.TrimSpace(format)) {
	case ExcelDays:
		return ExcelDays, nil
	case CenturyDate, "saammgg", "caammgg":
		return CenturyDate, nil
	}
	bad := report.Say("transform.date_format").With("format", format)
	var layout, date, clock string
	for _, part := range dateFormatPart.FindAllString(strings.ToLower(strings.TrimSpace(format)), -1) {
		verb, known := dateVerbs[part]
		if verb == "%m" && clock == "%H" {
			verb = "%M"
		}
		switch {
		case verb == "t" || strings.ContainsAny(part, " /-.,:_"):
			verb = part
		case !known:
			return "", bad
		case strings.ContainsAny(verb, "HMS"):
			clock += verb
		default:
			date += strings.NewReplacer("%", "", "Y", "y", "b", "m").Replace(verb)
		}
		layout += verb
	}
	whole := len(date) == 3 && strings.Contains(date, "y") && strings.Contains(date, "m") && strings.Contains(date, "d")
	if !whole || !dateFormatTime.MatchString(clock) {
		return "", bad
	}
	return layout, nil
}

type stepScanner struct{ rest string }

func (s *stepScanner) done() bool {
	s.rest = strings.TrimSpace(s.rest)
	return s.rest == ""
}

func (s *stepScanner) take(token string) (found bool) {
	s.rest, found = strings.CutPrefix(strings.TrimSpace(s.rest), token)
	return found
}

// until takes what stands before the first of the stops.
func (s *stepScanner) until(stops string) string {
	end := strings.IndexAny(s.rest, stops)
	if end < 0 {
		end = len(s.rest)
	}
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.TrimSpace(text)
}

func (s *stepScanner) step() (Step, error) {
	if s.done() || s.rest[0] == '|' {
		return Step{}, report.Say("transform.empty_step")
	}
	name := s.until("(|, \t\n")
	kind := slices.IndexFunc(Transforms, func(k StepKind) bool { return strings.EqualFold(k.Name, name) })
	if kind < 0 {
		return Step{}, report.Say("transform.unknown").With("name", name).With("known", stepNames())
	}
	step := Step{Name: Transforms[kind].Name}
	args, err := s.arguments()
	if err == nil {
		err = step.fill(args)
	}
	if errors.Is(err, errStepForm) {
		err = report.Say("transform.form").With("name", step.Name).With("example", Transforms[kind].Example)
	}
	return step, err
}

func stepNames() string {
	names := make([]string, len(Transforms))
	for i, kind := range Transforms {
		names[i] = kind.Name
	}
	return strings.Join(names, ", ")
}

func (s *stepScanner) arguments() ([]stepArgument, error) {
	if !s.take("(") || s.take(")") {
		return nil, nil
	}
	var args []stepArgument
	for {
		arg, err := s.argument()
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
		if s.take(")") {
			return args, nil
		}
		if !s.take(",") {
			return nil, errStepForm
		}
	}
}

func (s *stepScanner) argument() (stepArgument, error) {
	first, quoted, err := s.word()
	if err != nil {
		return stepArgument{}, err
	}
	if first == "" && !quoted {
		return stepArgument{}, errStepForm
	}
	if !s.take("=") {
		return stepArgument{text: first}, nil
	}
	second, _, err := s.word()
	return stepArgument{key: first, text: second, pair: true, otherwise: first == "*" && !quoted}, err
}

// closingQuotes includes the curly ones that a word processor puts in.
var closingQuotes = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}

var stepEscapes = map[byte]byte{'n': '\n', 't': '\t', '\\': '\\', '"': '"', '\'': '\''}

func (s *stepScanner) word() (text string, quoted bool, err error) {
	s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	opening, size := utf8.DecodeRuneInString(s.rest)
	closing, quoted := closingQuotes[opening]
	if !quoted {
		return s.until(`,()="`), false, nil
	}
	var word []byte
	for i := size; i < len(s.rest); i++ {
		if rest, closed := strings.CutPrefix(s.rest[i:], string(closing)); closed {
			s.rest = rest
			return string(word), true, nil
		}
		c := s.rest[i]
		if c == '\\' && i+1 < len(s.rest) && stepEscapes[s.rest[i+1]] != 0 {
			i++
			c = stepEscapes[s.rest[i]]
		}
		word = append(word, c)
	}
	return "", true, report.Say("transform.open_quote").With("text", s.rest)
}
