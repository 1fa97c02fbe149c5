// Package remote runs the arena's jobs on other machines, over NATS JetStream.
//
// The server's database stays the only queue. A [Fleet] finds workers through
// NATS's service discovery and lends each to the dispatcher, so a job leaves the
// database only when a worker is free for it. Then:
//
//  1. The fleet puts the kit and the job into buckets, and an order into a
//     work queue, for which it makes a consumer that only this worker may read.
//  2. It calls the [Worker], which pulls the order and from then on marks it as in
//     progress. That is the lease, and the broker keeps it.
//  3. The fleet now pulls from the same consumer. If the order comes, the broker
//     has redelivered it, the only time that it may: the worker is lost.
//  4. The worker reports output, and at last the result, in requests. The fleet
//     answers for the order that it is waiting on and no other, which stops a stale
//     worker and keeps out its result.
//  5. However it ended, the fleet removes the job and the order from the broker.
//
// Every stream is kept in memory, so no upload reaches the broker's disk, and a
// broker that restarts has forgotten it all. The fleet then hands its jobs back
// to the database and sets the broker up again.
package remote
