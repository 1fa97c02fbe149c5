//go:build linux

package sandbox

import (
	"encoding/gob"
	"errors"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// setup is the first message to a helper. It gets a reply.
type setup struct {
	Mode    mode
	Dir     string // holds the workspaces
	Cgroups cgroups
	CPUs    cpuPlan
	Filter  bool // whether seccomp filters can be loaded
}

// A request has one field set. All but Stop get a reply.
type request struct {
	Open  *openRequest
	Close string      // a workspace's directory
	Run   *runRequest // comes with stdin, stdout and stderr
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
	Error    string
	UnderWay bool // the script has started, whatever came of it
	Exit     Exit
	Overlays bool // to a setup: Discard steps need no copy
	// Started is the process group of a step that would survive the helper.
	// Another reply follows.
	Started int
}

// A link carries messages, and open files with them, between server and helper.
type link struct {
	conn     *net.UnixConn
	encoder  *gob.Encoder
	decoder  *gob.Decoder
	outgoing []byte // files that go with the next write
	incoming []*os.File
	control  []byte
}

// newLink takes over one end of a socket pair.
func newLink(socket *os.File) (*link, error) {
	defer socket.Close()
	conn, err := net.FileConn(socket)
	if err != nil {
		return nil, err
	}
	l := &link{conn: conn.(*net.UnixConn), control: make([]byte, unix.CmsgSpace(3*4))}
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

func (l *link) Write(p []byte) (int, error) {
	n, _, err := l.conn.WriteMsgUnix(p, l.outgoing, nil)
	l.outgoing = nil
	if err != nil || n == len(p) {
		return n, err
	}
	rest, err := l.conn.Write(p[n:])
	return n + rest, err
}

func (l *link) Read(p []byte) (int, error) {
	n, controlLength, _, _, err := l.conn.ReadMsgUnix(p, l.control)
	if errors.Is(err, io.EOF) {
		return 0, io.EOF
	} else if err != nil {
		return 0, err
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
