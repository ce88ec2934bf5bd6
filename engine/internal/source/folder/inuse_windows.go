package folder

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const allButWriting = windows.FILE_SHARE_READ | windows.FILE_SHARE_DELETE

func open(path string, access, share uint32) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	handle, err := windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// openShared lets the file be moved while it is read, as os.Open does not. A preview would otherwise stop a run.
func openShared(path string) (*os.File, error) {
	return open(path, windows.GENERIC_READ, allButWriting|windows.FILE_SHARE_WRITE)
}

func isInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// isOpenElsewhere asks for what a run needs, which Windows refuses if another program's handle is in the way.
// Reading and moving are asked for apart, since the account may have only the first right.
func isOpenElsewhere(path string) bool {
	for _, access := range []uint32{windows.GENERIC_READ, windows.DELETE} {
		file, err := open(path, access, allButWriting)
		if err == nil {
			_ = file.Close()
		} else if isInUse(err) {
			return true
		}
	}
	return false
}
