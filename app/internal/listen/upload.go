package listen

import (
	"cmp"
	"errors"
	"io"
	"math"
	"mime"
	"mime/multipart"
	"net/http"

	"nesso/engine"
	"nesso/engine/report"
)

// maxFormFields bounds what a form may hold before its file, and after it.
const maxFormFields = 64 << 10

var errOneFile = report.Say("serve.one_file")

func wholeBody(r *http.Request) (engine.Call, error) {
	return engine.Call{FileName: r.PathValue("file"), Size: r.ContentLength, Body: r.Body}, nil
}

// uploadedFile is the body itself, or the file of a form. A name in the address wins over the form's.
func uploadedFile(r *http.Request) (engine.Call, error) {
	kind, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if kind != "multipart/form-data" {
		if r.PathValue("file") == "" {
			return engine.Call{}, report.Say("serve.no_file_name")
		}
		return wholeBody(r)
	}
	body := &io.LimitedReader{R: r.Body}
	file := &formFile{body: body, form: multipart.NewReader(body, parameters["boundary"])}
	var err error
	if file.part, err = file.nextFile(); err != nil {
		return engine.Call{}, errOneFile
	}
	body.N = math.MaxInt64
	return engine.Call{FileName: cmp.Or(r.PathValue("file"), file.part.FileName()), Size: r.ContentLength - maxFormFields, Body: file}, nil
}

// formFile ends well only if the form does and holds no other file, which would be lost without a word.
type formFile struct {
	body *io.LimitedReader
	form *multipart.Reader
	part *multipart.Part
}

func (f *formFile) nextFile() (*multipart.Part, error) {
	f.body.N = maxFormFields
	for {
		if part, err := f.form.NextPart(); err != nil || part.FileName() != "" {
			return part, err
		}
	}
}

func (f *formFile) Read(p []byte) (int, error) {
	n, err := f.part.Read(p)
	if errors.Is(err, io.EOF) {
		if _, err := f.nextFile(); err != io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
			return n, errOneFile
		}
	}
	return n, err
}
