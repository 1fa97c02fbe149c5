package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is set by the linker in packaged builds.
var release string

// version names this build. Outside a package, Go's own stamp of the commit does.
func version() string {
	var stamp string
	if build, ok := debug.ReadBuildInfo(); ok {
		stamp = build.Main.Version
	}
	return fmt.Sprintf("flavium %s %s/%s", cmp.Or(release, stamp, "(devel)"), runtime.GOOS, runtime.GOARCH)
}
