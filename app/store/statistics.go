package store

import (
	"time"

	"flavium/app/contest"
)

// Span returns when a contest's first and last uploads by students were made; zero if there are none.
func (s *Store) Span(contestID string) (first, last Instant, err error) {
	edge := func(order string, into *Instant) error {
		return s.reader.Model(&Submission{}).Select("uploaded_at").Where("contest = ? AND role = 'student'", contestID).
			Order(order).Limit(1).Scan(into).Error
	}
	if err := edge("id", &first); err != nil {
		return 0, 0, err
	}
	err = edge("id DESC", &last)
	return first, last, err
}

// Bucket counts the uploads of one stretch of time.
type Bucket struct {
	Number  int
	Uploads int
	Wait    float64 // the mean, in microseconds
}

// Buckets groups a contest's uploads by students into stretches, numbered from the one at start.
func (s *Store) Buckets(contestID string, start time.Time, width time.Duration) (found []Bucket, err error) {
	err = s.reader.Raw(`SELECT (s.uploaded_at - ?) / ? AS number, count(*) AS uploads,
			ifnull(avg(iif(j.started_at > 0, j.started_at - j.queued_at, NULL)), 0) AS wait
		FROM submissions s JOIN jobs j ON j.submission_id = s.id AND j.purpose = 'judge'
		WHERE s.contest = ? AND s.role = 'student' GROUP BY 1`, At(start), width.Microseconds(), contestID).Scan(&found).Error
	return found, err
}

// RecentInstances returns what the latest results of a contest's students found on each instance.
func (s *Store) RecentInstances(contestID string, limit int) ([][]contest.InstanceResult, error) {
	var reports []Report
	err := s.reader.Table("submissions s").Select("r.*").
		Joins("JOIN jobs j ON j.submission_id = s.id AND j.purpose = 'judge' JOIN reports r ON r.job_id = j.id").
		Where("s.contest = ? AND s.role = 'student'", contestID).Order("s.id DESC").Limit(limit).Find(&reports).Error
	found := make([][]contest.InstanceResult, len(reports))
	for i, report := range reports {
		found[i] = report.Instances
	}
	return found, err
}
