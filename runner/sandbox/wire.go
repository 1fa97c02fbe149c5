//go:build linux

package sandbox

import (
	"cmp"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// setup is the first message to a helper. It gets a reply.
type setup struct {
	Mode        mode
	Dir         string // holds the workspaces
	Cgroups     cgroups
	CPUs        cpuPlan
	Priority    priority
	TimesMatter bool
	Filter      bool // whether seccomp filters can be loaded
}

// A request has one field set. All but Stop get a reply.
type request struct {
	Open  *openRequest
	Close string      // a workspace's directory
	Run   *runRequest // comes with stdin, and the spools for stdout and stderr
	Stop  bool        // ends the running step, if there is one
}

// An openRequest asks for a workspace. The reply comes with its open directory.
type openRequest struct {
	Dir  string
	Disk int64
}

// A runRequest is a [Step] with absolute paths, and its workspace.
type runRequest struct {
	Workspace  openRequest
	Script     string
	ShowFolder bool
	Args       []wireArg
	Work       WorkMode
	Collect    []string
	Mounts     []string
	Env        []string
	Limits     Limits
	Timed      bool
}

type wireArg struct {
	Kind argKind
	Text string
}

type reply struct {
	Error     string
	UnderWay  bool // the script has started, whatever came of it
	Exit      Exit
	Reference time.Duration // what the reference work took during the step, or zero
	Ready     readiness     // to a setup
	// Started is the process group of a step that would survive the helper.
	// Another reply follows.
	Started int
}

// readiness is what a helper found out as it started.
type readiness struct {
	Overlays   bool     // Discard steps need no copy
	LowRlimits []string // those that it inherited and cannot raise
}

// A link carries messages, and open files with them, between server and helper.
type link struct {
	conn     *os.File
	raw      syscall.RawConn
	encoder  *gob.Encoder
	decoder  *gob.Decoder
	outgoing []byte // files that go with the next write
	incoming []*os.File
	control  []byte
}

// newLink takes over one end of a socket pair.
func newLink(socket int) (*link, error) {
	err := unix.SetNonblock(socket, true)
	conn := os.NewFile(uintptr(socket), "link")
	raw, rawErr := conn.SyscallConn()
	if err = cmp.Or(err, rawErr); err != nil {
		conn.Close()
		return nil, err
	}
	l := &link{conn: conn, raw: raw, control: make([]byte, unix.CmsgSpace(3*4))}
	l.encoder, l.decoder = gob.NewEncoder(l), gob.NewDecoder(l)
	return l, nil
}

func send[M setup | request | reply](l *link, message M, files ...*os.File) error {
	var fds []int
	for _, file := range files {
		fds = append(fds, int(file.Fd()))
	}
	if fds != nil {
		l.outgoing = unix.UnixRights(fds...)
	}
	return l.encoder.Encode(message)
}

func receive[M setup | request | reply](l *link) (message M, err error) {
	err = l.decoder.Decode(&message)
	return message, err
}

// takeFiles hands over the files that have arrived so far.
func (l *link) takeFiles() []*os.File {
	files := l.incoming
	l.incoming = nil
	return files
}

func (l *link) Write(p []byte) (n int, err error) {
	pollErr := l.raw.Write(func(fd uintptr) bool {
		n, err = unix.SendmsgN(int(fd), p, l.outgoing, nil, unix.MSG_NOSIGNAL)
		return !errors.Is(err, unix.EAGAIN)
	})
	l.outgoing = nil
	if err = cmp.Or(pollErr, err); err != nil || n == len(p) {
		return n, err
	}
	rest, err := l.Write(p[n:])
	return n + rest, err
}

func (l *link) Read(p []byte) (n int, err error) {
	var controlLength int
	pollErr := l.raw.Read(func(fd uintptr) bool {
		n, controlLength, _, _, err = unix.Recvmsg(int(fd), p, l.control, unix.MSG_CMSG_CLOEXEC)
		return !errors.Is(err, unix.EAGAIN)
	})
	if err = cmp.Or(pollErr, err); err != nil || n == 0 {
		return 0, cmp.Or(err, io.EOF)
	}
	messages, err := unix.ParseSocketControlMessage(l.control[:controlLength])
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			l.incoming = append(l.incoming, os.NewFile(uintptr(fd), "received"))
		}
	}
	return n, err
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
