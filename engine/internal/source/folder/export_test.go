package folder

// Local lets a test wrap a real folder.
func Local(dir string) FS { return local(dir) }
