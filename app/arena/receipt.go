package arena

import (
	"crypto/ed25519"
	"strconv"
	"time"

	"flavium/app/contest"
	"flavium/app/view"
)

// Receipt signs the result behind a secret link.
func (a *Arena) Receipt(secret string) (view.Receipt, error) {
	w, err := a.Watch(secret)
	if err != nil {
		return view.Receipt{}, err
	}
	submission, err := w.Now()
	switch {
	case err != nil:
		return view.Receipt{}, err
	case submission.Unfinished():
		return view.Receipt{}, contest.Conflict.Refuse("no_receipt", "This submission has no result yet. Its receipt is ready once it has a score.")
	case !submission.Scored():
		return view.Receipt{}, contest.Conflict.Refuse("no_receipt", "This submission has no score, so there is no receipt for it. Upload one that scores.")
	case !submission.Placing.Counts():
		return view.Receipt{}, contest.Conflict.Refuse("no_receipt", "This submission does not count, so there is no receipt for it. Its page says why.")
	}
	key, err := a.store.ReceiptKey()
	if err != nil {
		return view.Receipt{}, err
	}
	record := a.recordOf(w.record)
	record.Result = submission.Result // staff's scale would give frozen results away
	receipt := receiptFor(record)
	receipt.Signature = ed25519.Sign(key, []byte(receipt.Statement()))
	return receipt, nil
}

// receiptFor words a record, unsigned. Receipts are checked against these words, so they must not change.
func receiptFor(r view.Record) view.Receipt {
	return view.Receipt{
		Contest: r.Contest, Pseudonym: r.Pseudonym, Score: contest.FormatScore(r.Result.Score),
		Time:     strconv.FormatFloat(contest.Milliseconds(r.Result.Time), 'f', -1, 64) + " ms",
		Uploaded: r.Uploaded.UTC().Format(time.DateTime) + " UTC", Number: strconv.FormatInt(r.ID, 10),
	}
}
