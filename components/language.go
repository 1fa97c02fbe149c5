package components

import (
	"context"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"

	"flavium/app/contest"
)

// Language is one that the student and projector pages come in.
type Language string

// The languages.
const (
	English Language = "en"
	German  Language = "de"
)

var matcher = language.NewMatcher([]language.Tag{language.English, language.German})

// MatchLanguage returns the language that best fits an Accept-Language header.
func MatchLanguage(accept string) Language {
	if _, index := language.MatchStrings(matcher, accept); index == 1 {
		return German
	}
	return English
}

var printers = sync.OnceValue(func() map[Language]*message.Printer {
	translations := catalog.NewBuilder()
	for _, sentences := range []map[string]string{german, germanStored} {
		for english, translated := range sentences {
			if err := translations.SetString(language.German, english, translated); err != nil {
				panic(err) // a test sets every one
			}
		}
	}
	return map[Language]*message.Printer{
		English: message.NewPrinter(language.English, message.Catalog(translations)),
		German:  message.NewPrinter(language.German, message.Catalog(translations)),
	}
})

// t gives a sentence in the viewer's language. The format must be a literal: it is the key of the translations.
func t(ctx context.Context, format message.Reference, args ...any) string {
	return printers()[viewer(ctx).Language].Sprintf(format, args...)
}

// decimal gives a formatted figure the viewer's decimal mark. To a German reader, "6.790 s" is nearly two hours.
func decimal(ctx context.Context, figure string) string {
	if viewer(ctx).Language == German {
		return strings.Replace(figure, ".", ",", 1)
	}
	return figure
}

func scoreText(ctx context.Context, score float64) string {
	return decimal(ctx, contest.FormatScore(score))
}
func timeText(ctx context.Context, d time.Duration) string {
	return decimal(ctx, contest.FormatTime(d))
}

// say gives a Text in the viewer's language.
func say(ctx context.Context, text contest.Text) string { return t(ctx, text.Format, text.Args()...) }

// resultTime is empty for an answer, which has no time.
func resultTime(ctx context.Context, d time.Duration) string {
	if d == 0 {
		return ""
	}
	return timeText(ctx, d)
}

// scoreInTime gives a score with its time, if it has one.
func scoreInTime(ctx context.Context, s contest.Standing) string {
	if s.Time == 0 {
		return scoreText(ctx, s.Score)
	}
	return t(ctx, "%s in %s", scoreText(ctx, s.Score), timeText(ctx, s.Time))
}
