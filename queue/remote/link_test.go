package remote_test

import (
	"context"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"flavium/app/e2e/rig"
	"flavium/queue/remote"
)

// slowLink carries a connection to a broker, and what the broker sends at 50 Mbit/s.
// It counts the most bytes that were ever waiting, which is what a sign of life queues behind.
func slowLink(t *testing.T, b *broker) (url string, longestQueue *atomic.Int64) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	far, err := net.Dial("tcp", b.server.Addr().String())
	rig.Must(t, err)
	context.AfterFunc(t.Context(), func() { listener.Close(); far.Close() })
	var waiting, longest atomic.Int64
	queue := make(chan []byte, 1<<16)
	go func() {
		defer close(queue)
		for buffer := make([]byte, 32<<10); ; {
			n, err := far.Read(buffer)
			if err != nil {
				return
			}
			longest.Store(max(longest.Load(), waiting.Add(int64(n))))
			queue <- append([]byte(nil), buffer[:n]...)
		}
	}()
	go func() {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		defer near.Close()
		go func() { _, _ = io.Copy(far, near) }()
		for data := range queue {
			time.Sleep(time.Duration(len(data)) * 8 * time.Second / 50e6)
			waiting.Add(-int64(len(data)))
			_, _ = near.Write(data) // the worker may have ended
		}
	}()
	return "nats://" + listener.Addr().String(), &longest
}

func TestLargeFilesLeaveASlowLinkFreeForSignsOfLife(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Shell("c", "limits: {upload: 8MiB}", "workFolder: work")).Write("work/data", strings.Repeat("x", 8<<20))
	a := serve(t, folder, remote.Broker{URL: b.URL}, long)
	url, longestQueue := slowLink(t, b)
	startWorker(t, url, "ada")
	upload := "echo score $(cat data solution.sh | wc -c); exit\n" + strings.Repeat("#\n", 2<<20)
	rig.Equal(t, "the bytes that the job saw", a.Judge("c", upload).Score, float64(8<<20+len(upload)))
	if waited := longestQueue.Load(); waited > 512<<10 {
		t.Errorf("%d bytes were queued on the link", waited)
	}
}

func TestAWorkerMayAnswerPingsThatQueuedUp(t *testing.T) {
	t.Parallel()
	as := startShipped(t, "ada", "bob")
	a := serve(t, rig.NewFolder(t, rig.Shell("c")), as("server"), long)
	ada := workerCommand(t, "--nats", as("ada").URL, "--nats-ca", as("ada").CA).start()
	awaitFit(t, a.Client, "ada", "ready")

	ada.signal(syscall.SIGSTOP)
	listener, err := nats.Connect(as("bob").URL, nats.RootCAs(as("bob").CA), nats.Timeout(rig.Patience))
	rig.Must(t, err)
	defer listener.Close()
	pings, err := listener.SubscribeSync("$SRV.PING.>")
	rig.Must(t, err)
	for range 3 {
		_, err := pings.NextMsg(rig.Patience)
		rig.Must(t, err)
	}
	ada.signal(syscall.SIGCONT)
	rig.Equal(t, "the verdict", a.Judge("c", rig.Score(1)).Verdict, "scored")
	rig.Lacks(t, ada.printed(), "Violation", "violation")
}
