package config

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	xhtml "golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"flavium/app/contest"
)

// renderMarkup turns HTML or Markdown by staff into HTML that runs nothing,
// loads nothing and cannot restyle or break the page around it.
func renderMarkup(source string) contest.HTML {
	if strings.TrimSpace(source) == "" {
		return ""
	}
	var rendered bytes.Buffer
	_ = markdown().Convert([]byte(source), &rendered) // a buffer takes every write
	return contest.HTML(strings.TrimSpace(balance(policy().Sanitize(rendered.String()))))
}

// markdown has no indented code blocks, because people indent their HTML.
func markdown() goldmark.Markdown {
	blocks := []util.PrioritizedValue{
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(indented{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(indented{parser.NewParagraphParser()}, 1000),
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blocks...),
			parser.WithInlineParsers(parser.DefaultInlineParsers()...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.Linkify,
		),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
}

// indented lets a block start at any depth.
type indented struct{ parser.BlockParser }

func (indented) CanAcceptIndentedLine() bool { return true }

func (p indented) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	number, start := reader.Position()
	if util.IsBlank(line) {
		return nil, parser.NoChildren
	}
	reader.Advance(util.TrimLeftSpaceLength(line))
	offset := context.BlockOffset()
	context.SetBlockOffset(0)
	node, state := p.BlockParser.Open(parent, reader, context)
	if node == nil {
		reader.SetPosition(number, start)
		context.SetBlockOffset(offset)
	}
	return node, state
}

func policy() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(strings.Fields(`abbr b blockquote br caption cite code dd del details div dl dt em figcaption figure
		h1 h2 h3 h4 h5 h6 hr i ins kbd li mark ol p pre q s samp small span strong sub summary sup
		table tbody td tfoot th thead tr u ul var`)...)
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("title").OnElements("a", "abbr")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("colspan", "rowspan").Matching(bluemonday.Integer).OnElements("td", "th")
	p.AllowAttrs("align").Matching(bluemonday.CellAlign).OnElements("td", "th")
	p.AllowAttrs("alt").OnElements("img")
	p.AllowAttrs("width", "height").Matching(bluemonday.Integer).OnElements("img")
	p.AllowAttrs("src").Matching(regexp.MustCompile(`^(data:image/|/?[\w.-][\w./%-]*$)`)).OnElements("img")
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowDataURIImages()
	p.AllowRelativeURLs(true)
	p.RequireNoReferrerOnLinks(true)
	return p
}

// balance closes open tags and drops stray closing ones, as a browser would within one element.
func balance(markup string) string {
	nodes, err := xhtml.ParseFragment(strings.NewReader(markup), &xhtml.Node{Type: xhtml.ElementNode, Data: "div", DataAtom: atom.Div})
	if err != nil { // nested too deeply
		return xhtml.EscapeString(markup)
	}
	var out strings.Builder
	for _, node := range nodes {
		_ = xhtml.Render(&out, node) // a builder takes every write
	}
	return out.String()
}
