package remote

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"flavium/app/contest"
)

// The names in the broker. examples/deploy/nats grants permissions by them.
const (
	service       = "flavium-worker"
	orderStream   = "flavium-orders" // a consumer is named as its worker is
	kitBucket     = "flavium-kits"
	jobFile       = "job"
	serverSubject = "flavium.server"
)

func jobBucket(worker string) string     { return "flavium-job-" + worker }
func orderSubject(worker string) string  { return "flavium.order." + worker }
func reportSubject(worker string) string { return "flavium.report." + worker }
func stopSubject(worker string) string   { return "flavium.stop." + worker }
func inboxPrefix(name string) string     { return "flavium.inbox." + name }

// callSubject reaches one process, even if two have been given the same name.
func callSubject(worker, process string) string { return "flavium.call." + worker + "." + process }

// What a worker tells service discovery about itself.
const (
	nameKey    = "name"
	machineKey = "machine"
	buildKey   = "build"
)

// build names this program's version. A worker of another might run a job differently, so it gets none.
// A program that was not built from a clean commit is known by its digest.
var build = sync.OnceValue(func() (version string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	if strings.HasPrefix(version, "v") && !strings.HasSuffix(version, "+dirty") {
		return version
	}
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		return version
	}
	defer program.Close()
	digest := sha256.New()
	_, _ = io.Copy(digest, program) // the digest of a part matches no other machine's
	return fmt.Sprintf("%s %.6x", version, digest.Sum(nil))
})

// order tells a worker that its bucket holds a job. Its key is never used again.
type order struct {
	Key      string
	Deadline time.Duration
}

// beat is how often each side gives a sign of life within a deadline.
func beat(deadline time.Duration) time.Duration { return min(deadline/5, time.Second) }

// parcel is a job in a worker's bucket.
type parcel struct {
	Key  string
	Job  contest.Job
	Kits []string // the digests that are worth keeping
}

// report is what a job has done since the last report that was answered.
type report struct {
	Step          contest.Step
	Skipped       int // instances that were reported before
	Instances     []contest.InstanceResult
	Log, StaffLog contest.Excerpt

	// The last report has one of these.
	Result     *contest.Result
	HandedBack string // why
}

// apply does no harm if it is done twice.
func (r report) apply(progress *contest.Progress) {
	progress.Log.Merge(r.Log)
	progress.StaffLog.Merge(r.StaffLog)
	if _, known := progress.Now(); len(known) >= r.Skipped && len(known) < r.Skipped+len(r.Instances) {
		progress.Add(r.Instances[len(known)-r.Skipped:]...)
	}
	progress.Begin(r.Step)
}

// A report travels in parts that fit the broker's messages, with these headers.
const (
	keyHeader    = "Key"
	offsetHeader = "Offset"
	sizeHeader   = "Size"
)

// The answers to a call or a part. Any other answer to a call says what went wrong.
const (
	goOn = "go on"
	void = "void"
)

// encode uses gob, which unlike JSON leaves a program's output as it is.
func encode[T order | parcel | report](value T) []byte {
	var buffer bytes.Buffer
	_ = gob.NewEncoder(&buffer).Encode(value) // these types always encode
	return buffer.Bytes()
}

func decode[T order | parcel | report](data []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}
