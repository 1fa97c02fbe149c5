package api

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"time"

	"github.com/gofiber/fiber/v2"
	"golang.org/x/sync/semaphore"

	"flavium/app/contest"
)

const (
	// SmallAnswer is the most that a connection holds without a share. So slow readers of long answers hold no short one up.
	SmallAnswer = 16 << 10
	// budgetWait is how long a request waits for its share of a budget.
	budgetWait = 2 * time.Minute
	// streamShare is about what a streamed answer holds: a part of a log, as it is read, escaped and sent.
	streamShare = 8 * contest.PartSize
)

// Budget is memory that requests share. They get it in the order in which they ask.
type Budget struct {
	size   contest.Bytes
	shares *semaphore.Weighted
}

// NewBudget returns a budget of a size.
func NewBudget(size contest.Bytes) *Budget {
	return &Budget{size: size, shares: semaphore.NewWeighted(int64(size))}
}

// Share is memory that was taken from a budget.
type Share struct {
	budget *Budget
	size   contest.Bytes
}

// Close gives the share back. Call it once.
func (s *Share) Close() error {
	s.budget.shares.Release(int64(s.size))
	return nil
}

func refuseBusy() error {
	return contest.TooMany.Refuse("busy", "The arena is too busy to take this request, so nothing was done. Try again in a minute.")
}

// Take waits for a share, or refuses the request. One that is larger than the budget gets all of it.
func (b *Budget) Take(size contest.Bytes) (*Share, error) {
	share := &Share{budget: b, size: min(size, b.size)}
	ctx, cancel := context.WithTimeout(context.Background(), budgetWait)
	defer cancel()
	if b.shares.Acquire(ctx, int64(share.size)) != nil {
		return nil, refuseBusy()
	}
	return share, nil
}

// holdFor keeps the share until a request's answer has been sent, when the server closes the request's values.
func (s *Share) holdFor(c *fiber.Ctx) { c.Context().SetUserValue(s, s) }

// HoldAnswer counts the answer that a handler has made until its reader has taken it,
// or refuses the request. It does not wait, because the answer is in memory already.
func (b *Budget) HoldAnswer(c *fiber.Ctx) error {
	body := c.Response().Body()
	if len(body) <= SmallAnswer {
		return nil
	}
	share := &Share{budget: b, size: min(contest.Bytes(cap(body)), b.size)}
	if !b.shares.TryAcquire(int64(share.size)) {
		c.Response().ReleaseBody(0)
		return refuseBusy()
	}
	share.holdFor(c)
	return nil
}

// Stream answers with what write writes, which holds so much beside a part of a log. If that turns
// out to be long, write is called again and goes at the reader's pace, so it must not use the request.
func (b *Budget) Stream(c *fiber.Ctx, holds contest.Bytes, write func(io.Writer) error) error {
	if holds <= streamShare {
		if err := write(smallWriter{c}); !errors.Is(err, errLong) {
			return err
		}
		c.Response().ReleaseBody(0)
	}
	share, err := b.Take(streamShare + holds)
	if err != nil {
		return err
	}
	share.holdFor(c)
	return sendStream(c, write)
}

var errLong = errors.New("the answer is long")

type smallWriter struct{ c *fiber.Ctx }

func (w smallWriter) Write(data []byte) (int, error) {
	if len(w.c.Response().Body())+len(data) > SmallAnswer {
		return 0, errLong
	}
	return w.c.Write(data)
}

// sendStream is [Budget.Stream] for staff, who need no share. A failure breaks the answer off.
func sendStream(c *fiber.Ctx, write func(io.Writer) error) error {
	return c.SendStream(streamed(write))
}

// streamed is a body that the server has write itself to the connection.
type streamed func(io.Writer) error

func (streamed) SupportsBodyWriteTo() bool { return true }
func (streamed) Read([]byte) (int, error)  { return 0, errors.ErrUnsupported }

func (write streamed) WriteTo(conn io.Writer) (int64, error) {
	w := bufio.NewWriterSize(conn, SmallAnswer)
	err := errors.Join(write(w), w.Flush())
	if _, left := errors.AsType[*net.OpError](err); err != nil && !left { // that error would name the reader's address
		slog.Warn("a download was broken off", "error", err)
	}
	return 0, err
}
